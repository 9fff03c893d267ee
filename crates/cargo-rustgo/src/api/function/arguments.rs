//! How a wrapper passes its arguments, and copies changes to them back.

use super::{Parameter, Wrapper, calls_back};
use crate::api::codec::extent;
use crate::api::model::Type;
use crate::api::rules::MUTABLE;
use crate::entry::Param;

impl Wrapper<'_, '_> {
    pub(super) fn pass_pointer(&mut self, param: Param, pointer: &str, length_of: Option<&str>) {
        if self.parameters.iter().any(|parameter| calls_back(&parameter.ty)) {
            self.body += &format!("rt.Escape({pointer})\n");
        }
        self.params.push(param);
        self.words.push(format!("uintptr(unsafe.Pointer({pointer}))"));
        self.words.extend(length_of.map(|value| format!("len({value})")));
    }

    pub(super) fn pass_arguments(&mut self) {
        let exports = self.writer.exports;
        for index in 0..self.parameters.len() {
            let Parameter { name, ty, param: Some(param) } = &self.parameters[index] else {
                continue;
            };
            let (name, param) = (name.clone(), *param);
            let written = match param {
                Param::Slice { writable: true, .. } => Some(format!("unsafe.SliceData({name})")),
                Param::Pointer { writable: true, .. } => Some(name.clone()),
                _ => None,
            };
            if let Some(pointer) = written {
                self.body += &format!("rt.Written(unsafe.Pointer({pointer}))\n");
            }
            match (param, ty) {
                (Param::Bits | Param::Count, _) => {
                    self.words.push(exports.word_of(ty, &name));
                    self.params.push(param);
                }
                (Param::Slice { .. }, Type::Text { .. }) => {
                    self.pass_pointer(param, &format!("unsafe.StringData({name})"), Some(&name))
                }
                (Param::Slice { .. }, _) => {
                    self.pass_pointer(param, &format!("unsafe.SliceData({name})"), Some(&name))
                }
                _ if exports.is_nilable(ty) => self.pass_pointer(param, &name, None),
                _ => self.pass_pointer(param, &format!("&{name}"), None),
            }
        }
        if self.parameters.iter().any(|parameter| parameter.param.is_none()) {
            self.encode_arguments();
        }
    }

    /// Whether a `&mut` lies inside an argument. Closures then copy all changes back, which allocates.
    fn has_inner_mutable(&self) -> bool {
        self.parameters.iter().filter(|parameter| parameter.param.is_none()).any(
            |Parameter { ty, .. }| {
                self.writer.traits.of(if ty.is_mutable_memory() { ty.parts()[0] } else { ty })
                    & MUTABLE
                    != 0
            },
        )
    }

    fn encode_arguments(&mut self) {
        let (encoder, by_closure) = (self.variable("in"), self.has_inner_mutable());
        self.body +=
            &format!("{encoder} := rt.NewEncoder(\"{}\")\ndefer {encoder}.Release()\n", self.name);
        // Rust compares the `&mut` arguments that it gets as pointers. The others are compared here.
        let mut mutables: Vec<(usize, String, bool)> = Vec::new();
        for (index, Parameter { name, ty, param }) in self.parameters.iter().enumerate() {
            let in_place = matches!(
                param,
                Some(Param::Pointer { writable: true, .. } | Param::Slice { writable: true, .. })
            );
            let mut code = match param {
                None if ty.is_mutable_memory() && !by_closure => {
                    self.writer.put_target(ty, &encoder, name)
                }
                None => self.writer.put(ty, &encoder, name),
                Some(_) if in_place && by_closure => {
                    format!("rt.Writable({encoder}, {})\n", extent(ty, name))
                }
                Some(_) => String::new(),
            };
            if !by_closure && (in_place || ty.is_mutable_memory()) {
                for (other, memory, _) in
                    mutables.iter().filter(|(_, _, other_in_place)| !(in_place && *other_in_place))
                {
                    code += &format!(
                        "rt.Disjoint({encoder}, {}, {other}, {memory})\n",
                        extent(ty, name)
                    );
                }
                mutables.push((index, extent(ty, name), in_place));
            }
            if !code.is_empty() {
                self.body += &format!("{encoder}.Argument({index}, \"{name}\")\n{code}");
            }
        }
        self.encoder = Some(encoder);
    }

    /// Statements that copy Rust's changes to the `&mut` arguments on the wire back from `decoder`.
    pub(super) fn updates(&mut self, decoder: &str) -> String {
        if self.has_inner_mutable() {
            return format!(
                "defer {}.Update({decoder})\n",
                self.encoder.as_deref().unwrap_or_default()
            );
        }
        let index = self.variable("i");
        let changed = self
            .parameters
            .iter()
            .rev()
            .filter(|parameter| parameter.param.is_none() && parameter.ty.is_mutable_memory());
        let refills: String = changed
            .map(|Parameter { name, ty, .. }| self.writer.refill(ty, decoder, name, &index))
            .collect();
        if refills.is_empty() { refills } else { format!("defer func() {{\n{refills}}}()\n") }
    }
}
