//! Strings and paths.

use anyhow::Result;

use super::{Family, Inner, Kind, Type};
use crate::api::codec::Codec;
use crate::api::file::Writer;
use crate::api::model::{Exports, Value};
use crate::api::properties::{Known, Properties};
use crate::api::record::Node;
use crate::go::code::{Code, go};

/// A Go string.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Text {
    utf8: bool,
    borrowed: bool,
}

impl Family for Text {
    fn parse(tag: &str, _: &[Node], _: Inner) -> Result<Option<Self>> {
        Ok(Some(match tag {
            "str" => Text { utf8: true, borrowed: true },
            "string" => Text { utf8: true, borrowed: false },
            "bytes" => Text { utf8: false, borrowed: true },
            "owned bytes" => Text { utf8: false, borrowed: false },
            _ => return Ok(None),
        }))
    }

    fn parts(&self) -> Vec<&Type> {
        Vec::new()
    }

    fn go(&self, _: &Exports) -> Code {
        go!("string")
    }

    fn noun(&self, _: &Exports) -> String {
        "String".into()
    }

    fn kind(&self, _: &Exports) -> Kind {
        Kind::View
    }

    fn zero(&self, _: &Exports) -> Option<&'static str> {
        Some("\"\"")
    }

    fn properties(&self, _: &Known) -> Properties {
        Properties::BORROWS.when(self.borrowed) | Properties::CHECKED.when(self.utf8)
    }

    fn put(&self, _: &mut Writer, e: &Codec, value: &Code) -> Code {
        go!("{e:#}.{}({value})\n", if self.utf8 { "Text" } else { "Bytes" })
    }

    fn get(&self, _: &mut Writer, d: &Codec) -> Code {
        go!("{d:#}.Text()")
    }

    fn literal(&self, _: &Exports, value: &Value) -> Option<Code> {
        value.text().map(Code::quote)
    }
}
