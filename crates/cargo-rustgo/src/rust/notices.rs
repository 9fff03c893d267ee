//! Reads the licences of the packages in a build.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use cargo_metadata::{Package, PackageId};

use super::metadata::{Folder, Metadata};
use super::support;
use crate::files;
use crate::output::notices::Notice;

/// The notices of the `linked` packages, leaving out rustgo's own and the crate in `root`.
pub fn of_packages(
    metadata: &Metadata,
    linked: &BTreeSet<PackageId>,
    root: &Path,
) -> Result<Vec<Notice>> {
    let root = files::resolve(root)?;
    let theirs =
        |package: &&Package| package.folder() != root && !support::is_ours(package.folder());
    metadata
        .packages
        .iter()
        .filter(|package| linked.contains(&package.id))
        .filter(theirs)
        .map(read)
        .collect()
}

fn read(package: &Package) -> Result<Notice> {
    let mut paths =
        BTreeSet::from_iter(package.license_file.iter().map(|f| package.folder().join(f)));
    for name in files::names(package.folder())? {
        let (upper, path) = (name.to_uppercase(), package.folder().join(&name));
        if ["LICEN", "UNLICEN", "COPYING", "COPYRIGHT", "NOTICE"]
            .iter()
            .any(|s| upper.starts_with(s))
        {
            match path.is_dir() {
                true => paths.extend(files::names(&path)?.iter().map(|name| path.join(name))),
                false => drop(paths.insert(path)),
            }
        }
    }
    let texts = paths.iter().filter(|path| path.is_file()).map(|path| files::read_text(path));
    Ok(Notice {
        name: format!("{} {}", package.name, package.version),
        licence: package.license.clone().unwrap_or_else(|| "no licence is named".to_owned()),
        authors: package.authors.clone(),
        texts: texts.collect::<Result<_>>()?,
    })
}
