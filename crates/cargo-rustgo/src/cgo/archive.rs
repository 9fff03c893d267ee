//! Makes a static library fit to ship.
//!
//! Every Rust library defines the same few symbols, and a program may import several. So each
//! package's symbols get a prefix of their own.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use object::read::archive::ArchiveFile;
use object::{Object, ObjectSymbol};

use crate::files;

/// Returns the archive at `path` without debug information, bitcode, or cargo's hash in its names.
pub fn slim(objcopy: &Path, path: &Path, scratch: &Path) -> Result<Vec<u8>> {
    let bitcode = [".llvmbc", ".llvmcmd", "__LLVM,__bitcode", "__LLVM,__cmdline"];
    let mut options = vec!["--strip-debug".to_owned()];
    let is_apple = crate_object(&read(path)?)?.is_apple;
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

/// Returns `archive` with `prefix` before every symbol that its Rust code defines. So has the
/// function that starts threads, which `threads.h` then defines.
pub fn rename(objcopy: &Path, archive: &[u8], prefix: &str, scratch: &Path) -> Result<Vec<u8>> {
    let CrateObject { mut symbols, underscore, is_windows, .. } = crate_object(archive)?;
    match is_windows {
        true => symbols.extend(["CreateThread", "__imp_CreateThread"].map(String::from)),
        false => symbols.push(format!("{underscore}pthread_create")),
    }
    let line = |symbol: &String| {
        format!(
            "{symbol} {underscore}{prefix}{}\n",
            symbol.strip_prefix(underscore).unwrap_or(symbol)
        )
    };
    let (input, table) = (scratch.join("input.a"), scratch.join("symbols.txt"));
    files::update(&input, archive)?;
    files::update(&table, symbols.iter().map(line).collect::<String>().as_bytes())?;
    copy(objcopy, &["--redefine-syms=symbols.txt".to_owned()], &input, scratch)
}

/// The one member into which LTO has put the crate, its dependencies and `std`.
struct CrateObject {
    name: String,
    /// The global symbols that it defines.
    symbols: Vec<String>,
    /// What the platform puts before C's names.
    underscore: &'static str,
    is_apple: bool,
    is_windows: bool,
}

fn crate_object(archive: &[u8]) -> Result<CrateObject> {
    for member in ArchiveFile::parse(archive)?.members() {
        let member = member?;
        let Ok(file) = object::File::parse(member.data(archive)?) else { continue };
        let defined = file.symbols().filter(|symbol| symbol.is_global() && !symbol.is_undefined());
        let symbols: Vec<_> = defined.filter_map(|s| s.name().ok().map(str::to_owned)).collect();
        let has_start = |underscore: &&str| symbols.contains(&format!("{underscore}rustgo_start"));
        if let Some(underscore) = ["", "_"].into_iter().find(has_start) {
            let name = String::from_utf8_lossy(member.name()).into_owned();
            let is_apple = file.format() == object::BinaryFormat::MachO;
            let is_windows = file.format() == object::BinaryFormat::Coff;
            return Ok(CrateObject { name, symbols, underscore, is_apple, is_windows });
        }
    }
    anyhow::bail!("the crate exports nothing: mark an item with #[rustgo::export]")
}

fn copy(objcopy: &Path, options: &[String], input: &Path, scratch: &Path) -> Result<Vec<u8>> {
    let mut command = crate::rust::toolchain::Toolchain::llvm_command(objcopy);
    command.args(options).arg(input).arg("output.a").current_dir(scratch);
    let answer = command.output().with_context(|| format!("cannot run {}", objcopy.display()))?;
    let message = String::from_utf8_lossy(&answer.stderr);
    ensure!(answer.status.success(), "cannot prepare {}:\n{}", input.display(), message.trim_end());
    read(&scratch.join("output.a"))
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}
