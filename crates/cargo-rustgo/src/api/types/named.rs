//! Exported structs and enums. `declare` writes their definitions.

use anyhow::Result;

use super::{Direction, Family, Inner, Kind, Type, Word};
use crate::api::codec::{Codec, Locals, Step};
use crate::api::file::Writer;
use crate::api::model::{Body, Definition, Exports, Field, Id, Label, Value};
use crate::api::properties::{Known, Properties};
use crate::api::record::Node;
use crate::go::code::{Code, RT, go};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Named(pub Id);

const NO_OBJECT: &str = "`parse` refuses a record that takes an object or trait for a value";

impl Named {
    fn body<'a>(&self, exports: &'a Exports) -> &'a Body {
        &exports.types[&self.0].body
    }

    /// What a newtype is defined as. One around a pointer or interface, which could have no
    /// methods, is a struct instead.
    pub fn underlying<'a>(&self, exports: &'a Exports) -> Option<&'a Type> {
        let Body::Newtype(inner) = self.body(exports) else { return None };
        (!inner.is_nilable(exports)).then_some(inner)
    }

    fn is_enum(&self, exports: &Exports) -> bool {
        matches!(self.body(exports), Body::Enum(..))
    }

    fn put_body(&self, writer: &mut Writer, locals: &Locals) -> Code {
        let (exports, Locals { e, v, .. }) = (writer.exports, locals);
        let mut put = match self.body(exports) {
            Body::Struct(fields) => put_fields(fields, writer, locals),
            Body::Newtype(inner) if inner.is_nilable(exports) => {
                inner.put(writer, e, &go!("{v}.F0"))
            }
            Body::Newtype(inner) => inner.put(writer, e, &go!("{}({v})", inner.go(exports))),
            Body::Enum(_, variants) => {
                let names = Code::list(variants.iter().map(|(label, _)| &label.go));
                go!("switch {v} {{\ncase {names}:\n{RT}.Put({e}, {v})\n")
                    + go!("default:\n{e}.RefuseVariant(uint64({v}))\n}}\n")
            }
            Body::Union(variants) => put_union(variants, writer, locals),
            Body::Object | Body::Trait(_) => unreachable!("{NO_OBJECT}"),
        };
        if let Definition { label, conversion: Some(symbol), .. } = &exports.types[&self.0] {
            let entry = writer.text_entry(symbol, &format!("Convert{}", label.go));
            let (start, free) = (writer.local("start"), writer.free());
            put = go!("{start} := {e}.Len()\n{put}{e}.Convert({start}, {free}, {entry})\n");
        }
        if self.body(exports).field_types().iter().any(|field| writer.nests(field)) {
            return go!("if !{e}.Enter() {{\nreturn\n}}\n{put}{e}.Leave()\n");
        }
        put
    }

    fn get_body(&self, writer: &mut Writer, Locals { d, .. }: &Locals) -> Code {
        let exports = writer.exports;
        let name = &exports.types[&self.0].label.go;
        match self.body(exports) {
            Body::Struct(fields) => get_fields(name, fields, writer, d),
            Body::Newtype(inner) if inner.is_nilable(exports) => {
                go!("return {name}{{{}}}\n", inner.get(writer, d))
            }
            Body::Newtype(inner) => go!("return {name}({})\n", inner.get(writer, d)),
            Body::Union(variants) => {
                let case = |(index, (label, fields)): (usize, &(Label, Vec<Field>))| {
                    let last = index + 1 == variants.len();
                    let heading = if last { go!("default:\n") } else { go!("case {index}:\n") };
                    heading + get_fields(&label.go, fields, writer, d)
                };
                let cases: Code = variants.iter().enumerate().map(case).collect();
                go!("switch {RT}.Get[uint32]({d}) {{\n{cases}}}\n")
            }
            Body::Enum(..) => unreachable!("an enum without fields is raw"),
            Body::Object | Body::Trait(_) => unreachable!("{NO_OBJECT}"),
        }
    }
}

fn put_fields(fields: &[Field], writer: &mut Writer, Locals { e, v, .. }: &Locals) -> Code {
    let put = |Field { label, ty }: &Field| {
        writer.put_part(ty, e, &go!("{v}.{}", label.go), Step::Field(&label.go))
    };
    fields.iter().map(put).collect()
}

fn put_union(variants: &[(Label, Vec<Field>)], writer: &mut Writer, locals: &Locals) -> Code {
    let Locals { e, v, .. } = locals;
    let mut code = match variants.iter().all(|(_, fields)| fields.is_empty()) {
        true => go!("switch {v}.(type) {{\n"),
        false => go!("switch {v} := {v}.(type) {{\n"),
    };
    for (index, (label, fields)) in variants.iter().enumerate() {
        code += go!("case {}:\n{RT}.Put({e}, uint32({index}))\n", label.go);
        code += put_fields(fields, writer, locals);
    }
    code + go!("case nil:\n{e}.RefuseNil()\ndefault:\n{e}.RefuseForeign()\n}}\n")
}

/// Go makes the calls in a literal from left to right.
fn get_fields(name: &str, fields: &[Field], writer: &mut Writer, d: &Codec) -> Code {
    let get = |Field { label, ty }: &Field| go!("\n{}: {},", label.go, ty.get(writer, d));
    let values: Code = fields.iter().map(get).collect();
    go!("return {name}{{{values}{}}}\n", if fields.is_empty() { "" } else { "\n" })
}

impl Family for Named {
    fn parse(tag: &str, rest: &[Node], _: Inner) -> Result<Option<Self>> {
        let ("named", [id, ..]) = (tag, rest) else { return Ok(None) };
        Ok(Some(Named(id.text()?.into())))
    }

    fn parts(&self) -> Vec<&Type> {
        Vec::new()
    }

    fn go(&self, exports: &Exports) -> Code {
        go!("{}", exports.types[&self.0].label.go)
    }

    fn noun(&self, exports: &Exports) -> String {
        exports.types[&self.0].label.noun()
    }

    fn kind(&self, exports: &Exports) -> Kind {
        match self.body(exports) {
            Body::Union(_) => Kind::Nilable,
            Body::Struct(_) | Body::Newtype(_) | Body::Enum(..) | Body::Object | Body::Trait(_) => {
                Kind::Value
            }
        }
    }

    fn zero(&self, exports: &Exports) -> Option<&'static str> {
        match self.body(exports) {
            Body::Union(_) => Some("nil"),
            Body::Enum(..) => Some("0"),
            Body::Newtype(_) => self.underlying(exports)?.zero(exports),
            Body::Struct(_) | Body::Object | Body::Trait(_) => None,
        }
    }

    fn properties(&self, known: &Known) -> Properties {
        known.named(&self.0)
    }

    fn put(&self, writer: &mut Writer, e: &Codec, value: &Code) -> Code {
        writer.put_by(self, e, value, Named::put_body)
    }

    fn get(&self, writer: &mut Writer, d: &Codec) -> Code {
        writer.get_by(self, d, Named::get_body)
    }

    fn is_raw(&self, exports: &Exports, direction: Direction) -> bool {
        match self.underlying(exports) {
            Some(inner) => {
                let is_converted = exports.types[&self.0].conversion.is_some();
                inner.is_raw(exports, direction)
                    && !(is_converted && direction == Direction::ToRust)
            }
            None => self.is_enum(exports) && direction == Direction::ToGo,
        }
    }

    fn word(&self, exports: &Exports) -> Option<Word> {
        match self.underlying(exports) {
            Some(inner) => inner.word(exports),
            None => self.is_enum(exports).then_some(Word::Integer),
        }
    }

    /// An enum's value is the index of its variant.
    fn literal(&self, exports: &Exports, value: &Value) -> Option<Code> {
        let Body::Enum(_, variants) = self.body(exports) else {
            return self.underlying(exports)?.literal(exports, value);
        };
        variants.get(usize::try_from(value.bits()?).ok()?).map(|(label, _)| go!("{}", label.go))
    }
}
