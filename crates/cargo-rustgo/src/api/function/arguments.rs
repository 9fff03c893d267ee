//! How a wrapper passes its arguments, and copies changes to them back.

use super::inlining::cost;
use super::{Parameter, Wrapper};
use crate::api::codec::Codec;
use crate::api::properties::Properties;
use crate::api::types::Type;
use crate::entry::Param;
use crate::go::code::{Code, RT, UNSAFE, go};

impl Wrapper<'_, '_> {
    /// Passes `pointer`. For a slice it is the address of `value`'s elements.
    pub(super) fn pass_pointer(&mut self, param: Param, pointer: &Code, value: &Code) {
        // A future keeps its arguments while the goroutine's stack moves. Results come after those.
        if self.holds.has(Properties::CALLS_GO) || self.function.awaits && self.task.is_none() {
            self.body += go!("{RT}.Escape({pointer})\n");
        }
        let mut words = go!("uintptr({UNSAFE}.Pointer({pointer}))");
        if let Param::Slice { .. } = param {
            words += go!(", len({value})");
        }
        self.cost += cost::WORD * param.words().len();
        self.passed.push((param, words));
    }

    pub(super) fn pass_arguments(&mut self) {
        let mut direct = Vec::new();
        for Parameter { name, ty, param, fields } in &self.parameters {
            direct.extend(param.map(|param| (name.clone(), ty.clone(), param)));
            for Parameter { name: field, ty, param, .. } in fields {
                direct.extend(param.map(|param| (go!("{name}.{field}"), ty.clone(), param)));
                self.cost += cost::FIELD;
            }
        }
        for (value, ty, param) in direct {
            self.pass(&value, &ty, param);
        }
        if self.parameters.iter().any(|it| it.param.is_none() && it.fields.is_empty()) {
            self.encode_arguments();
        }
    }

    /// Passes a value that needs no message.
    fn pass(&mut self, value: &Code, ty: &Type, param: Param) {
        let exports = self.writer.exports;
        let pointer = match (param, ty) {
            (Param::Bits, _) => {
                self.cost += if ty.word_needs_call(exports) { cost::CALL } else { cost::WORD };
                return self.passed.push((param, ty.to_word(exports, value)));
            }
            (Param::Slice { .. }, Type::Text(_)) => go!("{UNSAFE}.StringData({value})"),
            (Param::Slice { .. }, _) => go!("{UNSAFE}.SliceData({value})"),
            (Param::Pointer { .. }, _) if ty.is_nilable(exports) => value.clone(),
            (Param::Pointer { .. }, _) => go!("&{value}"),
        };
        if param.is_writable() {
            self.body += go!("{RT}.Written({UNSAFE}.Pointer({pointer}))\n");
            self.cost += cost::WRITTEN;
        }
        self.pass_pointer(param, &pointer, value);
    }

    /// Whether a `&mut` lies inside an argument. Closures then copy all changes back, which allocates.
    fn has_inner_mutable(&self) -> bool {
        let by_wire = self.parameters.iter().filter(|parameter| parameter.param.is_none());
        let within = by_wire.map(|parameter| parameter.ty.within_mutable());
        self.writer.known.of_all(within).has(Properties::MUTABLE)
    }

    fn encode_arguments(&mut self) {
        let (e, by_closure) = (Codec::pointer(self.variable("in")), self.has_inner_mutable());
        self.body += go!("{e} := {RT}.NewEncoder(\"{}\")\ndefer {e}.Release()\n", self.name);
        // Rust compares the `&mut` arguments that it gets as pointers. The others are compared here.
        let mut mutables: Vec<(usize, Code, bool)> = Vec::new();
        for (index, Parameter { name, ty, param, .. }) in self.parameters.iter().enumerate() {
            let (in_place, extent) = (param.is_some_and(Param::is_writable), ty.extent(name));
            let mut code = match (param, ty.as_mutable()) {
                (None, Some(mutable)) if !by_closure => mutable.put(self.writer, &e, name),
                (None, _) => ty.put(self.writer, &e, name),
                (Some(_), _) if in_place && by_closure => go!("{RT}.Writable({e}, {extent})\n"),
                (Some(_), _) => Code::default(),
            };
            if !by_closure && (in_place || ty.as_mutable().is_some()) {
                for (other, memory, _) in mutables.iter().filter(|other| !(in_place && other.2)) {
                    code += go!("{RT}.Disjoint({e}, {extent}, {other}, {memory})\n");
                }
                mutables.push((index, extent, in_place));
            }
            if !code.is_empty() {
                self.body += go!("{e}.Argument({index}, \"{name}\")\n{code}");
            }
        }
        self.encoder = Some(e);
    }

    /// Statements that copy Rust's changes to the `&mut` arguments on the wire back from `d`.
    pub(super) fn updates(&mut self, d: &Codec) -> Code {
        if let Some(e) = self.encoder.as_ref().filter(|_| self.has_inner_mutable()) {
            return go!("defer {e}.Update({d})\n");
        }
        let (index, mut refills) = (self.variable("i"), Code::default());
        for Parameter { name, ty, param, .. } in self.parameters.iter().rev() {
            if let (None, Some(mutable)) = (param, ty.as_mutable()) {
                refills += mutable.refill(self.writer, d, name, &index);
            }
        }
        if refills.is_empty() { refills } else { go!("defer func() {{\n{refills}}}()\n") }
    }
}
