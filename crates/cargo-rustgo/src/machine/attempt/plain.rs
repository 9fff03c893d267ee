//! Tracks which registers point to *plain* memory: that which may be read twice.
//!
//! Machine code does not show that a load is volatile, and to read a device's register is an
//! effect. But no device lies in the image, on the stack, or behind a reference, which the compiler
//! too may read at will.

use super::{Effect, Origin, Registers};
use crate::entry::{Entry, Param, Word};
use crate::machine::analysis::state::{State, Value};

/// For each register, through how many pointers in a row it is known to lead to plain memory.
#[derive(Clone, PartialEq, Eq)]
pub struct Plain([u8; 32]);

impl Plain {
    /// What is known when the shim starts with the entry's words in `registers`.
    pub fn at_start(entry: &Entry, registers: &[usize]) -> Self {
        let of_param = |&param: &Param| {
            param.words().iter().map(move |word| match (param, word) {
                // An object points to its cell, and that to its value.
                (Param::Pointer { size: 0, .. }, _) => 3,
                (_, Word::Pointer) => 1,
                _ => 0,
            })
        };
        let mut levels = [0; 32];
        for (&register, level) in registers.iter().zip(entry.params.iter().flat_map(of_param)) {
            levels[register] = level;
        }
        Self(levels)
    }

    /// Applies an instruction that starts in `state`. Returns whether any memory that it uses is plain.
    pub fn apply(&mut self, effect: &Effect, state: &State) -> bool {
        let members = |set: Registers| (0..32).filter(move |index: &usize| set >> index & 1 != 0);
        let of_register =
            |index: usize| self.0[index].max(matches!(state[index], Value::Stack { .. }).into());
        let level = match effect.origin {
            Origin::Image => 1,
            Origin::In(registers) => members(registers).map(of_register).max().unwrap_or(0),
        };
        for index in members(effect.writes) {
            self.0[index] = level.saturating_sub(effect.reaches_out.into());
        }
        level > 0 || !effect.reaches_out
    }
}
