//! Integers of more than 64 bits. They travel as a sign and a big-endian magnitude.

use anyhow::Result;

use super::{Family, Inner, Kind, Type};
use crate::api::codec::{Codec, Locals};
use crate::api::file::Writer;
use crate::api::model::Exports;
use crate::api::properties::{Known, Properties};
use crate::api::record::Node;
use crate::go::code::{Code, Import, RT, go};

const BIG: Import = Import::standard("math/big", "big");

/// A `*big.Int`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Big {
    signed: bool,
    /// Whether it has 128 bits, rather than any number.
    bounded: bool,
    nonzero: bool,
}

impl Big {
    fn put_body(&self, _: &mut Writer, Locals { e, v, x, .. }: &Locals) -> Code {
        let mut cases = go!("case {v} == nil:\n{e}.RefuseNil()\n");
        if self.nonzero {
            cases += go!("case {v}.Sign() == 0:\n{e}.RefuseZero()\n");
        }
        let mut refuse = |condition: Code, why| {
            cases += go!("case {condition}:\n{e}.Refuse(\"{why}\")\n");
        };
        if !self.signed {
            refuse(go!("{v}.Sign() < 0"), "negative");
        }
        let least = go!("{v}.Sign() < 0 && {v}.BitLen() == 128 && {v}.TrailingZeroBits() == 127");
        match (self.bounded, self.signed) {
            (true, true) => {
                refuse(go!("{v}.BitLen() > 127 && !({least})"), "outside the range of i128")
            }
            (true, false) => refuse(go!("{v}.BitLen() > 128"), "outside the range of u128"),
            (false, _) => {}
        }
        let magnitude = match self.bounded {
            true => go!("var {x} [16]byte\n{v}.FillBytes({x}[:])\n{RT}.Put({e}, {x})\n"),
            false => go!("{RT}.PutSlice({e}, {v}.Bytes())\n"),
        };
        go!("switch {{\n{cases}default:\n{RT}.Put({e}, {v}.Sign() < 0)\n{magnitude}}}\n")
    }

    fn get_body(&self, _: &mut Writer, Locals { d, v, i, x, .. }: &Locals) -> Code {
        let magnitude = if self.bounded { go!("Get[[16]byte]") } else { go!("GetSlice[byte]") };
        go!("{i}, {x} := {RT}.Get[bool]({d}), {RT}.{magnitude}({d})\n")
            + go!("{v} := (&{BIG}.Int{{}}).SetBytes({x}[:])\n")
            + go!("if {i} {{\n{v}.Neg({v})\n}}\nreturn {v}\n")
    }
}

impl Family for Big {
    fn parse(tag: &str, rest: &[Node], _: Inner) -> Result<Option<Self>> {
        let ("big", [signed, bounded, nonzero]) = (tag, rest) else { return Ok(None) };
        Ok(Some(Big { signed: signed.flag()?, bounded: bounded.flag()?, nonzero: nonzero.flag()? }))
    }

    fn parts(&self) -> Vec<&Type> {
        Vec::new()
    }

    fn go(&self, _: &Exports) -> Code {
        go!("*{BIG}.Int")
    }

    fn noun(&self, _: &Exports) -> String {
        let size = if self.bounded { "128" } else { "Big" };
        format!("{}{size}", if self.signed { "Int" } else { "Uint" })
    }

    fn kind(&self, _: &Exports) -> Kind {
        Kind::Nilable
    }

    fn zero(&self, _: &Exports) -> Option<&'static str> {
        Some("nil")
    }

    fn properties(&self, _: &Known) -> Properties {
        Properties::CHECKED | Properties::NO_KEY
    }

    fn put(&self, writer: &mut Writer, e: &Codec, value: &Code) -> Code {
        writer.put_by(self, e, value, Big::put_body)
    }

    fn get(&self, writer: &mut Writer, d: &Codec) -> Code {
        writer.get_by(self, d, Big::get_body)
    }
}
