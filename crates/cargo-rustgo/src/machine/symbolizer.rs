//! Leaves out the part of `std` that names the frames of a backtrace.
//!
//! It reads the debugging information of the objects that `dl_iterate_phdr` lists, and in an image
//! there are none. Yet every panic can reach it, and it is half of a small image. So the calls
//! to it are erased before linking, and the linker drops all that only it uses.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use object::read::archive::ArchiveFile;
use object::read::elf::{ElfFile64, Rela, SectionHeader};
use object::{LittleEndian as LE, Object, ObjectSection, ObjectSymbol, elf};

use crate::files;

/// It gives its findings to a callback, and returns nothing. A test of the sample's size notices
/// if a release of Rust renames it.
const ENTRANCE: [&str; 2] = [
    "std::backtrace_rs::symbolize::gimli::Cache::with_global",
    "<std::backtrace_rs::symbolize::gimli::Cache>::with_global",
];

/// Bytes to write, and where in a file.
type Edit = (usize, &'static [u8]);

/// An archive or object file like `path`, which does not call the symbolizer.
pub fn without(path: &Path, scratch: &Path) -> Result<PathBuf> {
    let mut bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let mut all = Vec::new();
    match ArchiveFile::parse(&*bytes) {
        Ok(archive) => {
            for member in archive.members() {
                let member = member?;
                let start = member.file_range().0 as usize;
                let own = edits(member.data(&*bytes)?)?;
                all.extend(own.into_iter().map(|(at, new)| (start + at, new)));
            }
        }
        Err(_) => all = edits(&bytes)?,
    }
    if all.is_empty() {
        return Ok(path.to_owned());
    }
    for (at, new) in all {
        bytes[at..][..new.len()].copy_from_slice(new);
    }
    let copy = scratch.join("trimmed").join(path.file_name().unwrap_or_default());
    files::update(&copy, &bytes).map(|_| copy)
}

/// Whether a symbol is the function itself. One of its closures may return a value.
fn is_entrance(symbol: &str) -> bool {
    symbol.contains("5Cache11with_global")
        && names_entrance(&format!("{:#}", rustc_demangle::demangle(symbol)))
}

fn names_entrance(name: &str) -> bool {
    let mut rests = ENTRANCE.iter().filter_map(|start| name.strip_prefix(start));
    rests.any(|rest| rest.is_empty() || rest.starts_with("::<") && rest.ends_with('>'))
}

/// What erases each direct call in one object file, and its relocation.
fn edits(bytes: &[u8]) -> Result<Vec<Edit>> {
    let Ok(file) = ElfFile64::<LE>::parse(bytes) else { return Ok(Vec::new()) };
    let entrances = file.symbols().filter(|symbol| {
        symbol.kind() == object::SymbolKind::Text && symbol.name().is_ok_and(is_entrance)
    });
    // A call names the function, or else its section, which it must therefore have to itself.
    let homes: Vec<_> = entrances
        .filter_map(|symbol| {
            let section = file.section_by_index(symbol.section_index()?).ok()?;
            (symbol.address() == 0 && symbol.size() == section.size()).then(|| section.index())
        })
        .collect();
    if homes.is_empty() {
        return Ok(Vec::new());
    }
    let in_home = file
        .symbols()
        .filter(|s| s.address() == 0 && s.section_index().is_some_and(|at| homes.contains(&at)));
    let names: Vec<_> = in_home.map(|symbol| symbol.index().0).collect();

    let mut edits: Vec<Edit> = Vec::new();
    for table in file.elf_section_table().iter() {
        let Some((relocations, _)) = table.rela(LE, bytes)? else { continue };
        let caller = file.section_by_index(table.info_link(LE))?;
        let is_code = caller.elf_section_header().sh_flags(LE).contains(elf::SHF_EXECINSTR);
        let Some((start, _)) = caller.file_range().filter(|_| is_code) else { continue };
        for (index, relocation) in relocations.iter().enumerate() {
            if !names.contains(&(relocation.r_sym(LE, false) as usize)) {
                continue;
            }
            let at = (start + relocation.r_offset(LE)) as usize;
            let is_amd64 = file.architecture() == object::Architecture::X86_64;
            edits.push(match (is_amd64, relocation.r_type(LE, false), relocation.r_addend(LE)) {
                // A call becomes a no-op, and a tail call a return.
                (true, elf::R_X86_64_PLT32, -4) if bytes[at - 1] == 0xe8 => {
                    (at - 1, b"\x0f\x1f\x44\0\0")
                }
                (true, elf::R_X86_64_PLT32, -4) if bytes[at - 1] == 0xe9 => {
                    (at - 1, b"\xc3\xcc\xcc\xcc\xcc")
                }
                (false, elf::R_AARCH64_CALL26, 0) => (at, b"\x1f\x20\x03\xd5"),
                (false, elf::R_AARCH64_JUMP26, 0) => (at, b"\xc0\x03\x5f\xd6"),
                _ => continue,
            });
            // No type, no symbol and no addend follow the offset.
            let entry = table.sh_offset(LE) as usize + index * size_of_val(relocation);
            edits.push((entry + 8, &[0; 16]));
        }
    }
    Ok(edits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_closure_is_not_the_entrance() {
        for (rest, expected) in [
            ("", true),
            ("::<resolve::{closure#0}>", true),
            ("::{{closure}}", false),
            ("::<resolve::{closure#0}>::{closure#0}", false),
            ("_lock", false),
        ] {
            for start in ENTRANCE {
                assert_eq!(names_entrance(&format!("{start}{rest}")), expected, "{start}{rest}");
            }
        }
    }
}
