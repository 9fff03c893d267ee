//! A `&mut` in a message: Rust gets a copy, and Go then takes over the changes.

use super::{Family, Hold, Pointer, Slice, Type};
use crate::api::codec::{Codec, Locals};
use crate::api::file::Writer;
use crate::go::code::{Code, RT, go};

/// A `&mut` to something that is not an object.
#[derive(Clone, Copy)]
pub enum Mutable<'a> {
    Pointer(&'a Pointer),
    Slice(&'a Slice),
}

impl Type {
    pub fn as_mutable(&self) -> Option<Mutable<'_>> {
        if let Type::Slice(slice @ Slice { hold: Hold::Mutable, .. }) = self {
            return Some(Mutable::Slice(slice));
        }
        let Type::Pointer(pointer @ Pointer { hold: Hold::Mutable, .. }) = self else {
            return None;
        };
        pointer.borrowed_object().is_none().then_some(Mutable::Pointer(pointer))
    }

    /// What it refers to if it is such a `&mut`, and otherwise itself.
    pub fn within_mutable(&self) -> &Type {
        self.as_mutable().map_or(self, Mutable::target)
    }

    /// The address and the number of the values that `value`, a Go pointer or slice, covers.
    pub fn extent(&self, value: &Code) -> Code {
        if matches!(self, Type::Slice(_)) { Slice::extent(value) } else { go!("{value}, 1") }
    }
}

impl<'a> Mutable<'a> {
    fn target(self) -> &'a Type {
        match self {
            Mutable::Pointer(pointer) => &pointer.target,
            Mutable::Slice(slice) => &slice.element,
        }
    }

    /// Statements that write what it refers to, and leave the copying back to the caller.
    pub fn put(self, writer: &mut Writer, e: &Codec, value: &Code) -> Code {
        match self {
            Mutable::Pointer(pointer) => pointer.put_target(writer, e, value),
            Mutable::Slice(slice) => slice.owned().put(writer, e, value),
        }
    }

    /// Statements that overwrite what it refers to. `i` is a free name.
    pub fn refill(self, writer: &mut Writer, d: &Codec, value: &Code, i: &Code) -> Code {
        let get = self.target().get(writer, d);
        match self {
            Mutable::Pointer(_) => go!("*{value} = {get}\n"),
            Mutable::Slice(_) => {
                go!("for {i} := range {RT}.Get[int]({d}) {{\n{value}[{i}] = {get}\n}}\n")
            }
        }
    }

    /// The body of a helper that writes it, and has the encoder copy it back.
    pub(super) fn put_for_later(self, writer: &mut Writer, locals: &Locals) -> Code {
        let Locals { e, d, v, i, .. } = locals;
        let (put, refill) = (self.put(writer, e, v), self.refill(writer, d, v, i));
        let extent = match self {
            Mutable::Pointer(_) => go!("{v}, 1"),
            Mutable::Slice(_) => Slice::extent(v),
        };
        put + go!("{RT}.Writable({e}, {extent})\n")
            + go!("{e}.Later(func({d} *{RT}.Decoder) {{\n{refill}}})\n")
    }
}
