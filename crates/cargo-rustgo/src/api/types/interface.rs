//! References and pointers to an exported trait, which is a Go interface.
//!
//! One travels as a byte for where it came from, and then as a Go value or as an object.

use anyhow::Result;

use super::{Family, Hold, Inner, Kind, Object, Type};
use crate::api::codec::{Codec, Locals};
use crate::api::file::Writer;
use crate::api::model::{Body, Exports, Id, Trait, TraitMethod};
use crate::api::properties::{Known, Properties};
use crate::api::record::Node;
use crate::go::code::{Code, RT, go};

// Where a value came from, as in the `rustgo` crate's file of this name.
const FROM_GO: u8 = 0;
const BOXED: u8 = 1;
const COUNTED: u8 = 2;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Interface {
    pub id: Id,
    hold: Hold,
    /// Whether Rust's own values of it can be objects. If not, it takes only Go values.
    has_objects: bool,
}

impl Interface {
    fn definition<'a>(&self, exports: &'a Exports) -> &'a Trait {
        let Body::Trait(definition) = &exports.types[&self.id].body else {
            unreachable!("`parse` refuses a record that takes another type for a trait")
        };
        definition
    }

    /// Whether a Rust value may go to Go as this.
    pub fn can_give(&self) -> bool {
        self.has_objects && self.hold == Hold::Owned
    }

    /// The object that holds a Rust value of it, and the struct around one that holds an `Arc`.
    fn objects<'a>(&self, exports: &'a Exports) -> Option<(&'a Object, &'a str)> {
        let Trait { object, counted, .. } = self.definition(exports);
        Some((object.as_ref().filter(|_| self.has_objects)?, counted))
    }

    fn put_body(&self, writer: &mut Writer, locals: &Locals) -> Code {
        let (exports, Locals { e, v, x, .. }) = (writer.exports, locals);
        let from_go = self.put_go_value(writer, locals);
        let Some((object, counted)) = self.objects(exports) else {
            return go!("if {v} == nil {{\n{e}.RefuseNil()\nreturn\n}}\n{from_go}");
        };
        let name = &exports.types[&object.0].label.go;
        // Rust clones an `Arc`, and so leaves its object open.
        let hold = if self.hold == Hold::Owned { Hold::Shared } else { self.hold };
        let (take, clone) =
            (Object::claim(e, x, self.hold), Object::claim(e, &go!("{x}.{name}"), hold));
        go!("switch {x} := {v}.(type) {{\ncase nil:\n{e}.RefuseNil()\n")
            + go!("case *{name}:\n{RT}.Put({e}, uint8({BOXED}))\n{take}")
            + go!("case {counted}:\n{RT}.Put({e}, uint8({COUNTED}))\n{clone}")
            + go!("default:\n{from_go}}}\n")
    }

    /// Writes a bit for each optional method that the value has, and a handle.
    fn put_go_value(&self, writer: &mut Writer, Locals { e, v, .. }: &Locals) -> Code {
        let exports = writer.exports;
        let [frame, has, ok] = ["frame", "has", "ok"].map(|stem| writer.local(stem));
        let (mut asks, mut cases) = (Code::default(), Code::default());
        let methods = &self.definition(exports).methods;
        for method @ TraitMethod { label, number, .. } in methods {
            let mut value = v.clone();
            if method.optional {
                value = go!("{v}.(interface{{ {} }})", method.declaration(exports));
                asks += go!("if _, {ok} := {value}; {ok} {{\n{has} |= 1 << {number}\n}}\n");
            }
            let callee = go!("{value}.{}", label.go);
            let serve = match method.awaits {
                true => method.signature.serve_later(writer, &frame, &callee),
                false => method.signature.serve(writer, &frame, &callee),
            };
            cases += if methods.len() == 1 { serve } else { go!("case {number}:\n{serve}") };
        }
        if methods.len() != 1 {
            cases = go!("switch {frame}.Method() {{\n{cases}}}\n");
        }
        let kept = Code::boolean(self.hold == Hold::Owned);
        go!("var {has} uint64\n{asks}{RT}.Put({e}, uint8({FROM_GO}))\n{RT}.Put({e}, {has})\n")
            + go!("{e}.Callback({kept}, func({frame} *{RT}.Frame) {{\n{cases}}})\n")
    }

    fn get_body(&self, writer: &mut Writer, Locals { d, v, i, .. }: &Locals) -> Code {
        let (object, counted) = self.objects(writer.exports).expect("any other is one-way");
        go!("{i} := {RT}.Get[uint8]({d})\n{v} := {}\n", object.get(writer, d))
            + go!("if {i} == {COUNTED} {{\nreturn {counted}{{{v}}}\n}}\nreturn {v}\n")
    }
}

impl Family for Interface {
    fn parse(tag: &str, rest: &[Node], _: Inner) -> Result<Option<Self>> {
        let (hold, [id, has_objects, ..]) = (tag, rest) else { return Ok(None) };
        let hold = match hold {
            "owned trait" => Hold::Owned,
            "ref trait" => Hold::Shared,
            "mut trait" => Hold::Mutable,
            _ => return Ok(None),
        };
        Ok(Some(Interface { id: id.text()?.into(), hold, has_objects: has_objects.flag()? }))
    }

    fn parts(&self) -> Vec<&Type> {
        Vec::new()
    }

    fn go(&self, exports: &Exports) -> Code {
        go!("{}", exports.types[&self.id].label.go)
    }

    fn noun(&self, exports: &Exports) -> String {
        exports.types[&self.id].label.noun()
    }

    fn kind(&self, _: &Exports) -> Kind {
        Kind::Nilable
    }

    fn zero(&self, _: &Exports) -> Option<&'static str> {
        Some("nil")
    }

    fn properties(&self, known: &Known) -> Properties {
        let own = match self.hold {
            Hold::Owned if self.objects(known.exports).is_some() => Properties::OWNS_OBJECT,
            Hold::Owned => Properties::ONE_WAY,
            Hold::Shared | Hold::Mutable => Properties::ONE_WAY | Properties::BORROWS,
        };
        own | Properties::TRAIT | Properties::CALLS_GO | Properties::NO_KEY | Properties::CHECKED
    }

    fn put(&self, writer: &mut Writer, e: &Codec, value: &Code) -> Code {
        writer.put_by(self, e, value, Interface::put_body)
    }

    fn get(&self, writer: &mut Writer, d: &Codec) -> Code {
        writer.get_by(self, d, Interface::get_body)
    }
}
