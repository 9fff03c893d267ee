//! The user's files that a build depends on, for `check` to watch.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use cargo_metadata::Package;

use super::cargo::Built;
use super::metadata::{Folder, Metadata};
use super::script::Script;
use super::{config, support};
use crate::files;
use crate::watch::watched_names;

/// The files that could configure a build in `folder`, up to and including the folder `top`.
/// They change a build by appearing, too.
pub fn configuration(folder: &Path, top: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for above in folder.ancestors().take_while(|above| *above == folder || above.starts_with(top)) {
        paths.extend(["rust-toolchain", "rust-toolchain.toml"].map(|name| above.join(name)));
        for name in [".cargo/config", ".cargo/config.toml"] {
            paths.extend(config::with_includes(&above.join(name))?);
        }
    }
    Ok(paths)
}

/// The lock file and the tool's own version stand for the other packages.
fn is_own(package: &Package) -> bool {
    package.source.is_none() && !support::is_ours(package.folder())
}

/// The build scripts of the user's own packages, each with the folder of its package.
pub fn own_scripts<'a>(metadata: &'a Metadata, built: &'a Built) -> Vec<(&'a Script, &'a Path)> {
    let all = built.scripts.iter().map(|script| (script, &metadata[&script.run.package_id]));
    all.filter(|(_, package)| is_own(package)).map(|(s, package)| (s, package.folder())).collect()
}

/// The files and folders that the crate in `root` was `built` from. Some matter by being absent.
pub fn collect(metadata: &Metadata, root: &Path, built: &Built) -> Result<BTreeSet<PathBuf>> {
    let (own, others): (Vec<_>, Vec<_>) = metadata.packages.iter().partition(|p| is_own(p));
    let watched = |path: &Path| {
        !path.starts_with(&metadata.target_directory)
            && !others.iter().any(|package| path.starts_with(package.folder()))
            // Scripts that embed a commit watch these, which no two clones have alike.
            && !path.iter().any(|part| part == ".git")
    };
    let rule = files::read_text(&built.archive.with_extension("d")).ok();
    let mut trees: Vec<_> =
        rule.iter().flat_map(|r| prerequisites(r)).map(|p| root.join(p)).collect();
    let workspace = metadata.workspace_root.as_std_path();
    let mut inputs = BTreeSet::from(["Cargo.toml", "Cargo.lock"].map(|name| workspace.join(name)));
    for package in own.iter().filter(|package| built.used.contains(&package.id)) {
        inputs.extend(["Cargo.toml", "build.rs"].map(|name| package.folder().join(name)));
        // Where it is not known what a package reads, all of it is watched.
        let mut scripts = built.scripts.iter().filter(|script| script.run.package_id == package.id);
        if rule.is_none() || scripts.any(|script| !script.names_inputs()) {
            trees.push(package.folder().to_owned());
        }
    }
    while let Some(path) = trees.pop() {
        if watched(&path) {
            if path.is_dir() && !path.is_symlink() {
                trees.extend(watched_names(&path)?.iter().map(|name| path.join(name)));
            }
            inputs.insert(path);
        }
    }
    Ok(inputs)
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
