//! Makes the Go API, which every build of the crate must agree on.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};

use crate::api::{self, Api};
use crate::entry::{Entry, Param};
use crate::go::package::Package;
use crate::machine;
use crate::rust::workbench::Archive;

/// Reads the export records of each archive, and writes the API that they all describe. Each
/// archive's entries come too: they differ in the size of data that holds a `usize`.
pub fn generate(package: &Package, archives: &[Archive]) -> Result<(Api, Vec<Vec<Entry>>)> {
    let (first, others) = archives.split_first().expect("settings name at least one build");
    let loggers =
        || archives.iter().try_fold(0, |all, it| Ok(all | machine::own_loggers(&it.path)?));
    let make = |records: &[u8]| api::generate(records, &package.taken(), loggers);
    let records = machine::records(&first.path)?;
    ensure!(
        !records.is_empty(),
        "the crate exports nothing: put #[rustgo::export] on a function, and check that \
         lib.rs declares its module"
    );
    let api = make(&records)?;
    let mut entries = vec![api.entries.clone()];
    for other in others {
        let other_records = machine::records(&other.path)?;
        if other_records == records {
            entries.push(api.entries.clone());
            continue;
        }
        // Records may come in any order, so it is the Go made from them that counts.
        let other_api = make(&other_records)?;
        compare((&first.name, &text(&api)), (&other.name, &text(&other_api)))?;
        entries.push(other_api.entries);
    }
    package.check_clashes(&api.sources)?;
    Ok((api, entries))
}

/// All of an API but its sizes, which follow from the Go types and the width of a word.
fn text(api: &Api) -> String {
    let entries = api.entries.iter().cloned().map(|mut entry| {
        for param in &mut entry.params {
            if let Param::Pointer { size, .. } | Param::Slice { size, .. } = param {
                *size = 0;
            }
        }
        format!("{entry:?}\n")
    });
    api.sources.iter().map(|source| source.body.text().to_owned()).chain(entries).collect()
}

/// Fails unless two builds, each given by its name and its text, are alike.
fn compare(a: (&str, &str), b: (&str, &str)) -> Result<()> {
    if a.1 == b.1 {
        return Ok(());
    }
    let mut examples = String::new();
    for ((name, own), (_, other)) in [(a, b), (b, a)] {
        let other: BTreeSet<_> = other.lines().collect();
        let only = || own.lines().filter(|line| !other.contains(line));
        let declares =
            |line: &&str| ["func ", "type ", "const "].iter().any(|k| line.starts_with(k));
        if let Some(line) = only().find(declares).or_else(|| only().next()) {
            examples += &format!("\n    only on {name}: {}", line.trim_matches([' ', '\t', '{']));
        }
    }
    bail!(
        "the crate's exports differ between {} and {}:{examples}\n\
         A Go package has one API: move each #[cfg] from the export into its body, and let no \
         constant or array length depend on the target.",
        a.0,
        b.0
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::entry::Schedule;

    fn api(size: u64, writable: bool) -> Api {
        let entry = Entry {
            symbol: "f".into(),
            name: "F".into(),
            variable: "fEntry".into(),
            arguments: Vec::new(),
            params: vec![Param::Slice { size, writable }],
            results: 0,
            can_refuse: true,
            schedule: Schedule::Auto,
            internal: false,
        };
        Api { entries: vec![entry], sources: Vec::new() }
    }

    #[test]
    fn only_sizes_may_follow_the_target() {
        let (narrow, wide) = (api(12, true), api(16, true));
        assert_eq!(text(&narrow), text(&wide));
        assert_ne!(text(&wide), text(&api(16, false)));
        let spec = crate::go::binding::spec(&narrow.entries[0], &wide.entries[0]);
        assert!(spec.text().contains("Size: 12 + 4*uint64(^uint(0)>>63),"), "{spec:?}");
    }
}
