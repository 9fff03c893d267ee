//! Makes up for what LTO would have done, in a `--dev` build.
//!
//! Without it an archive has an object for each crate or part of one, and `std` as Rust ships it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use object::read::archive::ArchiveFile;
use object::read::elf::{ElfFile64, SectionHeader};
use object::{LittleEndian as LE, Object, ObjectSection, elf};

use super::Recipe;
use super::toolchain::Toolchain;
use crate::{files, llvm, terminal};

/// The objects to link before `archive`, whether or not anything refers to them. Those that are
/// not cached are written to `scratch`.
pub fn objects(
    toolchain: &Toolchain,
    recipe: &Recipe,
    archive: &Path,
    scratch: &Path,
) -> Result<Vec<PathBuf>> {
    let shipped = files::names(&toolchain.rustlib(&recipe.triple).join("lib"))?;
    let is_shipped = |member: &str| {
        let library = member.split('.').next().unwrap_or_default();
        shipped.contains(&format!("lib{library}.rlib"))
    };
    let llvm_flags: Vec<_> =
        recipe.rust_flags.iter().filter_map(|flag| flag.strip_prefix("-Cllvm-args=")).collect();

    let bytes = fs::read(archive).with_context(|| format!("cannot read {}", archive.display()))?;
    let (mut objects, mut std) = (Vec::new(), Vec::new());
    for member in ArchiveFile::parse(&*bytes)?.members() {
        let member = member?;
        let (name, data) = (String::from_utf8_lossy(member.name()), member.data(&*bytes)?);
        // LTO leaves the compiler's helpers alone too.
        if !name.ends_with(".rcgu.o") || name.starts_with("compiler_builtins-") {
            continue;
        }
        if is_shipped(&name) && !llvm_flags.is_empty() {
            std.push((name.into_owned(), data));
        } else if registers_itself(data)? {
            let path = scratch.join(format!("{}.rcgu.o", objects.len()));
            files::update(&path, data)?;
            objects.push(path);
        }
    }
    if !std.is_empty() {
        objects.push(recompiled(toolchain, &std, &llvm_flags)?);
    }
    Ok(objects)
}

/// Whether an object has a constructor or a `#[used]` static, as `inventory` and `linkme` write.
fn registers_itself(object: &[u8]) -> Result<bool> {
    Ok(ElfFile64::<LE>::parse(object)?.sections().any(|section| {
        let header = section.elf_section_header();
        header.sh_type(LE) == elf::SHT_INIT_ARRAY
            || header.sh_flags(LE).contains(elf::SHF_GNU_RETAIN)
    }))
}

/// One cached object in place of the `members` of `std`, compiled from their bitcode with
/// `llvm_flags`. As shipped they use the registers that Go reserves on arm64.
fn recompiled(
    toolchain: &Toolchain,
    members: &[(String, &[u8])],
    llvm_flags: &[&str],
) -> Result<PathBuf> {
    let names: Vec<_> = members.iter().map(|(name, _)| name).collect();
    let key = files::short_digest(format!("{} {names:?} {llvm_flags:?}", toolchain.commit));
    let home = files::cache()?.join("std");
    let object = home.join(format!("std-{key}.rcgu.o"));
    let _lock = files::lock(&home)?;
    if object.is_file() {
        return Ok(object);
    }
    terminal::step("compiling `std` again, once for this toolchain");
    let folder = home.join("bitcode");
    files::empty_folder(&folder)?;
    let linker = toolchain.llvm_tool("rust-lld", "lld")?;
    let mut command = llvm::command(&linker);
    command.args(["-flavor", "gnu", "--relocatable", "--lto-O2", "-o", "std.o"]);
    command.args(llvm_flags.iter().flat_map(|flag| ["-mllvm", flag])).current_dir(&folder);
    for (name, data) in members {
        let file = object::File::parse(*data)?;
        let bitcode = file.section_by_name(".llvmbc").with_context(|| {
            format!("this Rust's {name} has no bitcode: generate without --dev")
        })?;
        files::update(&folder.join(name), bitcode.data()?)?;
        command.arg(name);
    }
    let answer = command.output().with_context(|| format!("cannot run {}", linker.display()))?;
    ensure!(
        answer.status.success(),
        "{} cannot compile `std`:\n{}\nIts LLVM must be as new as Rust's. Generate without --dev.",
        linker.display(),
        String::from_utf8_lossy(&answer.stderr).trim_end()
    );
    files::rename(&folder.join("std.o"), &object)
        .with_context(|| format!("cannot write {}", object.display()))?;
    files::empty_folder(&folder)?;
    Ok(object)
}
