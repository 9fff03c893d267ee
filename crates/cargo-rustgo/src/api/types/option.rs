//! `Option`, other than as the whole result.

use anyhow::Result;

use super::{Family, Inner, Kind, Type};
use crate::api::codec::{Codec, Locals};
use crate::api::file::Writer;
use crate::api::model::Exports;
use crate::api::properties::{Known, Properties};
use crate::api::record::Node;
use crate::go::code::{Code, RT, go};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Optional(pub Box<Type>);

impl Optional {
    /// Whether Go needs a pointer to the value's type, which has no nil to spare.
    fn adds_pointer(&self, exports: &Exports) -> bool {
        self.0.kind(exports) != Kind::Nilable
    }
}

impl Family for Optional {
    fn parse(tag: &str, rest: &[Node], inner: Inner) -> Result<Option<Self>> {
        let ("option", [value]) = (tag, rest) else { return Ok(None) };
        Ok(Some(Optional(inner(value)?.into())))
    }

    fn parts(&self) -> Vec<&Type> {
        vec![&self.0]
    }

    fn go(&self, exports: &Exports) -> Code {
        go!("{}{}", if self.adds_pointer(exports) { "*" } else { "" }, self.0.go(exports))
    }

    fn noun(&self, exports: &Exports) -> String {
        format!("Optional{}", self.0.noun(exports))
    }

    fn kind(&self, _: &Exports) -> Kind {
        Kind::Optional
    }

    fn zero(&self, _: &Exports) -> Option<&'static str> {
        Some("nil")
    }

    fn properties(&self, known: &Known) -> Properties {
        Properties::NO_KEY | self.0.properties(known)
    }

    fn put(&self, writer: &mut Writer, e: &Codec, value: &Code) -> Code {
        writer.put_by(self, e, value, |option, writer, Locals { e, v, .. }| {
            let (visit, value) = match option.adds_pointer(writer.exports) {
                true => (writer.visit(&option.0, e, go!("{v}, 1")), go!("*{v}")),
                false => (Code::default(), v.clone()),
            };
            let put = option.0.put(writer, e, &value);
            go!("{visit}{RT}.Put({e}, {v} != nil)\nif {v} != nil {{\n{put}}}\n")
        })
    }

    fn get(&self, writer: &mut Writer, d: &Codec) -> Code {
        writer.get_by(self, d, |option, writer, Locals { d, v, .. }| {
            let get = option.0.get(writer, d);
            go!("if !{RT}.Get[bool]({d}) {{\nreturn nil\n}}\n")
                + match option.adds_pointer(writer.exports) {
                    true => go!("{v} := {get}\nreturn &{v}\n"),
                    false => go!("return {get}\n"),
                }
        })
    }
}
