//! Finds the input sections that cannot go where their names would put them.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use object::{
    Architecture, Object, ObjectSection, ObjectSymbol, Relocation, RelocationFlags, RelocationKind,
    RelocationTarget, SectionKind, elf,
};

use super::image::Region;
use super::link;
use super::records::each_object;

/// The names and alignments of sections to move, by destination.
#[derive(Default)]
pub struct Placement {
    /// They need more alignment than their region would give them.
    pub aligned: BTreeMap<String, u64>,
    /// The same, and none of them is writable.
    pub aligned_constants: BTreeMap<String, u64>,
    /// They hold or are the targets of distances, and some of them are writable.
    pub data: BTreeMap<String, u64>,
}

/// What the object files say of their sections, by name.
#[derive(Default)]
struct Inputs {
    /// The usual region and the alignment of each that can move.
    sections: BTreeMap<String, (Region, u64)>,
    /// The section of each global symbol.
    homes: BTreeMap<String, String>,
    /// Each section that is at a fixed distance from something, and what that is.
    distances: BTreeSet<(String, Target)>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Target {
    Section(String),
    /// Another object file defines it.
    Symbol(String),
}

impl Inputs {
    fn read(&mut self, file: &object::File) -> Result<()> {
        for symbol in file.symbols().filter(ObjectSymbol::is_global) {
            if let Some(index) = symbol.section_index() {
                let home = file.section_by_index(index)?.name()?.to_owned();
                self.homes.entry(symbol.name()?.to_owned()).or_insert(home);
            }
        }
        for section in file.sections() {
            let (name, region) = (section.name()?, region_of(&section));
            if let Some(region) = region {
                // A static and a constant with one `link_section` give two sections of that name.
                let known = self.sections.entry(name.to_owned()).or_insert((region, 1));
                known.0 = if region == Region::Data { region } else { known.0 };
                known.1 = known.1.max(section.align());
            } else if section.kind() != SectionKind::Text {
                continue;
            }
            for (_, relocation) in section.relocations() {
                let is_tied = match region {
                    Some(_) => is_distance(file.architecture(), &relocation),
                    None => is_short_reach(file.architecture(), &relocation),
                };
                if is_tied && let RelocationTarget::Symbol(index) = relocation.target() {
                    let symbol = file.symbol_by_index(index)?;
                    let target = match symbol.section_index() {
                        Some(at) => Target::Section(file.section_by_index(at)?.name()?.to_owned()),
                        None => Target::Symbol(symbol.name()?.to_owned()),
                    };
                    self.distances.insert((name.to_owned(), target));
                }
            }
        }
        Ok(())
    }
}

/// Decides for all that is linked.
///
/// LLVM turns a `match` that gives references into a table of distances. Go's linker keeps those
/// only within a region, so sections that distances tie together must share one.
pub fn place(linked: &link::Inputs) -> Result<Placement> {
    let mut inputs = Inputs::default();
    for archive in linked.archives {
        each_object(archive, |file| inputs.read(file))?;
    }
    for object in linked.objects {
        inputs.read(&object::File::parse(&*std::fs::read(object)?)?)?;
    }
    let Inputs { mut sections, homes, distances } = inputs;
    let mut ties = BTreeMap::<String, BTreeSet<String>>::new();
    // Sections at a fixed distance from code.
    let mut anchored = BTreeSet::new();
    for (from, target) in &distances {
        let to = match target {
            Target::Section(name) => Some(name),
            Target::Symbol(name) => homes.get(name),
        };
        for (a, b) in to.into_iter().flat_map(|to| [(from, to), (to, from)]) {
            if sections.contains_key(b) {
                ties.entry(a.clone()).or_default().insert(b.clone());
            } else {
                anchored.insert(a);
            }
        }
    }

    let mut placement = Placement::default();
    while let Some((name, first)) = sections.pop_first() {
        let mut group = vec![(name, first)];
        let mut next = 0;
        while let Some((name, _)) = group.get(next) {
            let tied = ties.remove(name).unwrap_or_default();
            group.extend(tied.iter().filter_map(|name| sections.remove_entry(name)));
            next += 1;
        }
        let writable = group.iter().any(|(_, (region, _))| *region == Region::Data);
        let overaligned = group.iter().any(|(_, (_, align))| *align > Region::SURE_ALIGNMENT);
        let movable = !group.iter().any(|(name, _)| anchored.contains(name));
        let destination = match (writable, overaligned) {
            (true, true) => &mut placement.aligned,
            (true, false) if group.len() > 1 => &mut placement.data,
            (false, true) if movable => &mut placement.aligned_constants,
            _ => continue,
        };
        destination.extend(group.into_iter().map(|(name, (_, align))| (name, align)));
    }
    Ok(placement)
}

/// Whether data holds the distance to its target.
fn is_distance(architecture: Architecture, relocation: &Relocation) -> bool {
    matches!(relocation.kind(), RelocationKind::Relative | RelocationKind::PltRelative)
        || architecture == Architecture::Aarch64
            && relocation.flags() == RelocationFlags::Elf { r_type: elf::R_AARCH64_PLT32 }
}

/// Whether an instruction names its target in a way that cannot be led to another region.
fn is_short_reach(architecture: Architecture, relocation: &Relocation) -> bool {
    architecture == Architecture::Aarch64
        && matches!(
            relocation.flags(),
            RelocationFlags::Elf {
                r_type: elf::R_AARCH64_ADR_PREL_LO21 | elf::R_AARCH64_LD_PREL_LO19
            }
        )
}

/// Where constants and statics go. Code and unwind tables never move.
fn region_of<'a>(section: &impl ObjectSection<'a>) -> Option<Region> {
    match section.kind() {
        _ if section
            .name()
            .is_ok_and(|name| name == ".eh_frame" || name.starts_with(".gcc_except_table")) =>
        {
            None
        }
        SectionKind::Data | SectionKind::UninitializedData => Some(Region::Data),
        SectionKind::ReadOnlyData | SectionKind::ReadOnlyString => Some(Region::Text),
        _ => None,
    }
}
