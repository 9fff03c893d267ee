//! Reads the export records that the macro left in a static library.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use object::read::archive::ArchiveFile;
use object::{Object, ObjectSection, ObjectSymbol};

/// The section that holds them. Mach-O has its own kind of name.
const SECTIONS: [&str; 2] = [".rustgo.exports", "__rustgo"];

/// Returns the contents of every section of records in `archive`.
pub fn records(archive: &Path) -> Result<Vec<u8>> {
    let mut records = Vec::new();
    each_object(archive, |file| {
        for section in file.sections() {
            if SECTIONS.contains(&section.name()?) {
                records.extend_from_slice(section.data()?);
            }
        }
        Ok(())
    })?;
    Ok(records)
}

/// Whether a Rust library has records. Its code is LLVM's bitcode, which spells section names out.
pub fn has_records(rlib: &[u8]) -> bool {
    let names = [SECTIONS[0].to_owned(), format!("__DATA,{}", SECTIONS[1])];
    names.iter().any(|name| memchr::memmem::find(rlib, name.as_bytes()).is_some())
}

/// The crates whose records are in `archive`.
pub fn exporters(archive: &Path) -> Result<BTreeSet<String>> {
    let mut crates = BTreeSet::new();
    each_object(archive, |file| {
        for symbol in file.symbols() {
            let Some(index) = symbol.section_index() else { continue };
            if SECTIONS.contains(&file.section_by_index(index)?.name()?) {
                let name = format!("{:#}", rustc_demangle::demangle(symbol.name()?));
                crates.extend(super::source_map::crate_of(&name).map(str::to_owned));
            }
        }
        Ok(())
    })?;
    Ok(crates)
}

/// Calls `visit` with each object file in `archive`.
pub(super) fn each_object(
    archive: &Path,
    mut visit: impl FnMut(&object::File) -> Result<()>,
) -> Result<()> {
    let cannot = || format!("cannot read {}", archive.display());
    let bytes = std::fs::read(archive).with_context(cannot)?;
    for member in ArchiveFile::parse(&*bytes).with_context(cannot)?.members() {
        let data = member?.data(&*bytes)?;
        if let Ok(file) = object::File::parse(data) {
            visit(&file)?;
        }
    }
    Ok(())
}
