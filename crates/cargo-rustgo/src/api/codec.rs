//! Go code that writes values to the wire and reads them from it.

use super::file::Writer;
use super::identifiers::PREFIX;
use super::model::{Body, Field, Hold, Type};

/// A function of `rustgo_wire.go`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Helper {
    Put(Type),
    Get(Type),
    /// Reads an exported error type as an `error`.
    GetError(Type),
}

/// Helpers' variables, which a type with a lower-case Go name could otherwise be hidden by.
pub struct Locals {
    pub e: String,
    pub d: String,
    pub v: String,
    pub i: String,
    pub x: String,
}

/// Turns an expression for a pointer into one on which its methods can be called.
fn receiver(pointer: &str) -> &str {
    pointer.trim_start_matches('&')
}

impl Writer<'_> {
    pub fn helper(&mut self, helper: Helper) -> String {
        if let Some(name) = self.helper_names.get(&helper) {
            return name.clone();
        }
        let (verb, ty) = match &helper {
            Helper::Put(ty) => ("Put", ty),
            Helper::Get(ty) => ("Get", ty),
            Helper::GetError(ty) => ("Raise", ty),
        };
        let noun: String = self.exports.mangle(ty).chars().take(60).collect();
        let name = self.names.package.fresh(&format!("{PREFIX}{verb}{noun}"));
        self.helper_names.insert(helper.clone(), name.clone());
        self.unwritten.push_back(helper);
        name
    }

    /// A name for a variable that hides nothing in the package.
    pub fn local(&self, stem: &str) -> String {
        let mut name = stem.to_owned();
        while self.names.is_generated(&name) {
            name.push('_');
        }
        name
    }

    /// Whether its Go memory is its form on the wire, going to Rust or else coming from it.
    fn is_raw(&self, ty: &Type, to_rust: bool) -> bool {
        match self.exports.innermost(ty) {
            Type::Scalar(scalar) => !to_rust || !matches!(scalar.rust, "usize" | "char"),
            Type::Duration => !to_rust,
            Type::Array(_, inner) => self.is_raw(inner, to_rust),
            Type::Named(id) => !to_rust && matches!(self.exports.types[id].body, Body::Enum(..)),
            _ => false,
        }
    }

    /// Returns a statement that writes `value` to the encoder at `e`.
    pub fn put(&mut self, ty: &Type, e: &str, value: &str) -> String {
        let method = |name: &str| format!("{}.{name}({value})\n", receiver(e));
        match ty {
            _ if self.is_raw(ty, true) => format!("rt.Put({e}, {value})\n"),
            Type::Scalar(scalar) => method(if scalar.rust == "char" { "Rune" } else { "Size" }),
            Type::Text { utf8, .. } => method(if *utf8 { "Text" } else { "Bytes" }),
            Type::Duration => method("Duration"),
            Type::Time => method("Time"),
            Type::Context => method("Context"),
            Type::Reader { kept } => format!("{}.Reader({value}, {kept})\n", receiver(e)),
            Type::Writer { kept } => format!("{}.Writer({value}, {kept})\n", receiver(e)),
            Type::Object(_) => format!("rt.PutObject({e}, {value}, false)\n"),
            Type::Pointer(Hold::Shared, inner) if matches!(**inner, Type::Object(_)) => {
                format!("rt.PutObject({e}, {value}, true)\n")
            }
            Type::Pointer(_, inner) if !self.exports.adds_pointer(ty) => self.put(inner, e, value),
            Type::Slice(Hold::Shared, inner) => {
                self.put(&Type::Slice(Hold::Owned, inner.clone()), e, value)
            }
            Type::Slice(Hold::Owned, inner) if self.is_raw(inner, true) => {
                format!("rt.PutSlice({e}, {value})\n")
            }
            _ => format!("{}({e}, {value})\n", self.helper(Helper::Put(ty.clone()))),
        }
    }

    /// Like `put` for what a `&mut` refers to, but leaves the copying back to the caller.
    pub fn put_target(&mut self, ty: &Type, e: &str, value: &str) -> String {
        match ty {
            Type::Slice(_, inner) => self.put(&Type::Slice(Hold::Owned, inner.clone()), e, value),
            _ => {
                let put = self.put(ty.parts()[0], e, &format!("*{value}"));
                format!("if {value} == nil {{\n{}.RefuseNil()\n}} else {{\n{put}}}\n", receiver(e))
            }
        }
    }

    /// Returns statements that overwrite what a `&mut` refers to. `index` is a free name.
    pub fn refill(&mut self, ty: &Type, d: &str, value: &str, index: &str) -> String {
        let get = self.get(ty.parts()[0], d);
        match ty {
            Type::Slice(..) => {
                format!("for {index} := range rt.Get[int]({d}) {{\n{value}[{index}] = {get}\n}}\n")
            }
            _ => format!("*{value} = {get}\n"),
        }
    }

    /// Returns an expression that reads a value from the decoder at `d`.
    pub fn get(&mut self, ty: &Type, d: &str) -> String {
        let exports = self.exports;
        match ty {
            _ if self.is_raw(ty, false) => format!("rt.Get[{}]({d})", exports.go_type(ty)),
            Type::Text { .. } => format!("{}.Text()", receiver(d)),
            Type::Time => format!("{}.Time()", receiver(d)),
            Type::Object(id) => {
                self.new_object(&exports.types[id].label.go, &format!("rt.Get[uint64]({d})"))
            }
            Type::Pointer(_, inner) if !exports.adds_pointer(ty) => self.get(inner, d),
            Type::Slice(_, inner) if self.is_raw(inner, false) => {
                format!("rt.GetSlice[{}]({d})", &exports.go_type(ty)[2..])
            }
            Type::Slice(Hold::Shared | Hold::Mutable, inner) => {
                self.get(&Type::Slice(Hold::Owned, inner.clone()), d)
            }
            _ => format!("{}({d})", self.helper(Helper::Get(ty.clone()))),
        }
    }

    /// Writes the helpers that have been asked for, and those that they need.
    pub fn helpers(&mut self) -> String {
        let [e, d, v, i, x] = ["e", "d", "v", "i", "x"].map(|stem| self.local(stem));
        let locals = Locals { e, d, v, i, x };
        let Locals { e, d, v, .. } = &locals;
        let mut text = std::mem::take(&mut self.relays);
        while let Some(helper) = self.unwritten.pop_front() {
            let name = self.helper_names[&helper].clone();
            let (signature, body) = match &helper {
                Helper::Put(ty) => (
                    format!("({e} *rt.Encoder, {v} {})", self.exports.go_type(ty)),
                    self.visit(ty, &locals) + &self.put_body(ty, &locals),
                ),
                Helper::Get(ty) => (
                    format!("({d} *rt.Decoder) {}", self.exports.go_type(ty)),
                    self.get_body(ty, &locals),
                ),
                Helper::GetError(ty) => {
                    (format!("({d} *rt.Decoder) error"), format!("return {}\n", self.get(ty, d)))
                }
            };
            text += &format!("func {name}{signature} {{\n{body}}}\n\n");
        }
        text
    }

    /// Whether it holds a named type with fields: only through one can a Go value reach itself.
    fn nests(&self, ty: &Type) -> bool {
        ty.contains(|part| matches!(part, Type::Named(id) if !self.exports.types[id].body.field_types().is_empty()))
    }

    /// A statement that looks for a cycle through a pointer, slice or map, or nothing.
    fn visit(&self, ty: &Type, Locals { e, v, .. }: &Locals) -> String {
        match ty {
            _ if !self.nests(ty) => String::new(),
            Type::Map(..) => format!("rt.VisitMap({e}, {v})\n"),
            _ if matches!(ty, Type::Slice(..)) || self.exports.adds_pointer(ty) => {
                format!("rt.Visit({e}, {})\n", extent(ty, v))
            }
            _ => String::new(),
        }
    }

    fn put_body(&mut self, ty: &Type, locals: &Locals) -> String {
        let Locals { e, d, v, i, x } = locals;
        match ty {
            _ if ty.is_mutable_memory() => {
                let (put, refill) = (self.put_target(ty, e, v), self.refill(ty, d, v, i));
                format!(
                    "{put}rt.Writable({e}, {})\n{e}.Later(func({d} *rt.Decoder) {{\n{refill}}})\n",
                    extent(ty, v)
                )
            }
            Type::Array(_, inner) => {
                format!("for {i} := range {v} {{\n{}}}\n", self.put(inner, e, &format!("{v}[{i}]")))
            }
            Type::Slice(_, inner) => {
                format!(
                    "rt.Put({e}, len({v}))\nfor {i} := range {v} {{\n{}}}\n",
                    self.put(inner, e, &format!("{v}[{i}]"))
                )
            }
            Type::Pointer(..) => self.put_target(ty, e, v),
            Type::Option(inner) => {
                let value = if self.exports.adds_pointer(ty) { format!("*{v}") } else { v.clone() };
                format!(
                    "rt.Put({e}, {v} != nil)\nif {v} != nil {{\n{}}}\n",
                    self.put(inner, e, &value)
                )
            }
            Type::Tuple(parts) => parts
                .iter()
                .enumerate()
                .map(|(index, part)| self.put(part, e, &format!("{v}.F{index}")))
                .collect(),
            Type::Map(key, value) => {
                format!(
                    "rt.Put({e}, len({v}))\nfor {i}, {x} := range {v} {{\n{}{}}}\n",
                    self.put(key, e, i),
                    self.put(value, e, x)
                )
            }
            Type::Func(func) => {
                let frame = self.local("frame");
                let serve = if func.by_word {
                    self.serve_by_word(func, &frame, v)
                } else {
                    self.serve(func, &frame, locals)
                };
                format!(
                    "if {v} == nil {{\n{e}.RefuseNil()\nreturn\n}}\n{e}.Callback({}, func({frame} *rt.Frame) {{\n{serve}}})\n",
                    func.kept
                )
            }
            Type::Named(id) => {
                let body = &self.exports.types[id].body;
                let put = self.put_named(ty, body, locals);
                if body.field_types().iter().any(|field| self.nests(field)) {
                    format!("if !{e}.Enter() {{\nreturn\n}}\n{put}{e}.Leave()\n")
                } else {
                    put
                }
            }
            _ => unreachable!("{ty:?} is written without a helper"),
        }
    }

    fn put_fields(&mut self, fields: &[Field], e: &str, v: &str) -> String {
        fields
            .iter()
            .map(|field| self.put(&field.ty, e, &format!("{v}.{}", field.label.go)))
            .collect()
    }

    fn put_named(&mut self, ty: &Type, body: &Body, Locals { e, v, .. }: &Locals) -> String {
        match body {
            Body::Struct(fields) => self.put_fields(fields, e, v),
            Body::Newtype(inner) if self.exports.underlying(ty).is_none() => {
                self.put(inner, e, &format!("{v}.F0"))
            }
            Body::Newtype(inner) => {
                self.put(inner, e, &format!("{}({v})", self.exports.go_type(inner)))
            }
            Body::Enum(_, variants) => {
                let names: Vec<_> = variants.iter().map(|(label, _)| label.go.as_str()).collect();
                format!(
                    "switch {v} {{\ncase {}:\nrt.Put({e}, {v})\ndefault:\n{e}.RefuseVariant(uint64({v}))\n}}\n",
                    names.join(", ")
                )
            }
            Body::Union(variants) => {
                let mut text = format!("switch {v} := {v}.(type) {{\n");
                if variants.iter().all(|(_, fields)| fields.is_empty()) {
                    text = format!("switch {v}.(type) {{\n");
                }
                for (index, (label, fields)) in variants.iter().enumerate() {
                    text += &format!(
                        "case {}:\nrt.Put({e}, uint32({index}))\n{}",
                        label.go,
                        self.put_fields(fields, e, v)
                    );
                }
                text + &format!("case nil:\n{e}.RefuseNil()\ndefault:\n{e}.RefuseForeign()\n}}\n")
            }
            Body::Object => unreachable!("an object is written without a helper"),
        }
    }

    fn get_body(&mut self, ty: &Type, Locals { d, v, i, x, .. }: &Locals) -> String {
        let (exports, go) = (self.exports, self.exports.go_type(ty));
        match ty {
            Type::Array(_, inner) => format!(
                "var {v} {go}\nfor {i} := range {v} {{\n{v}[{i}] = {}\n}}\nreturn {v}\n",
                self.get(inner, d)
            ),
            Type::Slice(_, inner) => {
                format!(
                    "{v} := make({go}, rt.Get[int]({d}))\nfor {i} := range {v} {{\n{v}[{i}] = {}\n}}\nreturn {v}\n",
                    self.get(inner, d)
                )
            }
            Type::Pointer(_, inner) => format!("{v} := {}\nreturn &{v}\n", self.get(inner, d)),
            Type::Option(inner) => {
                let get = self.get(inner, d);
                let some = if exports.adds_pointer(ty) {
                    format!("{v} := {get}\nreturn &{v}\n")
                } else {
                    format!("return {get}\n")
                };
                format!("if !rt.Get[bool]({d}) {{\nreturn nil\n}}\n{some}")
            }
            Type::Tuple(parts) => {
                let values: Vec<_> = parts.iter().map(|part| self.get(part, d)).collect();
                format!("return {go}{{{}}}\n", values.join(", "))
            }
            Type::Map(key, value) => {
                let (key, value) = (self.get(key, d), self.get(value, d));
                format!(
                    "{i} := rt.Get[int]({d})\n{v} := make({go}, {i})\nfor range {i} {{\n{x} := {key}\n{v}[{x}] = {value}\n}}\nreturn {v}\n"
                )
            }
            Type::Named(id) => match &exports.types[id].body {
                Body::Struct(fields) => self.get_fields(&go, fields, d),
                Body::Newtype(inner) if exports.underlying(ty).is_none() => {
                    format!("return {go}{{{}}}\n", self.get(inner, d))
                }
                Body::Newtype(inner) => format!("return {go}({})\n", self.get(inner, d)),
                Body::Union(variants) => {
                    let mut text = format!("switch rt.Get[uint32]({d}) {{\n");
                    for (index, (label, fields)) in variants.iter().enumerate() {
                        text += &if index + 1 == variants.len() {
                            "default:\n".into()
                        } else {
                            format!("case {index}:\n")
                        };
                        text += &self.get_fields(&label.go, fields, d);
                    }
                    text + "}\n"
                }
                Body::Enum(..) | Body::Object => unreachable!("{id} is read without a helper"),
            },
            _ => unreachable!("{ty:?} is read without a helper, or never"),
        }
    }

    /// Go makes the calls in a literal from left to right.
    fn get_fields(&mut self, name: &str, fields: &[Field], d: &str) -> String {
        let values: String = fields
            .iter()
            .map(|field| format!("\n{}: {},", field.label.go, self.get(&field.ty, d)))
            .collect();
        format!("return {name}{{{values}{}}}\n", if fields.is_empty() { "" } else { "\n" })
    }
}

/// The address and the number of the values that a Go pointer or slice covers.
pub fn extent(ty: &Type, value: &str) -> String {
    if matches!(ty, Type::Slice(..)) {
        format!("unsafe.SliceData({value}), len({value})")
    } else {
        format!("{value}, 1")
    }
}
