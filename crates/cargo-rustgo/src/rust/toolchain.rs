//! The Rust toolchain that a crate's folder selects.

use std::env::{self, consts::EXE_SUFFIX};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

/// The oldest Rust 1.x that works. `cmd/rustgo` knows it too.
const MIN_MINOR: u32 = 94;
const INSTALL: &str = "install Rust 1.94 or later from https://rustup.rs";

/// One installation of Rust.
#[derive(Clone, Debug)]
pub struct Toolchain {
    /// Such as `1.94.0`.
    pub release: String,
    /// The compiler's commit, which names `std`'s sources.
    pub commit: String,
    /// The target that the compiler runs on.
    pub host: String,
    /// Where it is installed.
    pub sysroot: PathBuf,
}

impl Toolchain {
    /// Finds the toolchain for `folder`, where a `rust-toolchain.toml` may choose it.
    pub fn find(folder: &Path) -> Result<Self> {
        let about = ask_rustc(folder, &["-vV"])?;
        let field = |name: &str| {
            let value = about.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
            value.map(str::to_owned).with_context(|| format!("`rustc -vV` gives no {name}"))
        };
        let release = field("release")?;
        let minor = release.split('.').nth(1).and_then(|minor| minor.parse::<u32>().ok());
        ensure!(
            minor.is_some_and(|minor| minor >= MIN_MINOR),
            "Rust {release} is too old: run `rustup update`, or {INSTALL}"
        );
        let sysroot = ask_rustc(folder, &["--print=sysroot"])?.trim_end().into();
        Ok(Toolchain { release, commit: field("commit-hash")?, host: field("host")?, sysroot })
    }

    /// Whether `std` for `triple` is installed.
    pub fn has_target(&self, triple: &str) -> bool {
        self.rustlib(triple).join("lib").is_dir()
    }

    /// Says which Rust this is, for a message about a missing target. `rustup target add` does
    /// nothing for another Rust that comes before rustup's on PATH, as Homebrew's may.
    pub fn whereabouts(&self) -> String {
        format!(
            "The Rust in use is the one in {}. If that is not rustup's, put rustup's first on PATH.",
            self.sysroot.display()
        )
    }

    /// The compiler, whichever folder it is run from.
    pub fn rustc(&self) -> PathBuf {
        env::var_os("RUSTC").map_or_else(|| self.program("rustc"), PathBuf::from)
    }

    /// An LLVM tool as Rust ships it, or else under LLVM's own name, which distributions prefer.
    pub fn llvm_tool(&self, shipped: &str, own: &str) -> Result<PathBuf> {
        let first = self.rustlib(&self.host).join("bin").join(format!("{shipped}{EXE_SUFFIX}"));
        let path = env::var_os("PATH").unwrap_or_default();
        let others =
            env::split_paths(&path).map(|folder| folder.join(format!("{own}{EXE_SUFFIX}")));
        [first].into_iter().chain(others).find(|tool| tool.is_file()).with_context(|| {
            format!("this Rust toolchain has no {shipped}: put LLVM's {own} on PATH, or {INSTALL}")
        })
    }

    /// A cargo command in `folder` that uses this toolchain, whichever that folder would select.
    pub fn cargo(&self, folder: &Path) -> Command {
        let mut command = Command::new(self.program("cargo"));
        command.env("RUSTC", self.rustc()).current_dir(folder);
        command
    }

    /// A program of the sysroot, or else its name on PATH.
    fn program(&self, name: &str) -> PathBuf {
        let own = self.sysroot.join("bin").join(format!("{name}{EXE_SUFFIX}"));
        if own.is_file() { own } else { name.into() }
    }

    /// The folder that holds one target's libraries, or `src`.
    pub fn rustlib(&self, name: &str) -> PathBuf {
        self.sysroot.join("lib").join("rustlib").join(name)
    }
}

/// Explains why `program` did not start.
pub fn not_started(program: &str, error: std::io::Error) -> anyhow::Error {
    match error.kind() {
        ErrorKind::NotFound => anyhow::anyhow!("{program} is not on PATH: {INSTALL}"),
        _ => anyhow::Error::new(error).context(format!("cannot run {program}")),
    }
}

fn ask_rustc(folder: &Path, question: &[&str]) -> Result<String> {
    let rustc = env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    let answer = Command::new(rustc).args(question).current_dir(folder).output();
    let answer = answer.map_err(|error| not_started("rustc, which comes with cargo,", error))?;
    if !answer.status.success() {
        bail!("rustc does not run:\n{}", String::from_utf8_lossy(&answer.stderr).trim_end());
    }
    Ok(String::from_utf8_lossy(&answer.stdout).into_owned())
}
