//! Finds which crates a place in an image belongs to, or is there for.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use anyhow::{Error, Result};
use object::{Object, ObjectSection, ObjectSymbol, RelocationTarget, SymbolKind};

use super::image::Region;
use super::link::{InputSection, Linked};
use super::source_map::SourceMap;
use crate::rust::origins::{self, Origin, Origins};

/// The files of `std` that print panics and backtraces. Nearly every function leads there, so what
/// they need is put down to `std` and not to the callers.
const PANIC_FILES: [&str; 4] =
    ["/std/src/panicking.rs", "/std/src/sys/backtrace.rs", "/backtrace/src/", "/std/src/alloc.rs"];

/// Who is behind a place in the image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner<'a> {
    /// A package.
    Crate(&'a Origin),
    /// `std`, for its panics and backtraces.
    Panics,
}

/// A refusal of the code at an address. [`Owners::blame`] adds whose that is.
#[derive(Debug)]
pub struct Refusal(pub u64, pub String);

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.1)
    }
}

/// A place that refers to a symbol by its name.
pub struct Use<'a> {
    /// The place.
    pub place: u64,
    /// The name.
    pub name: &'a str,
    /// The symbol's address, unless nothing defines it.
    pub target: Option<u64>,
}

/// The references of one linked image.
pub struct Owners<'a> {
    sections: &'a [InputSection],
    sources: &'a SourceMap<'a>,
    origins: &'a Origins,
    /// The places that refer to each input section, by its start.
    referrers: HashMap<u64, Vec<u64>>,
    /// Every use of a name, but for those of weak names that are absent.
    pub uses: Vec<Use<'a>>,
}

impl<'a> Owners<'a> {
    /// Reads the relocations of `linked`.
    pub fn read(
        linked: &'a Linked,
        sources: &'a SourceMap<'a>,
        origins: &'a Origins,
    ) -> Result<Self> {
        let (sections, referrers, uses) = (&linked.sections[..], HashMap::new(), Vec::new());
        let mut owners = Owners { sections, sources, origins, referrers, uses };
        let file = object::File::parse(&*linked.elf)?;
        for section in file.sections().filter(|section| Region::of(section.address()).is_some()) {
            // Unwind tables refer to every function, and call none.
            let is_table = matches!(section.name()?, ".eh_frame" | ".gcc_except_table");
            for (place, relocation) in section.relocations() {
                let RelocationTarget::Symbol(index) = relocation.target() else { continue };
                let symbol = file.symbol_by_index(index)?;
                let (name, mut target) = (symbol.name()?, symbol.address());
                if symbol.kind() == SymbolKind::Section {
                    // On amd64 a distance in code is counted from the end of its four bytes.
                    let is_amd64 = file.architecture() == object::Architecture::X86_64;
                    let bias = if is_amd64 && section.name()? == ".text" { 4 } else { 0 };
                    target = target.wrapping_add_signed(relocation.addend() + bias);
                } else if !(name.is_empty() || symbol.is_undefined() && symbol.is_weak()) {
                    let target = (!symbol.is_undefined()).then_some(target);
                    owners.uses.push(Use { place, name, target });
                }
                if let Some(to) = owners.section_at(target).filter(|_| !is_table) {
                    owners.referrers.entry(to.range.start).or_default().push(place);
                }
            }
        }
        Ok(owners)
    }

    /// The input section that holds `address`.
    pub fn section_at(&self, address: u64) -> Option<&'a InputSection> {
        let after = self.sections.partition_point(|section| section.range.start <= address);
        self.sections[..after].last().filter(|section| section.range.contains(&address))
    }

    /// Those whose code is at these places. `std` and the C library act for their callers, so
    /// for a place in them it is the nearest crates that can lead there.
    pub fn behind(&self, places: impl IntoIterator<Item = u64>) -> BTreeSet<Owner<'a>> {
        let (mut owners, mut seen) = (BTreeSet::new(), BTreeSet::new());
        let mut pending = Vec::from_iter(places);
        while let Some(place) = pending.pop() {
            let Some(section) = self.section_at(place) else { continue };
            if self.is_dormant(place) {
                continue;
            }
            if let Some(owner) = self.at(place, section) {
                owners.insert(owner);
            } else if !section.is_os_layer && seen.insert(section.range.start) {
                pending.extend(self.referrers.get(&section.range.start).into_iter().flatten());
            }
        }
        owners
    }

    fn at(&self, place: u64, section: &InputSection) -> Option<Owner<'a>> {
        let of_file = |file: &str| match self.origins.of_source(file) {
            Some(origin) => Some(Owner::Crate(origin)),
            None => PANIC_FILES.iter().any(|name| file.contains(name)).then_some(Owner::Panics),
        };
        let native = self.origins.of_object(&section.object).map(Owner::Crate);
        native.or_else(|| self.sources.files_at(place).into_iter().find_map(of_file))
    }

    /// Whether `place` is in `std`'s handling of stack overflows, which only a Rust `main` turns on.
    /// LTO sees that, and leaves it out.
    fn is_dormant(&self, place: u64) -> bool {
        let is_it = |file: &str| file.ends_with("/std/src/sys/pal/unix/stack_overflow.rs");
        self.sources.files_at(place).into_iter().any(is_it)
    }

    /// Who supplies the code at `address`, which has no Rust source.
    pub fn maker(&self, address: u64) -> &'a str {
        let section = self.section_at(address);
        let object = section.map_or("", |section| &section.object);
        match self.origins.of_object(object) {
            Some(origin) => &origin.name,
            None if section.is_some_and(|section| section.is_os_layer) => "rustgo_os",
            None if object.ends_with(".rcgu.o") => "(assembly)",
            None => "(C library)",
        }
    }

    /// Names the first crate behind these places, for a message.
    pub fn describe(&self, places: impl IntoIterator<Item = u64>) -> Option<String> {
        match self.behind(places).first()? {
            Owner::Crate(origin) => Some(origins::describe(&origin.name, &origin.chain)),
            Owner::Panics => None,
        }
    }

    /// The source line of `place`, or else its section, which for C has the function's name.
    pub fn locate(&self, place: u64) -> String {
        let source = self.sources.source_at(place, "");
        match self.section_at(place) {
            Some(section) if source.file.is_empty() => section.name.replace(".text.", ""),
            _ => format!("{}:{}", source.file, source.line),
        }
    }

    /// Adds to a [`Refusal`] whose code it is about.
    pub fn blame(&self, error: Error) -> Error {
        match error.downcast_ref::<Refusal>().and_then(|refusal| self.describe([refusal.0])) {
            Some(owner) => error.context(format!("in {owner}")),
            None => error,
        }
    }
}
