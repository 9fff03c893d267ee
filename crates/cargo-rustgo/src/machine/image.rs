//! A linked image: what the later stages know about it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

use anyhow::{Context, Result};

use super::Arch;
use crate::entry::Entry;

/// A part of the image that becomes one Go symbol. Go's linker places each
/// independently, so every reference between two needs a relocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    /// Code, and constants without pointers.
    Text,
    /// Statics, and constants with pointers.
    Data,
    /// Statics that start as zeros.
    Bss,
    /// Statics and constants aligned more strictly than Go's linker can. The runtime moves
    /// them into place, so they are reached only through pointers in data.
    Aligned,
}

impl Region {
    /// All regions, in the order of the image's table.
    pub const ALL: [Region; 4] = [Region::Text, Region::Data, Region::Bss, Region::Aligned];
    /// The most bytes in a region: the reach of an arm64 branch, less room for veneers.
    pub const LIMIT: u64 = 100 << 20;
    /// The alignment that every region has, however a program is linked. The text mostly has more,
    /// but Go asks an outside linker on Windows for only this.
    pub const SURE_ALIGNMENT: u64 = 32;
    const SPACING: u64 = 0x1000_0000;

    /// The address that it is linked at. Regions lie far apart, so that an
    /// address just outside one still belongs to it.
    pub fn base(self) -> u64 {
        (self as u64 + 1) * Self::SPACING
    }

    /// The region that `address` belongs to.
    pub fn of(address: u64) -> Option<Region> {
        let index = address.checked_add(Self::SPACING / 4)? / Self::SPACING;
        Self::ALL.get((index as usize).checked_sub(1)?).copied()
    }

    /// The alignment that its symbol asks Go's tools for.
    pub fn alignment(self) -> u64 {
        if self == Region::Text { 2048 } else { Self::SURE_ALIGNMENT }
    }

    /// Its Go symbol.
    pub fn symbol(self) -> &'static str {
        match self {
            Region::Text => "rust<>",
            Region::Data => "rustData<>",
            Region::Bss => "rustZeros<>",
            Region::Aligned => "rustAligned<>",
        }
    }
}

/// An address of the image as an operand of Go's assembler.
pub fn operand(address: u64) -> String {
    let region = Region::of(address).expect("addresses are checked when they are read");
    let offset = address as i64 - region.base() as i64;
    format!("{}{offset:+}(SB)", region.symbol())
}

/// A function of the image.
#[derive(Clone, Debug)]
pub struct Function {
    /// Its addresses.
    pub range: Range<u64>,
    /// Its demangled name.
    pub name: String,
}

/// A place that the linker filled in.
#[derive(Clone, Copy, Debug)]
pub struct Reference {
    /// The symbol's address plus the addend.
    pub target: u64,
    /// Whether it holds a 32-bit distance from itself.
    pub relative: bool,
    /// Whether it leads to the Rust stack's top or to the host.
    pub needs_host: bool,
}

/// A self-contained image.
#[derive(Debug)]
pub struct Image {
    /// Its architecture.
    pub arch: Arch,
    /// The bytes of [`Region::Text`]: code up to `code_end`, then constants.
    pub text: Vec<u8>,
    /// Where code ends.
    pub code_end: u64,
    /// The bytes of [`Region::Data`].
    pub data: Vec<u8>,
    /// The size of [`Region::Bss`].
    pub bss_size: u64,
    /// The bytes of [`Region::Aligned`].
    pub aligned: Vec<u8>,
    /// The addresses of the constants among those.
    pub aligned_constants: Range<u64>,
    /// The alignment that those bytes need.
    pub alignment: u64,
    /// The words of data that hold addresses, and those addresses.
    pub pointers: BTreeMap<u64, u64>,
    /// The global offset table, whose pointers never change.
    pub got: Range<u64>,
    /// Functions, by address.
    pub functions: Vec<Function>,
    /// Addresses by symbol name.
    pub symbols: HashMap<String, u64>,
    /// The linker's relocations in [`Region::Text`], by place.
    pub references: BTreeMap<u64, Reference>,
    /// Parts of the code that the assembler marked as data, by start.
    pub data_in_code: BTreeMap<u64, u64>,
    /// Where the linker's input sections start and end. No table runs across these.
    pub section_edges: BTreeSet<u64>,
    /// Whether it has x87 instructions, which need more precision than Windows gives a thread.
    pub uses_x87: bool,
}

impl Image {
    /// The address of a symbol that must be there.
    pub fn symbol(&self, name: &str) -> Result<u64> {
        self.symbols.get(name).copied().with_context(|| {
            format!("the linked image has no symbol `{name}`\nDelete the crate's target folder and generate again.")
        })
    }

    /// Gives each shim the name of its export, for messages and profiles.
    pub fn name_shims(&mut self, entries: &[Entry]) {
        // The compiler merges shims that are the same, and then the first name wins.
        let shims = entries
            .iter()
            .rev()
            .filter_map(|entry| Some((*self.symbols.get(&entry.symbol)?, &entry.name)));
        let names: HashMap<u64, &String> = shims.collect();
        for function in &mut self.functions {
            if let Some(name) = names.get(&function.range.start) {
                function.name = format!("export {name}");
            }
        }
    }

    /// The function that holds `address`.
    pub fn function_at(&self, address: u64) -> Option<&Function> {
        let after = self.functions.partition_point(|f| f.range.start <= address);
        let function = self.functions.get(after.checked_sub(1)?)?;
        function.range.contains(&address).then_some(function)
    }

    /// The name of the function at `address`, for messages.
    pub fn name_at(&self, address: u64) -> String {
        match self.function_at(address) {
            Some(function) => function.name.clone(),
            None => format!("code at offset {:#x}", address.wrapping_sub(Region::Text.base())),
        }
    }

    /// The text from `address` on; empty if that is outside it.
    pub fn text_from(&self, address: u64) -> &[u8] {
        let offset = address.wrapping_sub(Region::Text.base()) as usize;
        self.text.get(offset..).unwrap_or_default()
    }

    /// `N` bytes of text.
    pub fn read<const N: usize>(&self, address: u64) -> Option<[u8; N]> {
        self.text_from(address).first_chunk().copied()
    }

    /// `size` bytes of [`Region::Aligned`], if they never change.
    pub fn aligned_constant(&self, address: u64, size: usize) -> Option<&[u8]> {
        let Range { start, end } = self.aligned_constants;
        (start <= address && address + size as u64 <= end)
            .then(|| &self.aligned[(address - Region::Aligned.base()) as usize..][..size])
    }

    /// Overwrites text.
    pub fn write(&mut self, address: u64, bytes: &[u8]) {
        let offset = (address - Region::Text.base()) as usize;
        self.text[offset..offset + bytes.len()].copy_from_slice(bytes);
    }

    /// The address after the text, where veneers go.
    pub fn text_end(&self) -> u64 {
        Region::Text.base() + self.text.len() as u64
    }

    /// What the global offset table holds at `address`.
    pub fn got_entry(&self, address: u64) -> Option<u64> {
        self.pointers.get(&address).copied().filter(|_| self.got.contains(&address))
    }

    /// Adds a pointer to `target` to the data, and returns its address.
    pub fn add_pointer(&mut self, target: u64) -> u64 {
        let offset = self.data.len().next_multiple_of(8);
        self.data.resize(offset + 8, 0);
        let address = Region::Data.base() + offset as u64;
        self.pointers.insert(address, target);
        address
    }

    /// Whether the assembler marked `address` as data among code.
    pub fn is_data_in_code(&self, address: u64) -> bool {
        let run = self.data_in_code.range(..=address).next_back();
        run.is_some_and(|(_, &end)| address < end)
    }
}
