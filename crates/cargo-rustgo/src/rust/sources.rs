//! The state of each file that a build was made from.
//!
//! Only a finished build tells which files those are, and by then an editor may have saved one again.
//! So a file that was written during the build gets a state that no file has, and `check` fails.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};

use super::script::Script;
use crate::watch;

/// The state of a file whose contents the compiler may not have seen.
pub const UNSETTLED: &str = "unsettled";

/// Collects the states over one or more builds.
pub struct Sources {
    /// A file whose date tells the time, as a file system's clock may lag behind the system's.
    clock: PathBuf,
    start: SystemTime,
    /// The paths that build scripts have written.
    outputs: BTreeSet<PathBuf>,
    /// The [`watch::state`] of each path.
    pub states: BTreeMap<PathBuf, String>,
}

impl Sources {
    /// Begins before the first build, with the files that are known already.
    pub fn start(scratch: &Path, known: impl IntoIterator<Item = PathBuf>) -> Result<Self> {
        let clock = scratch.join("clock");
        let states = known.into_iter().map(|path| watch::state(&path).map(|state| (path, state)));
        let states = states.collect::<Result<_>>()?;
        Ok(Sources { start: now(&clock)?, clock, outputs: BTreeSet::new(), states })
    }

    /// Adds the `paths` that a build read. A path keeps the first state that it was seen in, unless
    /// one of the user's `scripts`, each given with its package's folder, writes it for every target.
    pub fn add(&mut self, paths: BTreeSet<PathBuf>, scripts: &[(&Script, &Path)]) -> Result<()> {
        let mut found = Vec::new();
        for path in paths {
            if !self.states.contains_key(&path) || self.outputs.contains(&path) {
                // The date is read second, so that it covers the contents.
                found.push((watch::state(&path)?, written(&path), path));
            }
        }
        let build = self.start..=now(&self.clock)?;
        for (mut state, date, path) in found {
            if let Some(date) = date.filter(|date| *date != self.start && build.contains(date)) {
                if scripts
                    .iter()
                    .any(|(script, folder)| script.wrote(folder, &path, date, self.start))
                {
                    self.outputs.insert(path.clone());
                } else if self.states.get(&path) != Some(&state) {
                    state = UNSETTLED.to_owned();
                }
            }
            self.states.insert(path, state);
        }
        Ok(())
    }
}

fn now(clock: &Path) -> Result<SystemTime> {
    let date = fs::write(clock, "now").and_then(|()| fs::metadata(clock)?.modified());
    date.with_context(|| format!("cannot write {}", clock.display()))
}

/// When a file was last written. A folder's date also moves for names that are not watched.
fn written(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).ok().filter(|file| file.is_file())?.modified().ok()
}
