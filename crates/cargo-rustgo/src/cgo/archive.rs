//! Makes a static library fit to ship.
//!
//! Every Rust library defines the same few symbols, two may bundle the same C library, and a program
//! may import several. So each package's symbols get a prefix of their own.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use object::BinaryFormat;
use object::read::archive::ArchiveFile;

use super::coff::{self, Renames};
use super::symbols::{Symbols, crate_object};
use super::tables;
use crate::{files, llvm};

/// Returns the archive at `path` without debug information, bitcode, or cargo's hash in its names.
pub fn slim(objcopy: &Path, path: &Path, scratch: &Path) -> Result<Vec<u8>> {
    let bitcode = [".llvmbc", ".llvmcmd", "__LLVM,__bitcode", "__LLVM,__cmdline"];
    let mut options = vec!["--strip-debug".to_owned()];
    let is_apple = crate_object(&read(path)?)?.format == BinaryFormat::MachO;
    let own_format = bitcode.iter().filter(|name| name.contains(',') == is_apple);
    options.extend(own_format.map(|name| format!("--remove-section={name}")));
    let mut bytes = copy(objcopy, &options, path, scratch)?;

    // The member is `name-<hash>.…`, and the hash depends on the host and on local paths.
    let member = crate_object(&bytes)?.name;
    let stem = member.split('.').next().unwrap_or_default();
    if let Some((name, hash)) = stem.rsplit_once('-') {
        let blank = format!("{name}-{}", "0".repeat(hash.len()));
        let found: Vec<_> = memchr::memmem::find_iter(&bytes, stem).collect();
        found.iter().for_each(|&at| bytes[at..][..stem.len()].copy_from_slice(blank.as_bytes()));
    }
    Ok(bytes)
}

/// The names of the members that rustc adds to every archive, from the target's `libraries`.
pub fn builtins(libraries: &Path) -> Result<BTreeSet<String>> {
    let mut names = BTreeSet::new();
    for file in files::names(libraries)? {
        if file.starts_with("libcompiler_builtins-") && file.ends_with(".rlib") {
            let bytes = read(&libraries.join(file))?;
            for member in ArchiveFile::parse(&*bytes)?.members() {
                names.insert(String::from_utf8_lossy(member?.name()).into_owned());
            }
        }
    }
    ensure!(!names.is_empty(), "{} has no compiler_builtins: reinstall Rust", libraries.display());
    Ok(names)
}

/// Returns `archive` with `prefix` before each of its own `symbols` and tables. So has the function
/// that starts threads, which `threads.h` then defines.
pub fn rename(
    objcopy: &Path,
    archive: &[u8],
    symbols: &Symbols,
    prefix: &str,
    scratch: &Path,
) -> Result<Vec<u8>> {
    let (underscore, is_windows) =
        (symbols.object.underscore, symbols.object.format == BinaryFormat::Coff);
    let threads = match is_windows {
        true => vec!["CreateThread".to_owned(), "__imp_CreateThread".to_owned()],
        false => vec![format!("{underscore}pthread_create")],
    };
    let prefixed = |symbol: &String| match symbol.strip_prefix(underscore) {
        Some(name) => (symbol.clone(), format!("{underscore}{prefix}{name}")),
        None => (symbol.clone(), format!("{prefix}{symbol}")),
    };
    let mut renames: Renames =
        symbols.rust.iter().chain(&symbols.bundled).chain(&threads).map(prefixed).collect();

    let mut options = vec!["--redefine-syms=symbols.txt".to_owned()];
    let archive = match symbols.object.format {
        BinaryFormat::Coff => {
            let (archive, sections) = coff::rename(archive, &renames, underscore, prefix)?;
            // Each section has a symbol of its name.
            renames.extend(sections);
            // A header may say `dllimport` of what is bundled, which linkers forgive.
            for (old, new) in symbols.bundled.iter().map(prefixed) {
                renames.entry(format!("__imp_{old}")).or_insert(format!("__imp_{new}"));
            }
            archive
        }
        BinaryFormat::MachO => tables::rename_in_mach_o(archive, prefix, &mut renames)?,
        _ => {
            let sections = tables::rename_in_elf(archive, prefix, &mut renames)?;
            options
                .extend(sections.iter().map(|(old, new)| format!("--rename-section={old}={new}")));
            archive.to_vec()
        }
    };
    let input = scratch.join("input.a");
    files::update(&input, &archive)?;
    let lines: String = renames.iter().map(|(old, new)| format!("{old} {new}\n")).collect();
    files::update(&scratch.join("symbols.txt"), lines.as_bytes())?;
    copy(objcopy, &options, &input, scratch)
}

fn copy(objcopy: &Path, options: &[String], input: &Path, scratch: &Path) -> Result<Vec<u8>> {
    let mut command = llvm::command(objcopy);
    command.args(options).arg(input).arg("output.a").current_dir(scratch);
    let answer = command.output().with_context(|| format!("cannot run {}", objcopy.display()))?;
    let message = String::from_utf8_lossy(&answer.stderr);
    ensure!(answer.status.success(), "cannot prepare {}:\n{}", input.display(), message.trim_end());
    read(&scratch.join("output.a"))
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}
