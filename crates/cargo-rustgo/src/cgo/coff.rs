//! Changes the names in a Windows archive that `objcopy` cannot.
//!
//! MinGW gives each inline function, and each pointer to a variable, sections such as
//! `.text$symbol`. Its linker keeps one of each name, whatever the symbols inside are called.
//! It sorts sections by what follows `$`, so a prefix there also keeps a package's tables together.
//! And the section `.drectve` names symbols in text.

use std::collections::BTreeMap;
use std::mem::offset_of;

use anyhow::{Context, Result, ensure};
use object::pe::ImageSectionHeader;
use object::read::archive::ArchiveFile;
use object::read::coff::{CoffFile, CoffHeader};
use object::{File, Object, ObjectSection};

use super::tables;

/// Old names and their new ones.
pub type Renames = BTreeMap<String, String>;

/// How a package's names change.
struct Naming<'a> {
    symbols: &'a Renames,
    underscore: &'a str,
    prefix: &'a str,
}

impl Naming<'_> {
    /// The new name of a symbol, which some places give without its underscore.
    fn symbol(&self, name: &str) -> Option<&str> {
        let bare = || {
            self.symbols.get(&format!("{}{name}", self.underscore))?.strip_prefix(self.underscore)
        };
        self.symbols.get(name).map(String::as_str).or_else(bare)
    }

    fn section(&self, name: &str) -> Option<String> {
        // A cold function's is `.text$unlikely$symbol`.
        let mut splits = name.match_indices('$').map(|(at, _)| (&name[..at], &name[at + 1..]));
        let first = splits.clone().next().filter(|(group, _)| tables::is_custom(group));
        let (group, rest) =
            first.or_else(|| splits.find(|(_, rest)| self.symbol(rest).is_some()))?;
        Some(format!("{group}${}{rest}", self.prefix))
    }

    /// Rewrites options such as `-aligncomm:"symbol",5`. What is private is exported no more.
    fn directives(&self, text: &str) -> String {
        let rewrite = |word: &str| {
            let (option, value) = word.split_once(':')?;
            let (name, rest) = value.split_at(value.find(',').unwrap_or(value.len()));
            let new = self.symbol(name.trim_matches('"'))?;
            let is_export = option.trim_start_matches(['-', '/']).eq_ignore_ascii_case("export");
            Some(if is_export { String::new() } else { format!("{option}:\"{new}\"{rest}") })
        };
        let words = text.trim_end_matches('\0').split(' ');
        words
            .map(|word| rewrite(word).unwrap_or_else(|| word.to_owned()))
            .collect::<Vec<_>>()
            .join(" ")
    }
}

/// Returns `archive` fit for the new names of its `symbols`, and the sections' names that changed.
/// The archive's index is then out of date, until `objcopy` writes it again.
pub fn rename(
    archive: &[u8],
    symbols: &Renames,
    underscore: &str,
    prefix: &str,
) -> Result<(Vec<u8>, Renames)> {
    let naming = Naming { symbols, underscore, prefix };
    // A member's header ends with its size, in ten columns, and two bytes more.
    const SIZE_AND_END: usize = 12;
    let (mut output, mut copied, mut renames) = (Vec::new(), 0, Renames::new());
    for member in ArchiveFile::parse(archive)?.members() {
        let member = member?;
        let data = member.data(archive)?;
        let object = match File::parse(data) {
            Ok(File::Coff(file)) => rewrite(data, &file, &naming, &mut renames)?,
            Ok(File::CoffBig(file)) => rewrite(data, &file, &naming, &mut renames)?,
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

/// Appends each new name to the string table, which ends the file, and new directives after that.
fn rewrite<'data, Header: CoffHeader>(
    data: &'data [u8],
    file: &CoffFile<'data, &'data [u8], Header>,
    naming: &Naming,
    renames: &mut Renames,
) -> Result<Vec<u8>> {
    let header = file.coff_header();
    let strings = header.pointer_to_symbol_table() as usize
        + header.number_of_symbols() as usize * size_of::<Header::SymbolBytes>();
    let place =
        |header| std::ptr::from_ref::<ImageSectionHeader>(header).addr() - data.as_ptr().addr();
    let mut object = data.to_vec();
    for section in file.sections() {
        let name = section.name()?;
        let Some(new) = naming.section(name) else { continue };

        let offset = object.len().checked_sub(strings).filter(|&size| size >= 4);
        let offset = offset.context("an object file has no string table")?;
        ensure!(offset + new.len() < u32::MAX as usize, "an object file has too many names");
        object.extend(new.bytes().chain([0]));
        let size = (object.len() - strings) as u32;
        object[strings..][..4].copy_from_slice(&size.to_le_bytes());
        object[place(section.coff_section())..][..8].copy_from_slice(&name_at(offset as u64));
        renames.insert(name.to_owned(), new);
    }
    for section in file.sections().filter(|section| section.name() == Ok(".drectve")) {
        let Ok(old) = std::str::from_utf8(section.data()?) else { continue };
        let new = naming.directives(old);
        let fields = [new.len() as u32, u32::try_from(object.len())?].map(u32::to_le_bytes);
        // The section's size, and then where its contents are.
        let at = place(section.coff_section()) + offset_of!(ImageSectionHeader, size_of_raw_data);
        object[at..][..8].copy_from_slice(fields.as_flattened());
        object.extend(new.bytes());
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
