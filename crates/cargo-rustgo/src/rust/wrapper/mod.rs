//! The generator as cargo's `RUSTC_WRAPPER`, which makes a crate's code the same everywhere.
//!
//! Cargo seeds symbol names with the host, the registry and the absolute paths of dependencies,
//! and the seed changes the code's layout. Paths also reach panic messages and line tables.
//! `RUSTFLAGS` can replace neither crate by crate.

mod argfile;
pub mod cc;
mod shared_library;

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};

use self::argfile::Argfile;
use super::support;
use super::toolchain::Toolchain;
use crate::files;

/// Holds the folder of `std`'s sources, and so marks the process as the wrapper.
const STD_FOLDER: &str = "RUSTGO_WRAPPER_STD";
/// The name that `std` itself has for that folder.
const STD_NAME: &str = "RUSTGO_WRAPPER_STD_NAME";
/// Lists, each between spaces, the `name-version`s that more than one package has.
const TWINS: &str = "RUSTGO_WRAPPER_TWINS";
/// The user's own wrapper, such as sccache.
const INNER: &str = "RUSTGO_WRAPPER_INNER";

/// Has `cargo` run the compiler through this program.
pub fn attach(cargo: &mut Command, toolchain: &Toolchain, twins: &[String]) -> Result<()> {
    // With the rust-src component installed, rustc swaps in its local path.
    cargo.env(STD_FOLDER, toolchain.rustlib("src").join("rust"));
    cargo.env(STD_NAME, format!("/rustc/{}", toolchain.commit));
    cargo.env(TWINS, format!(" {} ", twins.join(" ")));
    run_through(cargo, env::var_os("RUSTC_WRAPPER").as_deref().map(Path::new));
    cargo.env("RUSTC_WRAPPER", env::current_exe().context("cannot find the generator's own path")?);
    Ok(())
}

/// Has this program in turn run the compiler through the user's own wrapper.
pub fn run_through(cargo: &mut Command, wrapper: Option<&Path>) {
    cargo.env(INNER, wrapper.unwrap_or("".as_ref()));
}

/// Whether cargo started this process in place of rustc, or a build script in place of `cc`.
pub fn is_requested() -> bool {
    env::var_os(STD_FOLDER).is_some()
}

/// Runs the compiler that cargo or a build script asked for.
pub fn run() -> Result<ExitCode> {
    if let Some(name) = cc::requested() {
        return cc::run(name);
    }
    let inner = env::var_os(INNER).filter(|inner| !inner.is_empty());
    let mut words = argfile::expand(inner.into_iter().chain(env::args_os().skip(1)))?;
    // Build scripts and macros get no --target, and do not reach the image.
    if words.iter().any(|word| word == "--target") {
        make_portable(&mut words);
        keep_increments(&mut words);
        shared_library::leave_out(&mut words)?;
    }
    // To the user these are dependencies, whose lints cargo would silence if they were not local.
    if env::var_os("CARGO_MANIFEST_DIR").is_some_and(|folder| support::is_ours(Path::new(&folder)))
        && !words.iter().any(|word| word.as_encoded_bytes().starts_with(b"--cap-lints"))
    {
        words.push("--cap-lints=allow".into());
    }
    let _argfile = Argfile::shorten(&mut words)?;
    let (program, arguments) = words.split_first().context("cargo named no compiler")?;
    finish(Command::new(program).args(arguments))
}

/// Runs a compiler, and gives the status to exit with.
fn finish(compiler: &mut Command) -> Result<ExitCode> {
    let status = compiler.status();
    let program = compiler.get_program().display();
    let status = status.with_context(|| format!("cannot run {program}"))?;
    let code = status.code().with_context(|| format!("{program} was stopped by {status}"))?;
    Ok(ExitCode::from(u8::try_from(code).unwrap_or(1)))
}

/// Has an incremental build work in small pieces, and keep them where `cargo clean` does not look.
/// That runs after each edit, since cargo goes by dates. rustc goes by contents.
fn keep_increments(words: &mut Vec<OsString>) {
    let is_folder = |word: &&mut OsString| word.as_encoded_bytes().starts_with(b"incremental=");
    if let Some(folder) = words.iter_mut().find(is_folder) {
        folder.push("-kept");
        words.push("-Ccodegen-units=256".into());
    }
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
    let mut folders: Vec<(PathBuf, String)> = Vec::new();
    if in_full {
        folders.push((folder.into(), label.clone()));
    } else if let Ok(root) = env::current_dir() {
        let inside = files::relative(folder.as_ref(), &root);
        if cfg!(windows) {
            remap_files(inside.as_ref(), &inside, words);
        }
        words.push(remap(&root, "."));
    }
    folders.extend(env::var_os("OUT_DIR").map(|out| (out.into(), format!("{label}/out"))));
    folders.extend(env::var_os(STD_FOLDER).map(PathBuf::from).zip(env::var(STD_NAME).ok()));
    // Where several match, the last wins.
    for (folder, name) in folders {
        words.push(remap(&folder, &name));
        if cfg!(windows) {
            remap_files(&folder, &name, words);
        }
    }
}

fn remap(from: &Path, to: &str) -> OsString {
    OsString::from_iter([
        "--remap-path-prefix=".as_ref(),
        from.as_os_str(),
        "=".as_ref(),
        to.as_ref(),
    ])
}

/// Names each source under `folder` in full, as rustc on Windows would join the rest with backslashes.
fn remap_files(folder: &Path, name: &str, words: &mut Vec<OsString>) {
    for child in files::names(folder).unwrap_or_default() {
        let (path, name) = match name {
            "." => (PathBuf::from(&child), child.clone()),
            _ => (folder.join(&child), format!("{name}/{child}")),
        };
        // rustc takes the last `=` for the separator.
        if child.starts_with('.') || child.contains('=') || path.is_symlink() {
            continue;
        }
        if child.ends_with(".rs") {
            words.push(remap(&path, &name));
        } else if path.is_dir() && !path.join("CACHEDIR.TAG").exists() && name != "target" {
            remap_files(&path, &name, words);
        }
    }
}
