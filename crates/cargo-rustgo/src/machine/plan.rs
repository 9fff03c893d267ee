//! Decides how each entry is called.

use anyhow::Result;

use super::analysis::{Analysis, Copy, Facts};
use super::attempt::{self, Attempt};
use super::image::Image;
use super::{Arch, arm64, contract, copy};
use crate::entry::{Entry, Schedule, Word};

/// The most stack that a direct call may need. Every goroutine that makes the
/// call keeps that much, whereas Rust stacks are shared.
pub const DIRECT_LIMIT: u64 = 16 << 10;

/// The most instructions that are copied into a stub.
const COPY_LIMIT: usize = 200;

/// How one entry is called.
#[derive(Debug)]
pub struct Plan<'a> {
    /// The entry.
    pub entry: &'a Entry,
    /// The address of its shim.
    pub shim: u64,
    /// What the analysis found.
    pub facts: Facts,
    /// The most stack that the shim can touch, where that is proved.
    pub bound: Option<u64>,
    /// Its fast path.
    pub way: Way,
    /// The shim's instructions that the stub holds, to save a call.
    pub copy: Option<Copy>,
    /// The paths that the stub tries first, before it takes that way.
    pub attempt: Option<Attempt>,
    /// Whether it may be long and has no attribute, so that it must give way when Go asks.
    pub loops: bool,
}

/// An entry's fast path.
#[derive(Debug, PartialEq, Eq)]
pub enum Way {
    /// Direct, with no frame at all: the stub is a copy of the shim.
    Inline,
    /// Called on the goroutine's stack, of which it needs `room` bytes.
    Direct { room: u64 },
    /// Called on a Rust stack.
    Switched,
    /// None: the runtime always enters a system call first.
    Blocking,
}

/// Plans every entry.
pub fn plan<'a>(
    entries: &'a [Entry],
    image: &Image,
    analysis: &mut Analysis,
) -> Result<Vec<Plan<'a>>> {
    let plan_one = |entry: &'a Entry| {
        let shim = image.symbol(&entry.symbol)?;
        let facts = analysis.facts(shim);
        // On amd64 a function may use 128 bytes below the stack pointer, and a veneer 8 more.
        let red_zone = if image.arch == Arch::Amd64 { 136 } else { 0 };
        let bound = facts.depth.as_ref().ok().map(|depth| depth + red_zone);
        let words = word_count(entry);
        let in_registers = words <= c_registers(image.arch) && entry.results <= 1;
        let copy = analysis.copy(shim).filter(|copy| fits_in_stub(image, copy));
        let loops = entry.schedule == Schedule::Auto && facts.unbounded;
        let way = match bound {
            _ if entry.schedule == Schedule::Blocking => Way::Blocking,
            Some(_) if in_registers && copy.as_ref().is_some_and(|copy| copy.bare) => Way::Inline,
            // To give way takes a frame on the goroutine's stack, just where Rust's would be.
            Some(bound) if bound <= DIRECT_LIMIT && !loops => {
                // The stub adds a return address, alignment, arguments and results.
                let stub = 48 + 8 * (words + 1 + entry.results) as u64;
                Way::Direct { room: (bound + stub).next_multiple_of(16) }
            }
            _ => Way::Switched,
        };
        // A panic could not unwind through a call in a copy, which has no unwind tables.
        let copy = copy.filter(|copy| way != Way::Switched || !copy.calls);
        let attempt = match way {
            Way::Direct { .. } | Way::Switched => attempt::find(image, analysis, entry, shim),
            Way::Inline | Way::Blocking => None,
        };
        Ok(Plan { entry, shim, facts, bound, way, copy, attempt, loops })
    };
    entries.iter().map(plan_one).collect()
}

fn fits_in_stub(image: &Image, Copy { instructions, .. }: &Copy) -> bool {
    let at_risk = |&at: &u64| arm64::copy::uses_linker_registers(image, at);
    instructions.len() <= COPY_LIMIT
        && (image.arch == Arch::Amd64
            || copy::exits(image, instructions).is_empty()
            || !instructions.iter().any(at_risk))
}

/// How many arguments C passes in registers.
pub fn c_registers(arch: Arch) -> usize {
    match arch {
        Arch::Amd64 => 6,
        Arch::Arm64 => 8,
    }
}

fn word_count(entry: &Entry) -> usize {
    entry.words().count()
}

impl Plan<'_> {
    /// The indexes of the words that play the part `kind`.
    pub fn words_of(&self, kind: Word) -> Vec<usize> {
        let words = self.entry.words().enumerate();
        words.filter(|(_, word)| *word == kind).map(|(index, _)| index).collect()
    }

    /// Whether the stub has an attempt that never gives up, and so nothing else.
    pub fn always_attempts(&self) -> bool {
        self.attempt.as_ref().is_some_and(|attempt| attempt.spoils.is_none())
    }

    /// Whether it takes Go pointers. Only then does `rt` need room on the goroutine's stack,
    /// to keep that in place should the call pause.
    pub fn has_buffers(&self) -> bool {
        !self.words_of(Word::Pointer).is_empty()
    }

    /// How many words the entry takes.
    pub fn word_count(&self) -> usize {
        word_count(self.entry)
    }

    /// The words that the runtime may want once the shim has run: all of them
    /// to call it again, else the buffers of a call that may pause or give way.
    pub fn words_to_keep(&self) -> Vec<usize> {
        match self.way {
            _ if self.entry.can_refuse => (0..self.word_count()).collect(),
            Way::Switched => [Word::Pointer, Word::Length].map(|kind| self.words_of(kind)).concat(),
            _ if self.loops => self.words_of(Word::Pointer),
            _ => Vec::new(),
        }
    }

    /// The Go symbol of its stub.
    pub fn stub(&self) -> Option<String> {
        let name = self.entry.name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        (self.way != Way::Blocking).then(|| format!("rust_{name}_{}<>", self.entry.variable))
    }

    /// Its flags in the image's table.
    pub fn flags(&self) -> u64 {
        let direct = matches!(self.way, Way::Inline | Way::Direct { .. });
        let kind = match self.way {
            _ if self.entry.schedule != Schedule::Auto => contract::KIND_NEVER,
            Way::Inline if self.loops => contract::KIND_INLINE,
            Way::Switched if self.loops && self.copy.is_some() => contract::KIND_ANYWHERE,
            // Without a loop it can still be long, in what a panic drops.
            Way::Switched => contract::KIND_OUTSIDE_STUB,
            Way::Inline | Way::Direct { .. } | Way::Blocking => contract::KIND_NEVER,
        };
        (u64::from(direct) * contract::FLAG_DIRECT)
            | (u64::from(self.loops) * contract::FLAG_LOOPS)
            | (kind << contract::KIND_SHIFT)
    }
}
