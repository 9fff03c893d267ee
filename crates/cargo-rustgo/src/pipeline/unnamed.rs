//! Notes the dependencies whose exports are left out. rustc links only a crate that some code names.

use std::fs;

use anyhow::Result;

use crate::rust::metadata::Metadata;
use crate::rust::workbench::Archives;
use crate::{machine, terminal};

/// Says how to bring in each dependency that has exports, none of which are in the archives.
pub fn note(metadata: &Metadata, archives: &Archives) -> Result<()> {
    let nodes = || metadata.resolve.iter().flat_map(|resolve| &resolve.nodes);
    let mut exporters = None;
    for node in nodes() {
        let uses_rustgo = node.dependencies.iter().any(|id| metadata[id].name == "rustgo");
        let Some(rlib) = archives.rlibs.get(&node.id).filter(|_| uses_rustgo) else { continue };
        if !machine::has_records(&fs::read(rlib)?) {
            continue;
        }
        let exporters = match &exporters {
            Some(known) => known,
            None => exporters.insert(machine::exporters(&archives.all[0].path)?),
        };
        let package = &metadata[&node.id];
        if package.targets.iter().any(|target| exporters.contains(&target.name)) {
            continue;
        }
        let user = nodes().filter(|user| archives.linked.contains(&user.id)).find_map(|user| {
            Some((&metadata[&user.id].name, &user.deps.iter().find(|d| d.pkg == node.id)?.name))
        });
        if let Some((user, name)) = user {
            terminal::note(format_args!(
                "the exports of {} are left out, because no code names that crate: \
                 to have them, add `use {name} as _;` to {user}",
                package.name
            ));
        }
    }
    Ok(())
}
