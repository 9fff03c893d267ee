//! Finds the paths of a shim that its stub can *attempt*: run in place, with no switch of stacks.
//!
//! Such a path returns without a call or a loop. Where the shim goes any other way, the attempt
//! gives up, and the stub starts over with the whole shim. So it may give up only while it has
//! stored nothing outside its own frame, and has read only [memory that is known to be plain](plain).
//!
//! An attempt never moves the stack pointer, so that Go's profiler can unwind from anywhere in it.
//! Its prologue and epilogue are left out, and any locals lie below the stack pointer.

mod layout;
mod paths;
mod plain;
#[cfg(test)]
mod tests;

pub use layout::Mover;

use super::analysis::Analysis;
use super::analysis::state::State;
use super::image::Image;
use super::{Arch, amd64, arm64};
use crate::entry::{Entry, Word};

/// The most instructions in an attempt.
const SIZE_LIMIT: usize = 200;
/// The most that it may run in vain, other than on the way to a panic or a refusal.
const WASTE_LIMIT: usize = 40;

/// A set of general registers, with a bit for each index of a [`State`].
pub type Registers = u32;

/// The code of an attempt.
#[derive(Debug)]
pub struct Attempt {
    /// Its instructions.
    pub lines: Vec<Line>,
    /// Where its locals and its `out` lie, if it has any.
    pub frame: Option<Frame>,
    /// The registers that it may have changed by the time that it gives up. `None` if it never does.
    pub spoils: Option<Registers>,
}

/// What stands in for the shim's stack frame.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    /// The register that takes the place of the stack pointer.
    pub base: usize,
    /// How far that is below the stack pointer with which the shim would start.
    pub depth: u64,
}

/// One line of an attempt. A label of `None` is where it gives up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Line {
    /// The target of a jump.
    Label(usize),
    /// One instruction.
    Bytes(Vec<u8>),
    /// Puts an address of the image in a register.
    Address { register: usize, to: u64 },
    /// May jump. `test` is how Go's assembler spells all of it but the target.
    Branch { test: String, label: Option<usize> },
    /// Jumps.
    Jump(Option<usize>),
    /// Returns. Unless it is `sure` that the status is 0, it must look, and give up on any other.
    Return { sure: bool },
}

/// What an attempt makes of one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It is kept, and changes only registers and the frame.
    Pure,
    /// It is kept, and stores outside the frame.
    Stores,
    /// It is kept, and sets the status to 0.
    Succeeds,
    /// It is left out: it only moves the stack pointer, or saves a register for the caller.
    Needless,
    /// It sets the frame pointer, and is kept only if something uses that.
    FramePointer,
    /// It restores a register for the caller. It is left out, so nothing may use that.
    Lost,
    /// It is left out with the jump after it, so that `is_attempt` in the `rustgo` crate is true.
    Marker,
    /// An attempt cannot run it.
    Unfit,
}

/// An instruction's role, and its registers.
#[derive(Clone, Copy, Debug)]
pub struct Effect {
    /// Its role.
    pub role: Role,
    /// Those that it reads or writes.
    pub uses: Registers,
    /// Those that it may write.
    pub writes: Registers,
    /// Whether it reads or writes memory outside the frame.
    pub reaches_out: bool,
    /// Where the address of that memory comes from, or else an address that it may compute.
    pub origin: Origin,
}

/// What an address is an offset from.
#[derive(Clone, Copy, Debug)]
pub enum Origin {
    /// A place in the image.
    Image,
    /// The address in one of these registers. With none, nothing is known.
    In(Registers),
}

/// What an attempt needs to know of C's convention.
pub struct Convention {
    /// The registers of the arguments.
    pub arguments: &'static [usize],
    /// Those of the result and the status.
    pub results: [usize; 2],
    /// Those that mean nothing to a shim when it starts.
    pub meaningless: Registers,
    /// How far above the shim's first stack pointer an attempt has its `out`.
    pub out_above: i64,
}

fn convention(arch: Arch) -> &'static Convention {
    match arch {
        Arch::Amd64 => &amd64::attempt::CONVENTION,
        Arch::Arm64 => &arm64::attempt::CONVENTION,
    }
}

/// `meaningless` is the registers that still hold what the caller left in them.
fn effect(image: &Image, address: u64, state: &State, meaningless: Registers) -> Effect {
    match image.arch {
        Arch::Amd64 => amd64::attempt::effect(image, address, state, meaningless),
        Arch::Arm64 => arm64::attempt::effect(image, address, state, meaningless),
    }
}

/// The attempt for the shim at `start`, if one is possible and likely to pay.
pub fn find(image: &Image, analysis: &mut Analysis, entry: &Entry, start: u64) -> Option<Attempt> {
    let paths = paths::explore(image, analysis, entry, start)?;
    let first = &paths.nodes[paths.first];
    // Paths that look at no memory are those of an empty slice, which few calls have.
    let is_usual = first.reaches_out || !entry.words().any(|word| word == Word::Length);
    if first.waste.is_some_and(|waste| waste > WASTE_LIMIT || !is_usual) {
        return None;
    }
    layout::lay_out(image, entry, &paths).filter(|attempt| attempt.lines.len() <= SIZE_LIMIT)
}

/// The name of a label in a stub.
pub fn label(label: Option<usize>) -> String {
    label.map_or("giveUp".to_owned(), |number| format!("attempt{number}"))
}
