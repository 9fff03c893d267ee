//! Says how a package comes to be among a crate's dependencies.

use std::collections::{BTreeMap, VecDeque};

use cargo_metadata::{DependencyKind, Node, Package, PackageId};

use super::metadata::Metadata;

/// For each package that `root` links, the shortest chain of dependencies that leads to it:
/// `app -> tantivy (default feature "mmap") -> memmap2`. A feature brings in the next package.
pub fn chains(metadata: &Metadata, root: &PackageId) -> BTreeMap<PackageId, String> {
    let nodes = metadata.resolve.iter().flat_map(|resolve| &resolve.nodes);
    let nodes: BTreeMap<_, _> = nodes.map(|node| (&node.id, node)).collect();
    let packages: BTreeMap<_, _> = metadata.packages.iter().map(|p| (&p.id, p)).collect();
    let mut chains = BTreeMap::from([(root.clone(), packages[root].name.to_string())]);
    let mut pending = VecDeque::from([root]);
    while let Some(id) = pending.pop_front() {
        for edge in &nodes[id].deps {
            let child = packages[&edge.pkg];
            let is_linked = edge.dep_kinds.iter().any(|kind| kind.kind == DependencyKind::Normal)
                && !child.targets.iter().any(|target| target.is_proc_macro());
            if is_linked && !chains.contains_key(&edge.pkg) {
                let feature = feature(packages[id], nodes[id], child).unwrap_or_default();
                let chain = format!("{}{feature} -> {}", chains[id], child.name);
                chains.insert(edge.pkg.clone(), chain);
                pending.push_back(&edge.pkg);
            }
        }
    }
    chains
}

/// The feature of `parent` that brings `child` in, if that is optional.
fn feature(parent: &Package, node: &Node, child: &Package) -> Option<String> {
    let declared = parent.dependencies.iter().filter(|dependency| {
        dependency.kind == DependencyKind::Normal && child.name == dependency.name
    });
    let declared: Vec<_> = declared.collect();
    let dependency = declared.first().filter(|_| declared.iter().all(|one| one.optional))?;
    let name = dependency.rename.as_ref().unwrap_or(&dependency.name);

    let enabled = || node.features.iter().map(|feature| feature.as_str());
    let lists = |feature: &str, wanted: &dyn Fn(&str) -> bool| {
        parent.features.get(feature).is_some_and(|all| all.iter().any(|entry| wanted(entry)))
    };
    let brings = |entry: &str| {
        entry.strip_prefix("dep:").or(entry.split_once('/').map(|(name, _)| name)) == Some(name)
    };
    // The feature to turn off is the outermost that leads there, short of `default` itself.
    let mut found = vec![enabled().find(|feature| lists(feature, &brings))?];
    loop {
        let inner = found[found.len() - 1];
        let outer = |feature: &&str| !found.contains(feature) && lists(feature, &|e| e == inner);
        match enabled().filter(outer).min_by_key(|feature| *feature == "default") {
            Some("default") => return Some(format!(" (default feature {inner:?})")),
            Some(feature) => found.push(feature),
            None => return Some(format!(" (feature {inner:?})")),
        }
    }
}
