//! Keeps a package's linker tables to itself.
//!
//! Code can put entries in a section of some name, and walk all that the linker has gathered there,
//! as the `linkme` crate does. With a shared name, it would walk other packages' entries too.

use std::collections::BTreeSet;

use anyhow::Result;
use object::read::archive::ArchiveFile;
use object::{BinaryFormat, File, Object, ObjectSection, ObjectSymbol};

use super::coff::Renames;
use crate::files;

/// Sections that compilers, linkers and loaders know by name, without their dot or underscores.
const STANDARD: &str = "text data rdata const cstring bss common pdata xdata eh_frame \
    gcc_except_tab gcc_except_table CRT ctors dtors mod_init_func mod_term_func tls thread_vars \
    thread_data thread_bss idata didat edata rsrc debug gfids giats gljmp gehcont";

/// What precedes a section's name in the symbols for its two ends.
const ELF_ENDS: [&str; 2] = ["__start_", "__stop_"];
const MACH_O_ENDS: [&str; 2] = ["section$start$", "section$end$"];

/// Whether a section is one that the source code named.
pub fn is_custom(section: &str) -> bool {
    let name = section.trim_start_matches(['.', '_']);
    !STANDARD.split(' ').any(|standard| standard == name) && !name.starts_with("objc_")
}

/// Renames the tables of an ELF archive: adds their ends to `symbols`, and returns their sections.
pub fn rename_in_elf(archive: &[u8], prefix: &str, symbols: &mut Renames) -> Result<Renames> {
    let mut sections = Renames::new();
    for name in tables(archive, ELF_ENDS)? {
        symbols
            .extend(ELF_ENDS.map(|end| (format!("{end}{name}"), format!("{end}{prefix}{name}"))));
        sections.insert(name.clone(), format!("{prefix}{name}"));
    }
    Ok(sections)
}

/// Returns a Mach-O archive with its tables renamed, which `objcopy` cannot do, and adds their ends
/// to `symbols`. A name has room for 16 bytes, so it becomes a digest.
pub fn rename_in_mach_o(archive: &[u8], prefix: &str, symbols: &mut Renames) -> Result<Vec<u8>> {
    let (tables, mut output) = (tables(archive, MACH_O_ENDS)?, archive.to_vec());
    for file in objects(archive)? {
        let File::MachO64(file) = file else { continue };
        for section in file.sections() {
            let (segment, name) = (section.segment_name()?.unwrap_or_default(), section.name()?);
            let (old, digest) =
                (format!("{segment}${name}"), files::short_digest(format!("{prefix}{name}")));
            if tables.contains(&old) && is_custom(name) {
                let at = section.macho_section().sectname.as_ptr().addr() - archive.as_ptr().addr();
                output[at..][..16].copy_from_slice(digest.as_bytes());
                let ends = |end| (format!("{end}{old}"), format!("{end}{segment}${digest}"));
                symbols.extend(MACH_O_ENDS.map(ends));
            }
        }
    }
    Ok(output)
}

/// The sections that `archive` both fills and asks for an end of, by the names in those symbols.
fn tables(archive: &[u8], ends: [&str; 2]) -> Result<BTreeSet<String>> {
    let (mut filled, mut walked) = (BTreeSet::new(), BTreeSet::new());
    for file in objects(archive)? {
        for section in file.sections() {
            let Ok(name) = section.name() else { continue };
            filled.insert(match file.format() {
                BinaryFormat::MachO => {
                    format!("{}${name}", section.segment_name()?.unwrap_or_default())
                }
                _ => name.to_owned(),
            });
        }
        for symbol in file.symbols().filter(ObjectSymbol::is_undefined) {
            let name = symbol.name().unwrap_or_default();
            walked.extend(ends.iter().find_map(|end| name.strip_prefix(end)).map(str::to_owned));
        }
    }
    Ok(&filled & &walked)
}

fn objects(archive: &[u8]) -> Result<Vec<File<'_>>> {
    let mut objects = Vec::new();
    for member in ArchiveFile::parse(archive)?.members() {
        objects.extend(File::parse(member?.data(archive)?));
    }
    Ok(objects)
}
