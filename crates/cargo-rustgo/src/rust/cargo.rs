//! One run of cargo that builds a static library.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::toolchain::not_started;
use crate::terminal;

/// What a build made and used. Packages go by cargo's identifiers.
#[derive(Default)]
pub struct Built {
    /// The static library. The next build may replace it.
    pub archive: PathBuf,
    /// Every package that was compiled.
    pub used: BTreeSet<String>,
    /// Those compiled for the target, rather than to run during the build.
    pub linked: BTreeSet<String>,
    /// The `OUT_DIR` of each build script.
    pub scripts: BTreeMap<String, PathBuf>,
    /// The linker flags of the system libraries that the archive needs.
    pub libraries: String,
}

/// The fields of cargo's JSON messages that matter here.
#[derive(Deserialize)]
struct Message {
    package_id: String,
    #[serde(default)]
    filenames: Vec<PathBuf>,
    out_dir: Option<PathBuf>,
    message: Option<Diagnostic>,
}

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    message: String,
    rendered: Option<String>,
}

/// Starts a command that builds the library in the working directory for `triple`.
pub fn configure(cargo: &mut Command, triple: &str, rust_flags: &[String], folder: &Path) {
    cargo.args(["rustc", "--lib", "--crate-type=staticlib", "--release", "--target", triple]);
    let colour = if terminal::has_colour() { "-diagnostic-rendered-ansi" } else { "" };
    cargo.arg(format!("--message-format=json{colour}")).args(terminal::cargo_flags());
    cargo.env("CARGO_ENCODED_RUSTFLAGS", rust_flags.join("\x1f")).env("CARGO_INCREMENTAL", "0");
    build_in(cargo, folder);
}

/// Keeps everything that `cargo` builds in `folder`, whatever its configuration says.
pub fn build_in(cargo: &mut Command, folder: &Path) {
    cargo.env("CARGO_TARGET_DIR", folder).env("CARGO_BUILD_BUILD_DIR", folder);
    // Dependency rules then name sources from the working directory, or in full.
    cargo.env("CARGO_BUILD_DEP_INFO_BASEDIR", ".");
}

/// Adds to the flags that the `cc` crate passes for `triple`.
pub fn add_c_flags(cargo: &mut Command, triple: &str, flags: &str) {
    for language in ["CFLAGS", "CXXFLAGS"] {
        let name = format!("{language}_{}", triple.replace('-', "_"));
        cargo.env(&name, format!("{} {flags}", env::var(&name).unwrap_or_default()));
    }
}

/// Runs a configured command, and shows the compiler's messages as they come.
pub fn build(mut cargo: Command, triple: &str, folder: &Path) -> Result<Built> {
    cargo.args(["--", "--print=native-static-libs"]).stdout(Stdio::piped());
    let mut child = cargo.spawn().map_err(|error| not_started("cargo", error))?;
    let (mut built, for_target) = (Built::default(), folder.join(triple));
    for line in BufReader::new(child.stdout.take().expect("it is piped")).split(b'\n') {
        // Macros may print anything between the messages.
        if let Ok(message) = serde_json::from_slice(&line?) {
            built.note(message, &for_target);
        }
    }
    ensure!(
        child.wait()?.success(),
        "the crate does not build for {triple}: see the messages above"
    );
    ensure!(built.archive.is_file(), "cargo built no static library");
    Ok(built)
}

impl Built {
    fn note(&mut self, message: Message, for_target: &Path) {
        if let Some(Diagnostic { level, message, rendered }) = message.message {
            match message.strip_prefix("native-static-libs:") {
                Some(libraries) => self.libraries = libraries.trim().to_owned(),
                // A note by itself only introduces that list.
                None if level == "note" => {}
                None => terminal::diagnostic(rendered.unwrap_or(message)),
            }
        }
        for file in message.filenames.into_iter().filter(|file| file.starts_with(for_target)) {
            self.linked.insert(message.package_id.clone());
            // The crate itself comes last, after any dependency that is also a static library.
            if file.extension().is_some_and(|extension| extension == "a") {
                self.archive = file;
            }
        }
        self.scripts.extend(message.out_dir.map(|out| (message.package_id.clone(), out)));
        self.used.insert(message.package_id);
    }
}
