//! The user's files that a build depends on, for `check` to watch.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::cargo::Built;
use super::metadata::Metadata;
use super::support;
use crate::files;
use crate::watch::watched_names;

/// Files that change a build by appearing in the crate's folder, or above it.
const CONFIGURATION: [&str; 4] =
    [".cargo/config", ".cargo/config.toml", "rust-toolchain", "rust-toolchain.toml"];

/// The files that could configure a build in `folder`, up to and including the folder `top`.
pub fn configuration(folder: &Path, top: &Path) -> impl Iterator<Item = PathBuf> {
    let folders =
        folder.ancestors().take_while(move |above| *above == folder || above.starts_with(top));
    folders.flat_map(|folder| CONFIGURATION.map(|name| folder.join(name)))
}

/// Adds the files and folders that the crate in `root` was `built` from. Some matter by being absent.
pub fn collect(
    metadata: &Metadata,
    root: &Path,
    built: &Built,
    inputs: &mut BTreeSet<PathBuf>,
) -> Result<()> {
    // The lock file and the tool's own version stand for the other packages.
    let (own, others): (Vec<_>, Vec<_>) = metadata
        .packages
        .iter()
        .partition(|package| package.source.is_none() && !support::is_ours(package.folder()));
    let watched = |path: &PathBuf| {
        !path.starts_with(&metadata.target_directory)
            && !others.iter().any(|package| path.starts_with(package.folder()))
            // Scripts that embed a commit watch these, which no two clones have alike.
            && !path.iter().any(|part| part == ".git")
    };
    let rule = files::read_text(&built.archive.with_extension("d"))?;
    for path in prerequisites(&rule).map(|path| root.join(path)).filter(watched) {
        add_tree(path, inputs)?;
    }
    inputs.extend(["Cargo.toml", "Cargo.lock"].map(|name| metadata.workspace_root.join(name)));
    for package in own.iter().filter(|package| built.used.contains(&package.id)) {
        inputs.extend([package.manifest_path.clone(), package.folder().join("build.rs")]);
        // Cargo takes a script that names nothing to depend on its whole package.
        let printed = built.scripts.get(&package.id).map(|out| out.with_file_name("output"));
        if printed
            .is_some_and(|p| files::read_text(&p).is_ok_and(|text| !text.contains(":rerun-if-")))
        {
            add_tree(package.folder().to_owned(), inputs)?;
        }
    }
    Ok(())
}

fn add_tree(path: PathBuf, inputs: &mut BTreeSet<PathBuf>) -> Result<()> {
    if path.is_dir() && !path.is_symlink() {
        for name in watched_names(&path)? {
            add_tree(path.join(name), inputs)?;
        }
    }
    inputs.insert(path);
    Ok(())
}

/// The right side of cargo's make rule, in which only spaces are escaped.
fn prerequisites(rule: &str) -> impl Iterator<Item = String> {
    let line = rule.lines().next().unwrap_or_default().replace("\\ ", "\0");
    let paths: Vec<_> = line.split(' ').skip(1).map(|path| path.replace('\0', " ")).collect();
    paths.into_iter().filter(|path| !path.is_empty())
}

#[cfg(test)]
mod tests {
    #[test]
    fn rules_keep_spaces_and_windows_paths() {
        let rule = "C:\\a\\ b\\lib.a: C:\\a\\ b\\lib.rs /é/x.rs\n";
        assert_eq!(super::prerequisites(rule).collect::<Vec<_>>(), ["C:\\a b\\lib.rs", "/é/x.rs"]);
    }

    /// Whatever paths cargo writes, with its escapes, come back.
    #[test]
    fn fuzz_rules() {
        crate::fuzz::run(1000, |input| {
            let mut paths = Vec::new();
            for _ in 0..input.int_in_range(1..=4)? {
                let name = crate::fuzz::splice(input, "C:\\a b\\ /é: #$x")?;
                paths.push(name.replace(['\n', '\0'], "") + ".rs");
            }
            let escaped: Vec<_> = paths.iter().map(|path| path.replace(' ', "\\ ")).collect();
            let rule = format!("{}: {}\n", escaped[0], escaped.join(" "));
            assert_eq!(super::prerequisites(&rule).collect::<Vec<_>>(), paths);
            Ok(())
        });
    }
}
