//! What `cargo metadata` says about a crate's dependencies.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use cargo_metadata::{MetadataCommand, Package};

use super::toolchain::not_started;
use crate::terminal;

/// A workspace and every package that it uses, whether linked or only run while building.
pub struct Metadata(cargo_metadata::Metadata);

impl Deref for Metadata {
    type Target = cargo_metadata::Metadata;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl Metadata {
    /// Asks `cargo`, which resolves and downloads what the `triples` need.
    pub fn read(mut cargo: Command, triples: &[&str], options: &[String]) -> Result<Self> {
        cargo.args(["metadata", "--format-version=1"]).args(options).args(terminal::cargo_flags());
        cargo.args(triples.iter().map(|triple| format!("--filter-platform={triple}")));
        let answer =
            cargo.stderr(Stdio::inherit()).output().map_err(|e| not_started("cargo", e))?;
        ensure!(answer.status.success(), "cargo cannot load the crate: see its message above");
        let metadata = MetadataCommand::parse(String::from_utf8_lossy(&answer.stdout));
        metadata.map(Metadata).context("cannot read the output of `cargo metadata`")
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

/// Where a package is.
pub trait Folder {
    /// The folder of its `Cargo.toml`.
    fn folder(&self) -> &Path;
}

impl Folder for Package {
    fn folder(&self) -> &Path {
        self.manifest_path.parent().expect("a file is in a folder").as_std_path()
    }
}
