//! The helper functions of `rustgo_wire.go`, which write values to messages and read them back.

use std::collections::{BTreeMap, VecDeque};
use std::fmt::{self, Display};

use super::file::Writer;
use super::identifiers::PREFIX;
use super::properties::Properties;
use super::types::{Direction, Family, Named, Type};
use crate::go::code::{Code, RT, go};

/// The variable of an encoder or decoder. `{e}` is a pointer to it, and `{e:#}` its name.
pub struct Codec {
    name: Code,
    is_pointer: bool,
}

impl Codec {
    pub fn pointer(name: Code) -> Codec {
        Codec { name, is_pointer: true }
    }

    pub fn value(name: Code) -> Codec {
        Codec { name, is_pointer: false }
    }
}

impl Display for Codec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", if self.is_pointer || f.alternate() { "" } else { "&" }, self.name)
    }
}

/// A helper's variables. They give way to types with lower-case Go names.
pub struct Locals {
    pub e: Codec,
    pub d: Codec,
    /// The value that it writes or reads.
    pub v: Code,
    /// Free for an index or a key.
    pub i: Code,
    /// Free for an element.
    pub x: Code,
}

/// A step of the path to a refused value.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    Field(&'a str),
    Index(&'a Code),
    Key(&'a Code),
}

impl Step<'_> {
    /// A statement that takes this step and returns, if a value has been refused.
    pub fn check(self, e: &Codec) -> Code {
        let is_refused = match self {
            Step::Field(name) => go!("{e:#}.RefusedField({})", Code::quote(name)),
            Step::Index(index) => go!("{e:#}.RefusedIndex({index})"),
            Step::Key(key) => go!("{RT}.RefusedKey({e}, {key})"),
        };
        go!("if {is_refused} {{\nreturn\n}}\n")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Verb {
    Put,
    Get,
    /// Reads an exported error type as an `error`.
    Raise,
}

type Body = Box<dyn FnOnce(&mut Writer, &Locals) -> Code>;

/// The helpers that have been asked for. Their bodies wait in a queue, as types may be recursive.
#[derive(Default)]
pub struct Helpers {
    names: BTreeMap<(Verb, Type), String>,
    unwritten: VecDeque<(Verb, Type, String, Body)>,
}

impl Writer<'_> {
    fn helper<F: Clone + Into<Type> + 'static>(
        &mut self,
        verb: Verb,
        family: &F,
        body: impl FnOnce(&F, &mut Writer, &Locals) -> Code + 'static,
    ) -> String {
        let key = (verb, family.clone().into());
        if let Some(name) = self.helpers.names.get(&key) {
            return name.clone();
        }
        let noun: String = key.1.noun(self.exports).chars().take(60).collect();
        let name = self.names.package.fresh(&format!("{PREFIX}{verb:?}{noun}"));
        let family = family.clone();
        let body: Body = Box::new(move |writer, locals| body(&family, writer, locals));
        self.helpers.unwritten.push_back((verb, key.1.clone(), name.clone(), body));
        self.helpers.names.insert(key, name.clone());
        name
    }

    /// A statement that writes `value`: as it is if it is raw, and else by a helper with this body.
    pub fn put_by<F: Family + Clone + Into<Type> + 'static>(
        &mut self,
        family: &F,
        e: &Codec,
        value: &Code,
        body: impl FnOnce(&F, &mut Writer, &Locals) -> Code + 'static,
    ) -> Code {
        match family.is_raw(self.exports, Direction::ToRust) {
            true => go!("{RT}.Put({e}, {value})\n"),
            false => go!("{}({e}, {value})\n", self.helper(Verb::Put, family, body)),
        }
    }

    /// An expression that reads a value, likewise.
    pub fn get_by<F: Family + Clone + Into<Type> + 'static>(
        &mut self,
        family: &F,
        d: &Codec,
        body: impl FnOnce(&F, &mut Writer, &Locals) -> Code + 'static,
    ) -> Code {
        match family.is_raw(self.exports, Direction::ToGo) {
            true => go!("{RT}.Get[{}]({d})", family.go(self.exports)),
            false => go!("{}({d})", self.helper(Verb::Get, family, body)),
        }
    }

    /// The name of a helper that reads `error` as a Go `error`.
    pub fn raise(&mut self, error: &Named) -> String {
        self.helper(Verb::Raise, error, |error, writer, Locals { d, .. }| {
            go!("return {}\n", error.get(writer, d))
        })
    }

    /// Whether it holds a named type with fields: only through one can a Go value reach itself.
    pub fn nests(&self, ty: &Type) -> bool {
        let has_fields = |Named(id): &Named| !self.exports.types[id].body.field_types().is_empty();
        let mut nests = false;
        ty.walk(&mut |part| nests |= matches!(part, Type::Named(named) if has_fields(named)));
        nests
    }

    /// A statement that looks for a cycle through the values of type `target` in `extent`, if
    /// there could be one.
    pub fn visit(&self, target: &Type, e: &Codec, extent: Code) -> Code {
        if self.nests(target) { go!("{RT}.Visit({e}, {extent})\n") } else { Code::default() }
    }

    /// Statements that write `value`, which is a part of what the helper writes. If it is refused
    /// they add `step` to its path, and return.
    pub fn put_part(&mut self, ty: &Type, e: &Codec, value: &Code, step: Step) -> Code {
        let is_checked = ty.properties(self.known).has(Properties::CHECKED);
        ty.put(self, e, value) + if is_checked { step.check(e) } else { Code::default() }
    }

    /// Writes the helpers that have been asked for, and those that they need.
    pub fn write_helpers(&mut self) -> Code {
        let [e, d, v, i, x] = ["e", "d", "v", "i", "x"].map(|stem| self.local(stem));
        let locals = Locals { e: Codec::pointer(e), d: Codec::pointer(d), v, i, x };
        let Locals { e, d, v, .. } = &locals;
        let mut code = std::mem::take(&mut self.forwarders);
        while let Some((verb, ty, name, body)) = self.helpers.unwritten.pop_front() {
            let signature = match verb {
                Verb::Put => go!("({e} *{RT}.Encoder, {v} {})", ty.go(self.exports)),
                Verb::Get => go!("({d} *{RT}.Decoder) {}", ty.go(self.exports)),
                Verb::Raise => go!("({d} *{RT}.Decoder) error"),
            };
            code +=
                go!("func {}{signature} {{\n{}}}\n\n", Code::declare(&name), body(self, &locals));
        }
        code
    }
}
