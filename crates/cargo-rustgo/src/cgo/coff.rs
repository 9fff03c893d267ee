//! Renames sections in a Windows archive, which `objcopy` cannot.
//!
//! MinGW gives each inline function, and each pointer to a variable, sections such as
//! `.text$symbol`. Its linker keeps one of each name, whatever the symbols inside are called.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use object::read::archive::ArchiveFile;
use object::read::coff::{CoffFile, CoffHeader};
use object::{File, Object, ObjectSection};

/// Old names and their new ones.
pub type Renames = BTreeMap<String, String>;

/// Returns `archive` with `rename` applied to what follows `$` in each section's name, and the names
/// that changed. The archive's index is then out of date, until `objcopy` writes it again.
pub fn rename_sections(
    archive: &[u8],
    rename: impl Fn(&str) -> Option<String>,
) -> Result<(Vec<u8>, Renames)> {
    // A member's header ends with its size, in ten columns, and two bytes more.
    const SIZE_AND_END: usize = 12;
    let (mut output, mut copied, mut renames) = (Vec::new(), 0, Renames::new());
    for member in ArchiveFile::parse(archive)?.members() {
        let member = member?;
        let data = member.data(archive)?;
        let object = match File::parse(data) {
            Ok(File::Coff(file)) => rewrite(data, &file, &rename, &mut renames)?,
            Ok(File::CoffBig(file)) => rewrite(data, &file, &rename, &mut renames)?,
            _ => continue,
        };
        let start = usize::try_from(member.file_range().0)?;
        output.extend(&archive[copied..start - SIZE_AND_END]);
        output.extend(format!("{:<10}`\n", object.len()).bytes());
        output.extend(object);
        output.resize(output.len().next_multiple_of(2), b'\n');
        copied = (start + data.len()).next_multiple_of(2).min(archive.len());
    }
    output.extend(&archive[copied..]);
    Ok((output, renames))
}

/// Appends each new name to the string table, which ends the file.
fn rewrite<'data, Header: CoffHeader>(
    data: &'data [u8],
    file: &CoffFile<'data, &'data [u8], Header>,
    rename: &impl Fn(&str) -> Option<String>,
    renames: &mut Renames,
) -> Result<Vec<u8>> {
    let header = file.coff_header();
    let strings = header.pointer_to_symbol_table() as usize
        + header.number_of_symbols() as usize * size_of::<Header::SymbolBytes>();
    let mut object = data.to_vec();
    for section in file.sections() {
        let name = section.name()?;
        let Some((kind, symbol)) = name.split_once('$') else { continue };
        let Some(symbol) = rename(symbol) else { continue };
        let new = format!("{kind}${symbol}");

        let offset = object.len().checked_sub(strings).filter(|&size| size >= 4);
        let offset = offset.context("an object file has no string table")?;
        ensure!(offset + new.len() < u32::MAX as usize, "an object file has too many names");
        object.extend(new.bytes().chain([0]));
        let size = (object.len() - strings) as u32;
        object[strings..][..4].copy_from_slice(&size.to_le_bytes());
        let at = std::ptr::from_ref(section.coff_section()).addr() - data.as_ptr().addr();
        object[at..][..8].copy_from_slice(&name_at(offset as u64));
        renames.insert(name.to_owned(), new);
    }
    Ok(object)
}

/// The name field that points into the string table.
fn name_at(offset: u64) -> [u8; 8] {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array::from_fn(
        |i| if i < 2 { b'/' } else { DIGITS[(offset >> (6 * (7 - i))) as usize % 64] },
    )
}
