//! Objects: Rust values that Go holds by a pointer.

use anyhow::Result;

use super::{Family, Hold, Inner, Kind, Type};
use crate::api::codec::Codec;
use crate::api::file::Writer;
use crate::api::model::{Exports, Id};
use crate::api::properties::{Known, Properties};
use crate::api::record::Node;
use crate::go::code::{Code, Import, RT, go};

const OBJECTS: Import = Import::own("rt/objects", "rustgoObjects");

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Object(pub Id);

impl Object {
    /// Whether its type has a lifetime, which the macro writes as `'_` in its path.
    pub fn borrows(&self) -> bool {
        self.0.contains("'_")
    }

    /// A statement that writes the object `value`, which Rust locks for holding it as `hold`.
    pub(super) fn claim(e: &Codec, value: &Code, hold: Hold) -> Code {
        go!("{RT}.PutObject({e}, {value}, {})\n", Code::boolean(hold == Hold::Shared))
    }

    /// An expression for the object whose new cell is `word`.
    pub fn adopt(&self, writer: &mut Writer, word: &Code) -> Code {
        let name = &writer.exports.types[&self.0].label.go;
        go!("{OBJECTS}.New[{name}]({word}, {})", writer.release())
    }
}

impl Family for Object {
    fn parse(tag: &str, rest: &[Node], _: Inner) -> Result<Option<Self>> {
        let ("object" | "borrower", [id, ..]) = (tag, rest) else { return Ok(None) };
        Ok(Some(Object(id.text()?.into())))
    }

    fn parts(&self) -> Vec<&Type> {
        Vec::new()
    }

    fn go(&self, exports: &Exports) -> Code {
        go!("*{}", exports.types[&self.0].label.go)
    }

    fn noun(&self, exports: &Exports) -> String {
        exports.types[&self.0].label.noun()
    }

    fn kind(&self, _: &Exports) -> Kind {
        Kind::Nilable
    }

    fn zero(&self, _: &Exports) -> Option<&'static str> {
        Some("nil")
    }

    fn properties(&self, _: &Known) -> Properties {
        Properties::OWNS_OBJECT | Properties::NO_KEY | Properties::CHECKED
    }

    fn put(&self, _: &mut Writer, e: &Codec, value: &Code) -> Code {
        Object::claim(e, value, Hold::Owned)
    }

    fn get(&self, writer: &mut Writer, d: &Codec) -> Code {
        self.adopt(writer, &go!("{RT}.Get[uint64]({d})"))
    }
}
