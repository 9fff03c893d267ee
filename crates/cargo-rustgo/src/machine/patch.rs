//! The places where text refers to another region.

use std::collections::BTreeMap;

/// Bytes of text that are written as a Go instruction, for the sake of its relocation.
#[derive(Clone, Debug)]
pub struct Patch {
    /// The Go instruction.
    pub instruction: String,
    /// How many bytes it must assemble to.
    pub len: u64,
    /// The address that it must reach.
    pub target: u64,
    /// Which of its bits Go's linker fills in.
    pub hole: Hole,
}

/// How an instruction holds an address.
#[derive(Clone, Copy, Debug)]
pub enum Hole {
    /// Four bytes at `offset`, holding the distance from `end`; both count from the patch.
    Distance { offset: u64, end: u64 },
    /// An arm64 `ADRP` and `ADD`.
    PageAndOffset,
}

/// Patches by address.
pub type Patches = BTreeMap<u64, Patch>;
