//! Catches the stale builds that cargo would reuse.
//!
//! Cargo knows a local package by its name and its path within the workspace, and its sources by
//! their dates. In a shared target folder it can take one project's crate for another's, and it
//! misses a file that is replaced by an older one.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use cargo_metadata::Package;
use serde::{Deserialize, Serialize};

use super::metadata::{Folder, Metadata};
use super::sources::UNSETTLED;
use super::support;
use crate::{files, watch};

/// What the local packages in a target folder were last built from, by name.
#[derive(Default, Deserialize, Serialize)]
pub struct Ledger(BTreeMap<String, Record>);

#[derive(Deserialize, Serialize)]
struct Record {
    origin: String,
    /// The digest of each source file.
    sources: BTreeMap<PathBuf, String>,
}

impl Ledger {
    /// Reads the ledger of a target folder. Without one, every package is suspect.
    pub fn read(folder: &Path) -> Self {
        let bytes = fs::read(folder.join("ledger.json")).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    /// Writes it back.
    pub fn write(&self, folder: &Path) -> Result<()> {
        files::update(&folder.join("ledger.json"), &serde_json::to_vec(self)?).map(drop)
    }

    /// Whether what cargo has for `package` may come from other sources.
    pub fn suspects(&self, package: &Package) -> bool {
        self.0.get(package.name.as_str()).is_none_or(|record| {
            record.origin != origin(package)
                || record.sources.iter().any(|(path, known)| digest(path) != *known)
        })
    }

    /// Notes that cargo has nothing for `package`.
    pub fn reset(&mut self, package: &Package) {
        let record = Record { origin: origin(package), sources: BTreeMap::new() };
        self.0.insert(package.name.to_string(), record);
    }

    /// Notes the sources of a build. Each belongs to the innermost package around it, or to `root`.
    pub fn record(&mut self, metadata: &Metadata, root: &Path, states: &BTreeMap<PathBuf, String>) {
        for (path, state) in states {
            // Cargo compares the contents of its own files.
            if path.ends_with("Cargo.toml") || path.ends_with("Cargo.lock") {
                continue;
            }
            let around = metadata.local().filter(|package| path.starts_with(package.folder()));
            let owner = around.max_by_key(|package| package.folder().as_os_str().len());
            let owner = owner.or_else(|| metadata.local().find(|package| package.folder() == root));
            if let Some(record) = owner.and_then(|package| self.0.get_mut(package.name.as_str())) {
                let has_it = watch::state(path).is_ok_and(|now| now == *state);
                let built_from = if has_it { digest(path) } else { UNSETTLED.to_owned() };
                record.sources.insert(path.clone(), built_from);
            }
        }
    }
}

/// Unlike a [`watch::state`], this tells line ends apart, as `include_bytes!` does.
fn digest(path: &Path) -> String {
    match path.is_dir() {
        true => watch::state(path).unwrap_or_default(),
        false => fs::read(path).map(files::short_digest).unwrap_or_default(),
    }
}

fn origin(package: &Package) -> String {
    match support::is_ours(package.folder()) {
        true => support::digest(&package.name),
        false => package.folder().display().to_string(),
    }
}
