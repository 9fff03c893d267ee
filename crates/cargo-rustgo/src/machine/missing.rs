//! Refuses an image that uses names which nothing defines.

use std::collections::BTreeMap;

use anyhow::{Result, bail};

use super::owners::Owners;

/// What only a program that generates code calls.
const FOR_GENERATED_CODE: [&str; 3] = ["__clear_cache", "__deregister_frame", "__register_frame"];

/// The C++ library has mangled names, and a few of its own for exceptions and statics.
fn is_cxx(name: &str) -> bool {
    ["_Z", "__cxa_", "__gxx_", "__dynamic_cast"].iter().any(|start| name.starts_with(start))
}

/// Names each C function that the image lacks, and who wants it.
pub fn refuse(owners: &Owners) -> Result<()> {
    let mut missing = BTreeMap::<&str, Vec<u64>>::new();
    for used in owners.uses.iter().filter(|used| used.target.is_none()) {
        missing.entry(used.name).or_default().push(used.place);
    }
    if missing.is_empty() {
        return Ok(());
    }
    let who = |places: Vec<u64>| owners.describe(places).unwrap_or("a static or `std`".to_owned());
    let find = |is_of_kind: fn(&str) -> bool| {
        let of_kind = missing.iter().filter(|(name, _)| is_of_kind(name));
        let first = of_kind.clone().next()?.0;
        Some((who(of_kind.flat_map(|(_, places)| places).copied().collect()), first))
    };
    let remedy = "Turn off the feature that brings it in, or set `backend = \"cgo\"`.";
    if let Some((who, name)) = find(is_cxx) {
        bail!("{who} is C++, and an image has no C++ library: it wants `{name}`\n{remedy}");
    }
    if let Some((who, name)) = find(|name| FOR_GENERATED_CODE.contains(&name)) {
        bail!(
            "{who} runs machine code that it generates, and an image has no executable memory: \
             it wants `{name}`\n{remedy}"
        );
    }
    let line = |(name, places): (_, Vec<_>)| {
        let place = owners.locate(places[0]);
        format!("  `{name}`, wanted by {}, in {place}\n", who(places))
    };
    bail!(
        "the crate needs C functions that rustgo does not supply:\n{}\
         Turn off the feature that needs them, choose a pure-Rust crate, \
         or set `backend = \"cgo\"` to link the real C library.",
        missing.into_iter().map(line).collect::<String>()
    )
}
