//! Maps, and sets, whose values are `()`.

use anyhow::Result;

use super::{Family, Inner, Kind, Type};
use crate::api::codec::{Codec, Locals, Step};
use crate::api::file::Writer;
use crate::api::model::Exports;
use crate::api::properties::{Known, Properties};
use crate::api::record::Node;
use crate::go::code::{Code, RT, go};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Map {
    key: Box<Type>,
    value: Box<Type>,
}

impl Map {
    fn put_body(&self, writer: &mut Writer, Locals { e, v, i, x, .. }: &Locals) -> Code {
        let mut body = Code::default();
        if writer.nests(&self.key) || writer.nests(&self.value) {
            body += go!("{RT}.VisitMap({e}, {v})\n");
        }
        let mut pair = writer.put_part(&self.key, e, i, Step::Key(i));
        if self.key.properties(writer.known).has(Properties::ALIASED) {
            let [seen, start] = ["seen", "start"].map(|stem| writer.local(stem));
            body += go!("{seen} := make(map[string]bool, len({v}))\n");
            pair = go!("{start} := {e}.Len()\n{pair}{e}.Distinct({start}, {seen})\n")
                + Step::Key(i).check(e);
        }
        pair += writer.put_part(&self.value, e, x, Step::Key(i));
        if self.value.properties(writer.known).has(Properties::MARSHALS) {
            let left = writer.local("left");
            body += go!("{left} := len({v})\n{RT}.Put({e}, {left})\n");
            return body
                + go!("for {i}, {x} := range {v} {{\n{pair}{left}--\n}}\n{e}.Counted({left})\n");
        }
        body + go!("{RT}.Put({e}, len({v}))\nfor {i}, {x} := range {v} {{\n{pair}}}\n")
    }

    fn get_body(&self, writer: &mut Writer, Locals { d, v, i, x, .. }: &Locals) -> Code {
        let (key, value) = (self.key.get(writer, d), self.value.get(writer, d));
        go!("{i} := {RT}.Get[int]({d})\n{v} := make({}, {i})\n", self.go(writer.exports))
            + go!("for range {i} {{\n{x} := {key}\n{v}[{x}] = {value}\n}}\nreturn {v}\n")
    }
}

impl Family for Map {
    fn parse(tag: &str, rest: &[Node], inner: Inner) -> Result<Option<Self>> {
        let ("map", [key, value, ..]) = (tag, rest) else { return Ok(None) };
        Ok(Some(Map { key: inner(key)?.into(), value: inner(value)?.into() }))
    }

    fn parts(&self) -> Vec<&Type> {
        vec![&self.key, &self.value]
    }

    fn go(&self, exports: &Exports) -> Code {
        go!("map[{}]{}", self.key.go(exports), self.value.go(exports))
    }

    fn noun(&self, exports: &Exports) -> String {
        self.key.noun(exports) + &self.value.noun(exports) + "Map"
    }

    fn kind(&self, _: &Exports) -> Kind {
        Kind::View
    }

    fn zero(&self, _: &Exports) -> Option<&'static str> {
        Some("nil")
    }

    fn properties(&self, known: &Known) -> Properties {
        let is_checked = self.key.properties(known).has(Properties::ALIASED);
        Properties::NO_KEY | Properties::CHECKED.when(is_checked) | known.of_all(self.parts())
    }

    fn put(&self, writer: &mut Writer, e: &Codec, value: &Code) -> Code {
        writer.put_by(self, e, value, Map::put_body)
    }

    fn get(&self, writer: &mut Writer, d: &Codec) -> Code {
        writer.get_by(self, d, Map::get_body)
    }

    fn fault(&self, known: &Known) -> Option<&'static str> {
        self.key.properties(known).has(Properties::NO_KEY).then_some(
            "has a map whose keys Go cannot compare by value: use a `Vec` of pairs, or keys without slices, maps, options, big integers and objects",
        )
    }
}
