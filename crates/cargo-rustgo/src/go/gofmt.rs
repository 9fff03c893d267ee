//! Formats generated Go with the user's own gofmt.

use std::env::consts::EXE_SUFFIX;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::files;
use crate::output::File;

/// The gofmt of the Go toolchain that a package's folder selects.
pub struct Gofmt(PathBuf);

impl Gofmt {
    /// Asks `go` where it is.
    pub fn find(folder: &Path) -> Result<Self> {
        let answer = match Command::new("go").args(["env", "GOROOT"]).current_dir(folder).output() {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                bail!("go is not on PATH: install Go 1.24 or later from https://go.dev/dl")
            }
            other => other.context("cannot run go")?,
        };
        let message = String::from_utf8_lossy(&answer.stderr);
        ensure!(answer.status.success(), "`go env` failed:\n{}", message.trim_end());
        let root = PathBuf::from(String::from_utf8_lossy(&answer.stdout).trim_end());
        let own = root.join("bin").join(format!("gofmt{EXE_SUFFIX}"));
        Ok(Gofmt(if own.is_file() { own } else { "gofmt".into() }))
    }

    /// Formats the Go files among `all`, working in the empty folder `scratch`.
    pub fn format(&self, all: &mut [File], scratch: &Path) -> Result<()> {
        let mut sources: Vec<_> =
            all.iter_mut().filter(|file| file.name.ends_with(".go")).collect();
        for file in &sources {
            files::update(&scratch.join(&file.name), file.text.as_bytes())?;
        }
        // Once is not enough where it breaks up a struct type in the heading of a func literal.
        for _ in 0..2 {
            let answer = Command::new(&self.0)
                .arg("-w")
                .arg(scratch)
                .output()
                .context("cannot run gofmt")?;
            let message = String::from_utf8_lossy(&answer.stderr);
            ensure!(
                answer.status.success(),
                "gofmt failed on the generated code:\n{}",
                message.trim_end()
            );
        }
        for file in &mut sources {
            file.text = files::read_text(&scratch.join(&file.name))?;
        }
        Ok(())
    }
}
