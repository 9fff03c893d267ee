//! One run of cargo that builds a static library.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::toolchain::not_started;

/// What a build made and used. Packages go by cargo's identifiers.
pub struct Built {
    /// The static library. The next build may replace it.
    pub archive: PathBuf,
    /// Every package that was compiled.
    pub used: BTreeSet<String>,
    /// Those compiled for the target, rather than to run during the build.
    pub linked: BTreeSet<String>,
    /// The `OUT_DIR` of each build script.
    pub scripts: BTreeMap<String, PathBuf>,
}

/// The fields of cargo's JSON messages that matter here.
#[derive(Deserialize)]
struct Message {
    package_id: String,
    #[serde(default)]
    filenames: Vec<PathBuf>,
    out_dir: Option<PathBuf>,
}

/// Starts a command that builds the library in the working directory for `triple`.
pub fn configure(cargo: &mut Command, triple: &str, rust_flags: &[String], folder: &Path) {
    cargo.args(["rustc", "--lib", "--crate-type=staticlib", "--release", "--target", triple]);
    cargo.arg("--message-format=json-render-diagnostics");
    cargo.env("CARGO_ENCODED_RUSTFLAGS", rust_flags.join("\x1f")).env("CARGO_INCREMENTAL", "0");
    build_in(cargo, folder);
}

/// Keeps everything that `cargo` builds in `folder`, whatever its configuration says.
pub fn build_in(cargo: &mut Command, folder: &Path) {
    cargo.env("CARGO_TARGET_DIR", folder).env("CARGO_BUILD_BUILD_DIR", folder);
    cargo.env("CARGO_BUILD_DEP_INFO_BASEDIR", "");
}

/// Adds to the flags that the `cc` crate passes for `triple`.
pub fn add_c_flags(cargo: &mut Command, triple: &str, flags: &str) {
    for language in ["CFLAGS", "CXXFLAGS"] {
        let name = format!("{language}_{}", triple.replace('-', "_"));
        cargo.env(&name, format!("{} {flags}", env::var(&name).unwrap_or_default()));
    }
}

/// Runs a configured command. The compiler's messages go straight to the user.
pub fn build(mut cargo: Command, triple: &str, folder: &Path) -> Result<Built> {
    let answer = cargo.stderr(Stdio::inherit()).output().map_err(|e| not_started("cargo", e))?;
    ensure!(
        answer.status.success(),
        "the crate does not build for {triple}: see the messages above"
    );

    let for_target = folder.join(triple);
    let (mut used, mut linked) = (BTreeSet::new(), BTreeSet::new());
    let (mut archive, mut scripts) = (None, BTreeMap::new());
    // Macros may print anything between the messages.
    let lines = answer.stdout.split(|&byte| byte == b'\n');
    for message in lines.filter_map(|line| serde_json::from_slice::<Message>(line).ok()) {
        for file in message.filenames.into_iter().filter(|file| file.starts_with(&for_target)) {
            linked.insert(message.package_id.clone());
            // The crate itself comes last, after any dependency that is also a static library.
            if file.extension().is_some_and(|extension| extension == "a") {
                archive = Some(file);
            }
        }
        scripts.extend(message.out_dir.map(|out| (message.package_id.clone(), out)));
        used.insert(message.package_id);
    }
    Ok(Built { archive: archive.context("cargo built no static library")?, used, linked, scripts })
}
