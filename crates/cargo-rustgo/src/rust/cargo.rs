//! One run of cargo that builds a static library.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use anyhow::{Result, bail, ensure};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::{Message, PackageId};

use super::config::Config;
use super::script::Script;
use super::toolchain::not_started;
use crate::terminal;

/// What a build made and used.
#[derive(Default)]
pub struct Built {
    /// The static library. The next build may replace it.
    pub archive: PathBuf,
    /// Every package that was compiled.
    pub used: BTreeSet<PackageId>,
    /// Those compiled for the target, rather than to run during the build.
    pub linked: BTreeSet<PackageId>,
    /// The Rust library of each dependency among those.
    pub rlibs: BTreeMap<PackageId, PathBuf>,
    /// The runs of build scripts.
    pub scripts: Vec<Script>,
    /// The linker flags of the system libraries that the archive needs.
    pub libraries: String,
    /// Whether rustc has reported an error.
    has_errors: bool,
}

/// A build that cargo has given up.
#[derive(Debug)]
pub struct Failure {
    triple: String,
    /// Whether it failed in rustc, rather than in a build script.
    pub is_rustc: bool,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the crate does not build for {}: see the messages above", self.triple)
    }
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
pub fn add_c_flags(cargo: &mut Command, config: &Config, triple: &str, flags: &str) {
    for language in ["CFLAGS", "CXXFLAGS"] {
        let name = format!("{language}_{}", triple.replace('-', "_"));
        let own = config.variable(&name).unwrap_or_default();
        config.set_variable(cargo, &name, &format!("{} {flags}", own.display()));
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
    if !child.wait()?.success() {
        bail!(Failure { triple: triple.to_owned(), is_rustc: built.has_errors });
    }
    ensure!(built.archive.is_file(), "cargo built no static library");
    Ok(built)
}

impl Built {
    fn note(&mut self, message: Message, for_target: &Path) {
        match message {
            Message::CompilerMessage(said) => self.note_diagnostic(said.message),
            Message::BuildScriptExecuted(run) => {
                let is_for_target = run.out_dir.starts_with(for_target);
                self.scripts.push(Script { run, reported: SystemTime::now(), is_for_target });
            }
            Message::CompilerArtifact(artifact) => {
                let id = artifact.package_id;
                for file in artifact.filenames.into_iter().filter(|f| f.starts_with(for_target)) {
                    self.linked.insert(id.clone());
                    match file.extension() {
                        // The crate itself comes last, after any dependency that is also one.
                        Some("a") => self.archive = file.into(),
                        Some("rlib") => drop(self.rlibs.insert(id.clone(), file.into())),
                        _ => {}
                    }
                }
                self.used.insert(id);
            }
            _ => {}
        }
    }

    fn note_diagnostic(&mut self, Diagnostic { level, message, rendered, .. }: Diagnostic) {
        self.has_errors |= level == DiagnosticLevel::Error;
        match message.strip_prefix("native-static-libs:") {
            Some(libraries) => self.libraries = libraries.trim().to_owned(),
            // A note by itself only introduces that list.
            None if level == DiagnosticLevel::Note => {}
            None => terminal::diagnostic(rendered.unwrap_or(message)),
        }
    }
}
