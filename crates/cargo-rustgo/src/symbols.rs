//! The global names in object files and archives.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use object::read::archive::ArchiveFile;
use object::{Object, ObjectSection, ObjectSymbol};

/// What some object files define and need.
#[derive(Default)]
pub struct Symbols {
    /// Every name that they define.
    pub defined: BTreeSet<String>,
    /// Those of them that are not weak.
    pub strong: BTreeSet<String>,
    /// The names that one of them cannot do without.
    pub undefined: BTreeSet<String>,
}

impl Symbols {
    /// Reads one object file.
    pub fn of_object(path: &Path) -> Result<Self> {
        let mut symbols = Symbols::default();
        let read = fs::read(path).map_err(Into::into).and_then(|bytes| symbols.add(&bytes));
        read.with_context(|| format!("cannot read {}", path.display())).map(|()| symbols)
    }

    /// Reads the object files in an archive whose names are `chosen`.
    pub fn of_archive(path: &Path, chosen: impl Fn(&[u8]) -> bool) -> Result<Self> {
        let read = || -> Result<Self> {
            let (bytes, mut symbols) = (fs::read(path)?, Symbols::default());
            for member in ArchiveFile::parse(&*bytes)?.members() {
                let (name, data) = member.and_then(|m| Ok((m.name(), m.data(&*bytes)?)))?;
                if chosen(name) && data.starts_with(&object::elf::ELFMAG) {
                    symbols.add(data)?;
                }
            }
            Ok(symbols)
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    fn add(&mut self, object: &[u8]) -> Result<()> {
        for symbol in object::File::parse(object)?.symbols().filter(ObjectSymbol::is_global) {
            let name = symbol.name()?.to_owned();
            match (symbol.is_undefined(), symbol.is_weak()) {
                (true, true) => false,
                (true, false) => self.undefined.insert(name),
                (false, true) => self.defined.insert(name),
                (false, false) => self.strong.insert(name.clone()) | self.defined.insert(name),
            };
        }
        Ok(())
    }
}

/// The compilers that an ELF object names as its makers. Assemblers name none.
pub fn compilers(object: &[u8]) -> Vec<String> {
    let file = object::File::parse(object).ok();
    let comment = file.and_then(|file| file.section_by_name(".comment")?.data().ok());
    let text = String::from_utf8_lossy(comment.unwrap_or_default());
    let names = text.split('\0').map(|name| name.split_whitespace().collect::<Vec<_>>().join(" "));
    names.filter(|name| !name.is_empty()).collect()
}
