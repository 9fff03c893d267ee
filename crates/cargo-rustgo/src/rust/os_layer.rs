//! Builds the OS layer, once for each toolchain and target, into the user's cache.

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result};

use super::metadata::Metadata;
use super::toolchain::Toolchain;
use super::{Target, cargo, notices, support, wrapper};
use crate::output::notices::Notice;
use crate::{files, terminal};

const NAME: &str = "rustgo-os";

/// The OS layer for one target.
pub struct OsLayer {
    /// Its static library.
    pub archive: PathBuf,
    /// The licences of the crates that it uses.
    pub notices: Vec<Notice>,
}

/// Finds the OS layer in the cache, building it if need be.
pub fn get(toolchain: &Toolchain, target: Target) -> Result<OsLayer> {
    let home = files::cache()?.join("os");
    let recipe = [support::digest(NAME), toolchain.commit.clone(), toolchain.release.clone()];
    let key = files::short_digest([&recipe[..], &target.rust_flags()].concat().join("\n"));
    let archive = home.join(format!("{target}-{key}.a"));
    let licences = archive.with_extension("json");
    let complete = || archive.is_file() && licences.is_file();

    if !complete() {
        let _lock = files::lock(&home)?;
        if !complete() {
            terminal::step(format_args!("building the OS layer for {target}"));
            let (bytes, notices) =
                build(toolchain, target, home).context("cannot build rustgo's OS layer")?;
            files::update(&licences, &serde_json::to_vec(&notices)?)?;
            files::update(&archive, &bytes)?;
        }
    }
    let notices = serde_json::from_str(&files::read_text(&licences)?);
    let notices =
        notices.with_context(|| format!("{} is damaged: delete it", licences.display()))?;
    Ok(OsLayer { archive, notices })
}

fn build(toolchain: &Toolchain, target: Target, home: PathBuf) -> Result<(Vec<u8>, Vec<Notice>)> {
    let (source, folder) = (home.join("source"), home.join("target"));
    support::write(NAME, &source)?;
    // Cargo goes by dates, and `support` gives new files old ones.
    let root = fs::File::options().write(true).open(source.join("src").join("lib.rs"))?;
    root.set_modified(std::time::SystemTime::now())?;

    let locked = ["--locked".to_owned()];
    let metadata = Metadata::read(toolchain.cargo(&source), &[target.triple()], &locked)?;
    let mut command = toolchain.cargo(&source);
    cargo::configure(&mut command, target.triple(), &target.rust_flags(), &folder);
    wrapper::attach(&mut command, toolchain, &[])?;
    command.args(locked);
    // The layer's own profile outranks the user's environment and configuration.
    for (name, _) in
        env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"CARGO_PROFILE_"))
    {
        command.env_remove(name);
    }
    command.args(profile(&source)?);
    let built = cargo::build(command, target.triple(), &folder)?;
    Ok((fs::read(&built.archive)?, notices::of_packages(&metadata, &built.linked, &source)?))
}

/// Cargo's defaults for a release build and the layer's changes to them, as flags.
fn profile(source: &std::path::Path) -> Result<Vec<String>> {
    let mut settings: toml::Table = "opt-level = 3\ndebug = false\nstrip = 'none'\nlto = false\n\
        codegen-units = 16\npanic = 'unwind'\ndebug-assertions = false\noverflow-checks = false"
        .parse()?;
    let manifest = super::krate::read_toml(&source.join("Cargo.toml"))?;
    let own = manifest.get("profile").and_then(|all| all.get("release")?.as_table());
    settings.extend(own.cloned().into_iter().flatten().filter(|(_, value)| !value.is_table()));
    Ok(settings
        .iter()
        .map(|(name, value)| format!("--config=profile.release.{name}={value}"))
        .collect())
}
