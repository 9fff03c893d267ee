//! What is known of one run of a build script.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use cargo_metadata::BuildScript;

use crate::files;

/// A run, in this build or in an earlier one that cargo has reused.
pub struct Script {
    /// Cargo's account of it.
    pub run: BuildScript,
    /// When that account came.
    pub reported: SystemTime,
    /// Whether it ran for the target, rather than for something that runs during the build.
    pub is_for_target: bool,
}

impl Script {
    /// Whether it says which files it reads. If its output cannot be read, it does not.
    pub fn names_inputs(&self) -> bool {
        names_inputs(self.run.out_dir.as_ref())
    }

    /// The folders in which it has the linker look for libraries.
    pub fn search_path(&self) -> impl Iterator<Item = &Path> {
        self.run.linked_paths.iter().map(|entry| {
            let kinds = ["native=", "all=", "crate=", "dependency=", "framework="];
            let folder = kinds.iter().find_map(|kind| entry.as_str().strip_prefix(kind));
            Path::new(folder.unwrap_or(entry.as_str()))
        })
    }

    /// What it adds to the command that would link its package as a library.
    pub fn link_arguments(&self) -> Vec<String> {
        let names = ["rustc-link-arg", "rustc-link-arg-cdylib", "rustc-cdylib-link-arg"];
        names.iter().flat_map(|name| instructions(self.run.out_dir.as_ref(), name)).collect()
    }

    /// Whether it seems to have written `path` at `date`: it was running then, and the file is in
    /// its package's `folder` and is none that it names as an input.
    /// A run from before `since` is one that cargo has reused.
    pub fn wrote(&self, folder: &Path, path: &Path, date: SystemTime, since: SystemTime) -> bool {
        let out_dir = self.run.out_dir.as_ref();
        // Cargo dates the file of a script's output from the script's start.
        let start = printed(out_dir).and_then(|file| fs::metadata(file).ok()?.modified().ok());
        start.is_some_and(|start| since <= start && (start..=self.reported).contains(&date))
            && path.starts_with(folder)
            && instructions(out_dir, "rerun-if-changed")
                .iter()
                .all(|name| folder.join(name) != path)
    }
}

/// The file in which cargo keeps what a script printed, in either layout of its build folder.
fn printed(out_dir: &Path) -> Option<PathBuf> {
    let paths = ["output", "run/stdout"].map(|name| out_dir.with_file_name(name));
    paths.into_iter().find(|path| path.is_file())
}

/// The values of a script's instructions of one name.
fn instructions(out_dir: &Path, name: &str) -> Vec<String> {
    let text = printed(out_dir).and_then(|path| files::read_text(&path).ok()).unwrap_or_default();
    let all = text.lines().filter_map(|line| line.trim().strip_prefix("cargo:")?.split_once('='));
    let named = all.filter(|(key, _)| key.trim_start_matches(':') == name);
    named.map(|(_, value)| value.to_owned()).collect()
}

fn names_inputs(out_dir: &Path) -> bool {
    !instructions(out_dir, "rerun-if-changed").is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_script_that_is_seen_to_name_a_file_names_inputs() {
        for (file, text, expected) in [
            ("output", "cargo:rerun-if-changed=a.c\n", true),
            ("run/stdout", "note\r\ncargo::rerun-if-changed=a.c\r\n", true),
            ("run/stdout", "cargo::rustc-cfg=a\n", false),
            // The `cc` crate prints such lines, and names none of the files that it compiles.
            ("output", "cargo:rerun-if-env-changed=CC\n", false),
            ("elsewhere", "cargo:rerun-if-changed=a.c\n", false),
        ] {
            let folder = tempfile::tempdir().unwrap();
            files::update(&folder.path().join(file), text.as_bytes()).unwrap();
            assert_eq!(names_inputs(&folder.path().join("out")), expected, "{file}: {text}");
        }
    }
}
