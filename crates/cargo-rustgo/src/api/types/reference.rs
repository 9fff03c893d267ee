//! References and boxes.

use anyhow::Result;

use super::{Family, Hold, Inner, Kind, Mutable, Object, Type};
use crate::api::codec::{Codec, Locals};
use crate::api::file::Writer;
use crate::api::model::Exports;
use crate::api::properties::{Known, Properties};
use crate::api::record::Node;
use crate::go::code::{Code, go};

/// A `Box` or a reference.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pointer {
    pub hold: Hold,
    pub target: Box<Type>,
}

impl Hold {
    /// What holding something in this way adds to its properties.
    pub(super) fn properties(self) -> Properties {
        match self {
            Hold::Owned => Properties::NONE,
            Hold::Shared => Properties::BORROWS | Properties::NO_KEY,
            Hold::Mutable => Properties::MUTABLE | Properties::BORROWS | Properties::NO_KEY,
        }
    }

    /// Why something with the properties `held` cannot be held in this way.
    pub(super) fn fault(self, held: Properties) -> Option<&'static str> {
        Some(match self {
            Hold::Shared | Hold::Mutable if held.has(Properties::OWNS_OBJECT) => {
                "borrows something that holds objects by value, and objects cannot be copied: hold `&T`, as in `&[&T]`, or pass it by value"
            }
            Hold::Mutable if held.has(Properties::BORROWS_OBJECT) => {
                "has a `&mut` to references to objects, which cannot be copied back: use `Vec<&mut T>` or `&[&T]`"
            }
            // The export could point it at another argument's copy, which may be freed first.
            Hold::Mutable if held.has(Properties::DROPS_BORROW) => {
                "has a `&mut` to a type that both borrows and implements `Drop`: take it by value and return it, or use owned fields"
            }
            // Its contents travel back to Go.
            Hold::Mutable => return held.one_way_fault(),
            Hold::Owned | Hold::Shared => return None,
        })
    }
}

impl Pointer {
    /// The object that it borrows, if that is its target.
    pub fn borrowed_object(&self) -> Option<&Object> {
        let Type::Object(object) = &*self.target else { return None };
        (self.hold != Hold::Owned).then_some(object)
    }

    /// Whether Go has a pointer to the target's type, rather than that type.
    pub fn adds_pointer(&self, exports: &Exports) -> bool {
        match self.hold {
            Hold::Owned => false,
            Hold::Shared => self.target.kind(exports) == Kind::Value,
            Hold::Mutable => self.borrowed_object().is_none(),
        }
    }

    /// Statements that write what the Go pointer `value` points to.
    pub(super) fn put_target(&self, writer: &mut Writer, e: &Codec, value: &Code) -> Code {
        let put = self.target.put(writer, e, &go!("*{value}"));
        go!("if {value} == nil {{\n{e:#}.RefuseNil()\n}} else {{\n{put}}}\n")
    }

    fn put_body(&self, writer: &mut Writer, locals: &Locals) -> Code {
        let Locals { e, v, .. } = locals;
        let visit = writer.visit(&self.target, e, go!("{v}, 1"));
        match self.hold {
            Hold::Mutable => visit + Mutable::Pointer(self).put_for_later(writer, locals),
            Hold::Owned | Hold::Shared => visit + self.put_target(writer, e, v),
        }
    }
}

impl Family for Pointer {
    fn parse(tag: &str, rest: &[Node], inner: Inner) -> Result<Option<Self>> {
        let (hold, target) = match (tag, rest) {
            ("box", [target]) => (Hold::Owned, target),
            ("ref", [target]) => (Hold::Shared, target),
            ("mut", [target]) => (Hold::Mutable, target),
            _ => return Ok(None),
        };
        Ok(Some(Pointer { hold, target: inner(target)?.into() }))
    }

    fn parts(&self) -> Vec<&Type> {
        vec![&self.target]
    }

    fn go(&self, exports: &Exports) -> Code {
        go!("{}{}", if self.adds_pointer(exports) { "*" } else { "" }, self.target.go(exports))
    }

    fn noun(&self, exports: &Exports) -> String {
        self.target.noun(exports) + if self.adds_pointer(exports) { "Pointer" } else { "" }
    }

    fn kind(&self, exports: &Exports) -> Kind {
        match (self.hold, self.target.kind(exports)) {
            (Hold::Mutable, _) | (Hold::Shared, Kind::Value) => Kind::Nilable,
            (Hold::Owned, Kind::Value) | (Hold::Owned | Hold::Shared, Kind::View) => Kind::Value,
            (Hold::Owned | Hold::Shared, kind @ (Kind::Nilable | Kind::Optional)) => kind,
        }
    }

    fn zero(&self, exports: &Exports) -> Option<&'static str> {
        if self.adds_pointer(exports) { Some("nil") } else { self.target.zero(exports) }
    }

    fn properties(&self, known: &Known) -> Properties {
        if self.borrowed_object().is_some() {
            Properties::BORROWS_OBJECT | Hold::Shared.properties() | Properties::CHECKED
        } else if self.hold == Hold::Shared && matches!(*self.target, Type::Text(_)) {
            Properties::BORROWS | self.target.properties(known)
        } else {
            let nil = Properties::CHECKED.when(self.adds_pointer(known.exports));
            nil | self.hold.properties() | self.target.properties(known)
        }
    }

    fn put(&self, writer: &mut Writer, e: &Codec, value: &Code) -> Code {
        if self.borrowed_object().is_some() {
            Object::claim(e, value, self.hold)
        } else if self.adds_pointer(writer.exports) {
            writer.put_by(self, e, value, Pointer::put_body)
        } else {
            self.target.put(writer, e, value)
        }
    }

    fn get(&self, writer: &mut Writer, d: &Codec) -> Code {
        if !self.adds_pointer(writer.exports) {
            return self.target.get(writer, d);
        }
        writer.get_by(self, d, |pointer, writer, Locals { d, v, .. }| {
            go!("{v} := {}\nreturn &{v}\n", pointer.target.get(writer, d))
        })
    }

    fn fault(&self, known: &Known) -> Option<&'static str> {
        self.hold.fault(self.target.properties(known)).filter(|_| self.borrowed_object().is_none())
    }
}
