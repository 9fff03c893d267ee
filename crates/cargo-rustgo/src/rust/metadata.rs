//! What `cargo metadata` says about a crate's dependencies.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::toolchain::not_started;
use crate::terminal;

/// A workspace and every package that it uses.
#[derive(Deserialize)]
pub struct Metadata {
    /// The packages, whether linked or only run while building.
    pub packages: Vec<Package>,
    /// The folder of the lock file.
    pub workspace_root: PathBuf,
    /// Where cargo is configured to build.
    pub target_directory: PathBuf,
}

/// One Cargo package.
#[derive(Deserialize)]
pub struct Package {
    /// Cargo's identifier, which build messages repeat.
    pub id: String,
    /// Its name.
    pub name: String,
    /// Its version.
    pub version: String,
    /// Its registry or repository; none for a local package.
    pub source: Option<String>,
    /// Its `Cargo.toml`.
    pub manifest_path: PathBuf,
    /// Its licence, as an SPDX expression.
    pub license: Option<String>,
    /// The file that holds a licence with no SPDX name.
    pub license_file: Option<PathBuf>,
    /// Its authors.
    pub authors: Vec<String>,
}

impl Metadata {
    /// Asks `cargo`, which resolves and downloads what the `triples` need.
    pub fn read(mut cargo: Command, triples: &[&str], options: &[String]) -> Result<Self> {
        cargo.args(["metadata", "--format-version=1"]).args(options).args(terminal::cargo_flags());
        cargo.args(triples.iter().map(|triple| format!("--filter-platform={triple}")));
        let answer =
            cargo.stderr(Stdio::inherit()).output().map_err(|e| not_started("cargo", e))?;
        ensure!(answer.status.success(), "cargo cannot load the crate: see its message above");
        serde_json::from_slice(&answer.stdout).context("cannot read the output of `cargo metadata`")
    }

    /// The `name-version`s that several packages share.
    pub fn twins(&self) -> Vec<String> {
        let mut counts = BTreeMap::new();
        for package in &self.packages {
            *counts.entry(format!("{}-{}", package.name, package.version)).or_insert(0) += 1;
        }
        counts.into_iter().filter(|&(_, count)| count > 1).map(|(label, _)| label).collect()
    }

    /// The packages that live in the user's own folders.
    pub fn local(&self) -> impl Iterator<Item = &Package> {
        self.packages.iter().filter(|package| package.source.is_none())
    }
}

impl Package {
    /// The folder of its `Cargo.toml`.
    pub fn folder(&self) -> &Path {
        self.manifest_path.parent().expect("a file is in a folder")
    }
}
