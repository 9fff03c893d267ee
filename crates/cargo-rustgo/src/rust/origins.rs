//! Tells which package a piece of an archive came from.

use std::collections::BTreeMap;
use std::path::Path;

use cargo_metadata::PackageId;

use super::metadata::{Folder, Metadata};
use super::{chain, support};
use crate::files;

/// One package.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    /// Its name.
    pub name: String,
    /// The dependencies and features that lead to it: see [`chain::chains`].
    pub chain: String,
    /// Whether it is one of rustgo's own.
    pub is_ours: bool,
}

/// The packages of one archive.
#[derive(Clone, Debug, Default)]
pub struct Origins {
    /// By `name-version`, which the compiler has in place of most packages' folders.
    labelled: BTreeMap<String, Origin>,
    /// By their folder from the workspace's root, which it has for members. That ends in a slash.
    members: BTreeMap<String, Origin>,
    /// By the names of their native objects.
    objects: BTreeMap<String, Origin>,
}

impl Origins {
    /// Describes what `root` links, given the package of each native object.
    pub fn new(metadata: &Metadata, root: &PackageId, objects: &[(String, PackageId)]) -> Self {
        let (mut origins, mut by_id) = (Origins::default(), BTreeMap::new());
        for (id, chain) in chain::chains(metadata, root) {
            let package = &metadata[&id];
            let is_ours = package.source.is_none() && support::is_ours(package.folder());
            let origin = Origin { name: package.name.to_string(), chain, is_ours };
            if package.source.is_none() {
                let folder = files::relative(package.folder(), metadata.workspace_root.as_ref());
                let folder = if folder == "." { String::new() } else { folder + "/" };
                origins.members.insert(folder, origin.clone());
            }
            origins
                .labelled
                .insert(format!("{}-{}", package.name, package.version), origin.clone());
            by_id.insert(id, origin);
        }
        let known =
            objects.iter().filter_map(|(name, id)| Some((name.clone(), by_id.get(id)?.clone())));
        origins.objects = known.collect();
        origins
    }

    /// The package of a Rust source file, as debugging information names it. `std` is none.
    pub fn of_source(&self, path: &str) -> Option<&Origin> {
        if path.starts_with('/') || Path::new(path).is_absolute() {
            return None;
        }
        let parts: Vec<_> = path.split(['/', '\\']).filter(|part| *part != ".").collect();
        let labelled = parts.iter().rev().find_map(|part| self.labelled.get(*part));
        let path = parts.join("/");
        // Of the folders that hold it, the innermost sorts last.
        let member = || self.members.iter().rfind(|(folder, _)| path.starts_with(*folder));
        labelled.or_else(|| Some(member()?.1))
    }

    /// The package of a native object.
    pub fn of_object(&self, name: &str) -> Option<&Origin> {
        self.objects.get(name)
    }
}

/// Names a package for a message, with the chain that leads to it unless it is the user's crate.
pub fn describe(name: &str, chain: &str) -> String {
    match chain == name {
        true => format!("the crate `{name}`"),
        false => format!("the crate `{name}` [{chain}]"),
    }
}
