//! Conversions between Go values and the words of an entry.

use super::{Number, Type};
use crate::api::model::Exports;
use crate::go::code::{Code, MATH, RT, go};

/// What a value that travels in a word is made of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Word {
    Integer,
    Bool,
    Float32,
    Float64,
}

impl Type {
    fn word_form(&self, exports: &Exports) -> Word {
        self.word(exports).expect("the rules refuse a record that puts this type in a word")
    }

    /// Whether making its word takes a call, which counts against Go's budget for inlining.
    pub fn word_needs_call(&self, exports: &Exports) -> bool {
        self.word_form(exports) != Word::Integer
    }

    /// The word for `value`.
    pub fn to_word(&self, exports: &Exports, value: &Code) -> Code {
        let (function, base) = match self.word_form(exports) {
            Word::Integer if self.is_number(Number::U64) => return value.clone(),
            Word::Integer => return go!("uint64({value})"),
            Word::Bool => ("Bool", go!("bool")),
            Word::Float32 => ("Float32", go!("float32")),
            Word::Float64 => ("Float64", go!("float64")),
        };
        match self.go(exports) == base {
            true => go!("{RT}.{function}({value})"),
            false => go!("{RT}.{function}({base}({value}))"),
        }
    }

    /// The value for `word`.
    pub fn of_word(&self, exports: &Exports, word: &Code) -> Code {
        let own = self.go(exports);
        let (value, base) = match self.word_form(exports) {
            Word::Integer => (word.clone(), go!("uint64")),
            Word::Bool => (go!("{word} != 0"), go!("bool")),
            Word::Float32 => (go!("{MATH}.Float32frombits(uint32({word}))"), go!("float32")),
            Word::Float64 => (go!("{MATH}.Float64frombits({word})"), go!("float64")),
        };
        if own == base { value } else { go!("{own}({value})") }
    }
}
