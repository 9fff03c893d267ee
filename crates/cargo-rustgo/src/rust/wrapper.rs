//! The generator as cargo's `RUSTC_WRAPPER`, which makes a crate's code the same everywhere.
//!
//! Cargo seeds symbol names with the host, the registry and the absolute paths of dependencies,
//! and the seed changes the code's layout. Paths also reach panic messages and line tables.
//! `RUSTFLAGS` can replace neither crate by crate.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};

use super::support;
use super::toolchain::Toolchain;

/// Holds the remapping of `std`'s sources, and so marks the process as the wrapper.
const STD_REMAP: &str = "RUSTGO_WRAPPER_STD";
/// Lists, each between spaces, the `name-version`s that more than one package has.
const TWINS: &str = "RUSTGO_WRAPPER_TWINS";
/// The user's own wrapper, such as sccache.
const INNER: &str = "RUSTGO_WRAPPER_INNER";

/// Has `cargo` run the compiler through this program.
pub fn attach(cargo: &mut Command, toolchain: &Toolchain, twins: &[String]) -> Result<()> {
    // With the rust-src component installed, rustc swaps in its local path.
    let mut remap = toolchain.rustlib("src").join("rust").into_os_string();
    remap.push(format!("=/rustc/{}", toolchain.commit));
    cargo.env(STD_REMAP, remap).env(TWINS, format!(" {} ", twins.join(" ")));
    cargo.env(INNER, env::var_os("RUSTC_WRAPPER").unwrap_or_default());
    cargo.env("RUSTC_WRAPPER", env::current_exe().context("cannot find the generator's own path")?);
    Ok(())
}

/// Whether cargo started this process in place of rustc.
pub fn is_requested() -> bool {
    env::var_os(STD_REMAP).is_some()
}

/// Runs the compiler that cargo asked for.
pub fn run() -> Result<ExitCode> {
    let inner = env::var_os(INNER).filter(|inner| !inner.is_empty());
    let mut words: Vec<_> = inner.into_iter().chain(env::args_os().skip(1)).collect();
    // Build scripts and macros get no --target, and do not reach the image.
    if words.iter().any(|word| word == "--target") {
        make_portable(&mut words);
    }
    // To the user these are dependencies, whose lints cargo would silence if they were not local.
    if env::var_os("CARGO_MANIFEST_DIR").is_some_and(|folder| support::is_ours(Path::new(&folder)))
        && !words.iter().any(|word| word.as_encoded_bytes().starts_with(b"--cap-lints"))
    {
        words.push("--cap-lints=allow".into());
    }
    let (program, arguments) = words.split_first().context("cargo named no compiler")?;
    let status = Command::new(program).args(arguments).status();
    let status = status.with_context(|| format!("cannot run {}", program.display()))?;
    let code = status.code().with_context(|| format!("rustc was stopped by {status}"))?;
    Ok(ExitCode::from(u8::try_from(code).unwrap_or(1)))
}

fn make_portable(words: &mut Vec<OsString>) {
    let (Ok(name), Ok(version), Some(folder)) = (
        env::var("CARGO_PKG_NAME"),
        env::var("CARGO_PKG_VERSION"),
        env::var_os("CARGO_MANIFEST_DIR"),
    ) else {
        return;
    };
    let label = format!("{name}-{version}");
    if !env::var(TWINS).is_ok_and(|twins| twins.contains(&format!(" {label} "))) {
        let seed = |word: &&mut OsString| word.as_encoded_bytes().starts_with(b"metadata=");
        words.iter_mut().filter(seed).for_each(|word| *word = format!("metadata={label}").into());
    }

    // Cargo names a workspace's sources from its root, and all others in full.
    let is_source = |path: &&Path| path.extension().is_some_and(|extension| extension == "rs");
    let in_full = words.iter().map(Path::new).filter(is_source).any(Path::is_absolute);
    let mut remap = |from: OsString, to: &str| {
        words.push(OsString::from_iter(["--remap-path-prefix=".into(), from, OsString::from(to)]));
    };
    // Where several match, the last wins.
    if in_full {
        remap(folder, &format!("={label}"));
    } else if let Ok(root) = env::current_dir() {
        remap(root.into(), "=.");
    }
    if let Some(out) = env::var_os("OUT_DIR") {
        remap(out, &format!("={label}/out"));
    }
    remap(env::var_os(STD_REMAP).unwrap_or_default(), "");
}
