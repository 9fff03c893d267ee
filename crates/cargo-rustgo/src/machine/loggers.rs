//! Finds out whether a crate installs a logger of its own.
//!
//! `log` and `tracing` each take one logger, once. So rustgo must leave that to a crate that has
//! code to do it, whenever that may run. rustgo's own calls go through pointers in data. Any other
//! is a reference from code that an export reaches, or has been inlined there.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use gimli::{AttributeValue, EndianSlice, LittleEndian};
use object::{File, Object, ObjectSection, ObjectSymbol, RelocationTarget, SectionKind};

use super::records::each_object;

/// The functions that install one crate's logger.
struct Installer {
    /// Stands for that crate in the `rustgo` crate's `logs`.
    bit: u8,
    /// How their symbols end.
    symbols: &'static [&'static str],
    /// A function that each inlined call has inside it, and how many copies rustgo's own call brings.
    inlined: (&'static str, usize),
}

const INSTALLERS: [Installer; 2] = [
    Installer {
        bit: 1,
        symbols: &["3log10set_logger", "3log16set_boxed_logger"],
        inlined: ("set_logger_inner", 1),
    },
    Installer {
        bit: 2,
        symbols: &["12tracing_core10dispatcher18set_global_default"],
        inlined: ("set_global_default", 0),
    },
];

/// Returns a bit for each logger that the code in `archive` can install.
pub fn own_loggers(archive: &Path) -> Result<u8> {
    let (mut graph, mut found) = (Graph::default(), 0);
    each_object(archive, |file| {
        graph.add(file)?;
        // Only LTO inlines across crates, and it leaves one object, without dead code.
        if is_merged(file) {
            found |= inlined(file)?;
        }
        Ok(())
    })?;
    Ok(found | graph.called())
}

/// The bit of the installer that a symbol, or a section with only that, is named after.
fn bit_of(name: &str) -> u8 {
    let is_it = |it: &&Installer| {
        name.split('.').any(|part| it.symbols.iter().any(|symbol| part.ends_with(symbol)))
    };
    INSTALLERS.iter().find(is_it).map_or(0, |it| it.bit)
}

/// A section, by the numbers of its object and of itself, or a symbol that objects share.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Section(usize, usize),
    Symbol(String),
}

/// What refers to what.
#[derive(Default)]
struct Graph {
    objects: usize,
    roots: Vec<Place>,
    edges: BTreeMap<Place, Vec<Place>>,
    /// The installers that each section of code refers to.
    calls: BTreeMap<Place, u8>,
}

impl Graph {
    fn add(&mut self, file: &File) -> Result<()> {
        self.objects += 1;
        let object = self.objects;
        let place = |index: object::SectionIndex| Place::Section(object, index.0);
        for symbol in file.symbols().filter(|symbol| symbol.is_global()) {
            let (Some(index), name) = (symbol.section_index(), symbol.name()?) else { continue };
            self.edges.entry(Place::Symbol(name.into())).or_default().push(place(index));
            if name.trim_start_matches('_').starts_with("rustgo_") {
                self.roots.push(place(index));
            }
        }
        for section in file.sections().filter(|it| !it.name().is_ok_and(is_debug)) {
            let (from, name) = (place(section.index()), section.name()?);
            if name.starts_with(".init_array") {
                self.roots.push(from.clone());
            }
            let mut targets = BTreeSet::new();
            for (_, relocation) in section.relocations() {
                let RelocationTarget::Symbol(index) = relocation.target() else { continue };
                let symbol = file.symbol_by_index(index)?;
                let mut bit = bit_of(symbol.name()?);
                targets.insert(match symbol.section_index() {
                    Some(index) => {
                        bit |= bit_of(file.section_by_index(index)?.name()?);
                        place(index)
                    }
                    None => Place::Symbol(symbol.name()?.into()),
                });
                // An installer refers to tables of its own.
                if bit != 0 && section.kind() == SectionKind::Text && bit_of(name) == 0 {
                    *self.calls.entry(from.clone()).or_default() |= bit;
                }
            }
            self.edges.entry(from).or_default().extend(targets);
        }
        Ok(())
    }

    /// The installers that reachable code refers to.
    fn called(mut self) -> u8 {
        let mut found = 0;
        while let Some(place) = self.roots.pop() {
            found |= self.calls.get(&place).unwrap_or(&0);
            self.roots.extend(self.edges.remove(&place).unwrap_or_default());
        }
        found
    }
}

fn is_debug(section: &str) -> bool {
    section.starts_with(".debug_") || section.starts_with("__debug_")
}

/// Whether `file` has both rustgo's entry for logs and an installer.
fn is_merged(file: &File) -> bool {
    let names = || file.symbols().filter(|it| it.is_definition()).filter_map(|it| it.name().ok());
    names().any(|name| name.ends_with("rustgo_log_levels")) && names().any(|name| bit_of(name) != 0)
}

/// The installers of which `file` has inlined more copies than rustgo's own.
fn inlined(file: &File) -> Result<u8> {
    let sections = gimli::DwarfSections::load(|id| relocated(file, id.name()))?;
    let dwarf = sections.borrow(|data| EndianSlice::new(data, LittleEndian));
    let (mut originals, mut copies) = (Vec::new(), BTreeMap::<_, usize>::new());
    let mut headers = dwarf.units();
    while let Some(header) = headers.next()? {
        let unit = dwarf.unit(header)?;
        let mut entries = unit.entries();
        while let Some(entry) = entries.next_dfs()? {
            if entry.tag() == gimli::DW_TAG_inlined_subroutine {
                let origin = match entry.attr_value(gimli::DW_AT_abstract_origin) {
                    Some(AttributeValue::UnitRef(at)) => at.to_debug_info_offset(&unit.header),
                    Some(AttributeValue::DebugInfoRef(at)) => Some(at),
                    _ => None,
                };
                *copies.entry(origin).or_default() += 1;
            } else if let Some(name) = entry.attr_value(gimli::DW_AT_name) {
                let name = dwarf.attr_string(&unit, name)?.to_string_lossy();
                let name = name.split('<').next();
                let installer = INSTALLERS.iter().find(|it| Some(it.inlined.0) == name);
                let at = entry.offset().to_debug_info_offset(&unit.header);
                originals.extend(installer.map(|it| (it.bit, at)));
            }
        }
    }
    let is_copied = |it: &&Installer| {
        let own = originals.iter().filter(|(bit, _)| *bit == it.bit);
        own.filter_map(|(_, at)| copies.get(at)).sum::<usize>() > it.inlined.1
    };
    Ok(INSTALLERS.iter().filter(is_copied).map(|it| it.bit).sum())
}

/// A section of debugging information, with the offsets that ELF keeps in its relocations.
fn relocated<'a>(file: &File<'a>, name: &str) -> Result<Cow<'a, [u8]>> {
    let Some(section) = file.section_by_name(name) else { return Ok(Cow::default()) };
    let mut data = Cow::from(section.data()?);
    for (at, relocation) in section.relocations() {
        if relocation.size() == 32 && !relocation.has_implicit_addend() {
            let offset = (relocation.addend() as u32).to_le_bytes();
            data.to_mut()[at as usize..][..4].copy_from_slice(&offset);
        }
    }
    Ok(data)
}
