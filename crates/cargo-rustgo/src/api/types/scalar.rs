//! Numbers, `bool` and `char`.

use anyhow::{Result, bail};

use super::{Direction, Family, Inner, Kind, Type, Word};
use crate::api::codec::Codec;
use crate::api::file::Writer;
use crate::api::identifiers::capitalise;
use crate::api::model::{Exports, Value};
use crate::api::properties::{Known, Properties};
use crate::api::record::{DAMAGED, Node};
use crate::go::code::{Code, MATH, RT, go};

/// A number, and the values of its Go type that Rust forbids.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Scalar {
    pub number: Number,
    checks: Vec<Check>,
}

/// A primitive type of at most 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Number {
    rust: &'static str,
    go: &'static str,
    class: Class,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Unsigned,
    Signed,
    /// Unsigned in Rust, and an `int` in Go.
    Size,
    Float32,
    Float64,
    Bool,
    Char,
}

/// What Go refuses as it writes a message. The shim makes the same checks of words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Check {
    Negative,
    Char,
    Zero,
}

const fn number(rust: &'static str, go: &'static str, class: Class) -> Number {
    Number { rust, go, class }
}

impl Number {
    pub const U8: Number = number("u8", "uint8", Class::Unsigned);
    pub const U64: Number = number("u64", "uint64", Class::Unsigned);
    pub const USIZE: Number = number("usize", "int", Class::Size);

    const ALL: [Number; 14] = [
        Number::U8,
        number("u16", "uint16", Class::Unsigned),
        number("u32", "uint32", Class::Unsigned),
        Number::U64,
        Number::USIZE,
        number("i8", "int8", Class::Signed),
        number("i16", "int16", Class::Signed),
        number("i32", "int32", Class::Signed),
        number("i64", "int64", Class::Signed),
        number("isize", "int", Class::Signed),
        number("f32", "float32", Class::Float32),
        number("f64", "float64", Class::Float64),
        number("bool", "bool", Class::Bool),
        number("char", "rune", Class::Char),
    ];

    pub fn named(rust: &str) -> Option<Number> {
        Number::ALL.into_iter().find(|number| number.rust == rust)
    }

    pub fn go(self) -> Code {
        Code::word(self.go)
    }

    /// Spells the number with these bits, if Go has a constant for it.
    pub fn literal(self, bits: u64) -> Option<Code> {
        let float = |value: f64, text: Code| {
            (value.is_finite() && (value != 0.0 || value.is_sign_positive())).then_some(text)
        };
        let (narrow, wide) = (f32::from_bits(bits as u32), f64::from_bits(bits));
        Some(match self.class {
            // Spelt so that it also fits a 32-bit int.
            Class::Size if bits >= i64::MAX as u64 => go!("{MATH}.MaxInt"),
            Class::Unsigned | Class::Size => go!("{bits}"),
            Class::Signed => go!("{}", bits as i64),
            Class::Float32 => float(narrow.into(), go!("{narrow:?}"))?,
            Class::Float64 => float(wide, go!("{wide:?}"))?,
            Class::Bool => Code::boolean(bits != 0),
            Class::Char => Code::quote_rune(char::from_u32(bits as u32)?),
        })
    }
}

impl Type {
    pub fn is_number(&self, number: Number) -> bool {
        matches!(self, Type::Scalar(scalar) if scalar.number == number)
    }
}

impl Family for Scalar {
    fn parse(tag: &str, checks: &[Node], _: Inner) -> Result<Option<Self>> {
        let Some(number) = Number::named(tag) else { return Ok(None) };
        let check = |node: &Node| match node.text()? {
            "negative" => Ok(Check::Negative),
            "char" => Ok(Check::Char),
            "zero" => Ok(Check::Zero),
            _ => bail!(DAMAGED),
        };
        Ok(Some(Scalar { number, checks: checks.iter().map(check).collect::<Result<_>>()? }))
    }

    fn parts(&self) -> Vec<&Type> {
        Vec::new()
    }

    fn go(&self, _: &Exports) -> Code {
        self.number.go()
    }

    fn noun(&self, _: &Exports) -> String {
        capitalise(self.number.go)
    }

    fn kind(&self, _: &Exports) -> Kind {
        Kind::Value
    }

    fn zero(&self, _: &Exports) -> Option<&'static str> {
        Some(if self.number.class == Class::Bool { "false" } else { "0" })
    }

    fn properties(&self, _: &Known) -> Properties {
        Properties::CHECKED.when(!self.checks.is_empty())
    }

    fn put(&self, _: &mut Writer, e: &Codec, value: &Code) -> Code {
        let (mut guard, mut put) = (Code::default(), go!("{RT}.Put({e}, {value})\n"));
        for check in &self.checks {
            match check {
                Check::Negative => put = go!("{e:#}.Size({value})\n"),
                Check::Char => put = go!("{e:#}.Rune({value})\n"),
                Check::Zero => guard += go!("if {value} == 0 {{\n{e:#}.RefuseZero()\n}}\n"),
            }
        }
        guard + put
    }

    fn get(&self, _: &mut Writer, d: &Codec) -> Code {
        go!("{RT}.Get[{}]({d})", self.number.go())
    }

    fn is_raw(&self, _: &Exports, direction: Direction) -> bool {
        direction == Direction::ToGo || self.checks.is_empty()
    }

    fn word(&self, _: &Exports) -> Option<Word> {
        Some(match self.number.class {
            Class::Unsigned | Class::Signed | Class::Size | Class::Char => Word::Integer,
            Class::Float32 => Word::Float32,
            Class::Float64 => Word::Float64,
            Class::Bool => Word::Bool,
        })
    }

    fn literal(&self, _: &Exports, value: &Value) -> Option<Code> {
        self.number.literal(value.bits()?)
    }
}
