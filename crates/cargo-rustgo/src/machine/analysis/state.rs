//! What the analysis knows at one instruction, and what an instruction does.

use crate::machine::image::Image;
use crate::machine::{Arch, amd64, arm64};

/// The index of the stack pointer in [`State`].
pub const SP: usize = 31;

/// What is known of a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    /// Nothing.
    Unknown,
    /// An address in the image.
    Address(u64),
    /// At most `depth` bytes below the stack pointer at entry; exactly, unless it was aligned.
    Stack { depth: i64, exact: bool },
    /// Some element of a jump table.
    Element(Table),
    /// `base + (element << shift)`, for some element of a jump table.
    Case { table: Table, base: u64, shift: u8 },
}

/// A jump table whose length is not yet known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Table {
    /// Its first element.
    pub address: u64,
    /// Bytes in an element. Those of four are signed.
    pub size: u8,
}

impl Value {
    /// The stack pointer at a function's entry.
    pub const ENTRY: Value = Value::Stack { depth: 0, exact: true };

    /// This value plus a constant.
    pub fn offset(self, by: i64) -> Value {
        match self {
            Value::Address(address) => Value::Address(address.wrapping_add_signed(by)),
            Value::Stack { depth, exact } => Value::Stack { depth: depth - by, exact },
            _ => Value::Unknown,
        }
    }

    /// This value with only the bits of `mask`, which is understood if it aligns the stack.
    pub fn and(self, mask: u64) -> Value {
        let alignment = mask.wrapping_neg();
        match self {
            Value::Stack { depth, .. } if alignment.is_power_of_two() && alignment <= 1 << 20 => {
                Value::Stack { depth: depth + alignment as i64 - 1, exact: false }
            }
            _ => Value::Unknown,
        }
    }
}

/// The general registers.
pub type State = [Value; 32];

/// Where control goes after an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// To the next one.
    Next,
    /// To the next one, or to this address.
    Branch(u64),
    /// To this value.
    Jump(Value),
    /// To this value, and then back to the next one.
    Call(Value),
    /// To the caller.
    Return,
    /// Nowhere: it traps.
    Trap,
    /// It is not understood.
    Unknown,
    /// It computes on amd64's x87 unit, whose precision only a switch of stacks sets.
    LongDouble,
}

/// One decoded instruction.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// Its size in bytes.
    pub len: u64,
    /// Where control goes.
    pub flow: Flow,
    /// Whether it is a loop by itself.
    pub repeats: bool,
    /// Whether a stub can hold a copy: it uses no address but a plain branch's target.
    pub movable: bool,
    /// Whether it leaves alone the stack, and the registers that Go or a stub keeps.
    pub bare: bool,
}

/// Applies the instruction at `address` to `state`.
pub fn step(image: &Image, address: u64, state: &mut State) -> Step {
    match image.arch {
        Arch::Amd64 => amd64::step(image, address, state),
        Arch::Arm64 => arm64::step(image, address, state),
    }
}
