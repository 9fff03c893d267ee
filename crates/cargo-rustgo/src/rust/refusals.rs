//! Refuses, before the build, the well-known crates that no image can hold.

use std::process::Command;

use anyhow::{Result, bail};
use cargo_metadata::PackageId;

use super::metadata::Metadata;
use super::toolchain::not_started;
use super::{chain, origins};

const CXX: &str = "is C++, and an image has no C++ library";
const JIT: &str = "runs machine code that it generates, and an image has no executable memory";

/// A crate, the feature that makes it so or else "", and why. Each takes minutes to compile.
/// Others of these kinds are refused when they are linked.
const KNOWN: [(&str, &str, &str); 12] = [
    ("cranelift-jit", "", JIT),
    ("leveldb-sys", "", CXX),
    ("libduckdb-sys", "", CXX),
    ("librocksdb-sys", "", CXX),
    ("llama-cpp-sys-2", "", CXX),
    ("llvm-sys", "", CXX),
    ("mlua-sys", "luajit", JIT),
    ("mlua-sys", "luau", CXX),
    ("v8", "", CXX),
    ("wasmer-vm", "", JIT),
    ("whisper-rs-sys", "", CXX),
    ("z3-sys", "", CXX),
];

/// Fails if `root` links one of the [`KNOWN`]. `tree` is a cargo command with the build's features
/// and targets. A crate that is `proven`, by its name and version, has been in an image before:
/// nothing reaches its native code.
pub fn check(
    metadata: &Metadata,
    root: &PackageId,
    mut tree: Command,
    proven: impl Fn(&str) -> bool,
) -> Result<()> {
    let mut suspects = Vec::new();
    for (id, chain) in chain::chains(metadata, root) {
        let package = &metadata[&id];
        let known = KNOWN.iter().filter(|(name, ..)| package.name == *name);
        suspects.extend(known.map(|known| (known, package, chain.clone())));
    }
    suspects.retain(|(_, package, _)| !proven(&format!("{} {}", package.name, package.version)));
    if suspects.is_empty() {
        return Ok(());
    }
    // The metadata joins the features of a whole workspace. This has those of the build alone.
    tree.args(["--quiet", "--edges=normal,no-proc-macro", "--prefix=none", "--format=,{f}, {p}"]);
    let answer = tree.output().map_err(|error| not_started("cargo", error))?;
    let linked = String::from_utf8_lossy(&answer.stdout);
    for ((name, feature, why), package, chain) in suspects {
        let is_it = |(features, label): (&str, &str)| {
            format!("{label} ").starts_with(&format!("{name} v{} ", package.version))
                && (feature.is_empty() || features.contains(&format!(",{feature},")))
        };
        if linked.lines().filter_map(|line| line.split_once(' ')).any(is_it) {
            let with =
                if feature.is_empty() { String::new() } else { format!(" with {feature:?}") };
            bail!(
                "{}{with} {why}\n\
                 Turn off the feature that brings it in, or set `backend = \"cgo\"`.",
                origins::describe(name, &chain)
            );
        }
    }
    Ok(())
}
