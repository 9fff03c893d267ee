//! Arrays, slices and vectors.

use anyhow::{Result, ensure};

use super::{Direction, Family, Hold, Inner, Kind, Mutable, Number, Type};
use crate::api::codec::{Codec, Locals, Step};
use crate::api::file::Writer;
use crate::api::model::Exports;
use crate::api::properties::{Known, Properties};
use crate::api::record::Node;
use crate::go::code::{Code, RT, UNSAFE, go};

/// The largest array, in elements. Go's compiler refuses much larger variables.
const MAX_ARRAY: u64 = 1 << 30;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Array {
    length: u64,
    element: Box<Type>,
}

/// A `Vec` or a slice.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slice {
    pub hold: Hold,
    /// Whether it has other owners, so that nothing can be moved out of it.
    counted: bool,
    pub element: Box<Type>,
}

fn element(ty: &Type, exports: &Exports) -> Code {
    if ty.is_number(Number::U8) { go!("byte") } else { ty.go(exports) }
}

fn put_each(element: &Type, writer: &mut Writer, Locals { e, v, i, .. }: &Locals) -> Code {
    let put = writer.put_part(element, e, &go!("{v}[{i}]"), Step::Index(i));
    go!("for {i} := range {v} {{\n{put}}}\n")
}

fn get_each(element: &Type, writer: &mut Writer, Locals { d, v, i, .. }: &Locals) -> Code {
    go!("for {i} := range {v} {{\n{v}[{i}] = {}\n}}\nreturn {v}\n", element.get(writer, d))
}

impl Family for Array {
    fn parse(tag: &str, rest: &[Node], inner: Inner) -> Result<Option<Self>> {
        let ("array", [length, element]) = (tag, rest) else { return Ok(None) };
        let length = length.int()?;
        ensure!(
            length <= MAX_ARRAY,
            "it has an array of more than {MAX_ARRAY} elements: use a slice"
        );
        Ok(Some(Array { length, element: inner(element)?.into() }))
    }

    fn parts(&self) -> Vec<&Type> {
        vec![&self.element]
    }

    fn go(&self, exports: &Exports) -> Code {
        go!("[{}]{}", self.length, element(&self.element, exports))
    }

    fn noun(&self, exports: &Exports) -> String {
        self.element.noun(exports) + "Array"
    }

    fn kind(&self, _: &Exports) -> Kind {
        Kind::Value
    }

    fn zero(&self, _: &Exports) -> Option<&'static str> {
        None
    }

    fn properties(&self, known: &Known) -> Properties {
        self.element.properties(known)
    }

    fn put(&self, writer: &mut Writer, e: &Codec, value: &Code) -> Code {
        writer.put_by(self, e, value, |array, writer, locals| {
            put_each(&array.element, writer, locals)
        })
    }

    fn get(&self, writer: &mut Writer, d: &Codec) -> Code {
        writer.get_by(self, d, |array, writer, locals| {
            go!("var {} {}\n", locals.v, array.go(writer.exports))
                + get_each(&array.element, writer, locals)
        })
    }

    fn is_raw(&self, exports: &Exports, direction: Direction) -> bool {
        self.element.is_raw(exports, direction)
    }
}

impl Slice {
    /// The `Vec` of the same elements, which has the same form in a message.
    pub fn owned(&self) -> Slice {
        Slice { hold: Hold::Owned, counted: false, element: self.element.clone() }
    }

    /// The Go type of its elements.
    pub fn go_element(&self, exports: &Exports) -> Code {
        element(&self.element, exports)
    }

    /// The address and the number of the elements of `value`.
    pub fn extent(value: &Code) -> Code {
        go!("{UNSAFE}.SliceData({value}), len({value})")
    }

    fn put_body(&self, writer: &mut Writer, locals: &Locals) -> Code {
        let Locals { e, v, .. } = locals;
        let visit = writer.visit(&self.element, e, Slice::extent(v));
        match self.hold {
            Hold::Mutable => visit + Mutable::Slice(self).put_for_later(writer, locals),
            Hold::Owned | Hold::Shared => {
                visit + go!("{RT}.Put({e}, len({v}))\n") + put_each(&self.element, writer, locals)
            }
        }
    }
}

impl Family for Slice {
    fn parse(tag: &str, rest: &[Node], inner: Inner) -> Result<Option<Self>> {
        let (hold, element) = match (tag, rest) {
            ("vec" | "counted slice", [element]) => (Hold::Owned, element),
            ("slice", [element]) => (Hold::Shared, element),
            ("mut slice", [element]) => (Hold::Mutable, element),
            _ => return Ok(None),
        };
        Ok(Some(Slice { hold, counted: tag == "counted slice", element: inner(element)?.into() }))
    }

    fn parts(&self) -> Vec<&Type> {
        vec![&self.element]
    }

    fn go(&self, exports: &Exports) -> Code {
        go!("[]{}", self.go_element(exports))
    }

    fn noun(&self, exports: &Exports) -> String {
        self.element.noun(exports) + "Slice"
    }

    fn kind(&self, _: &Exports) -> Kind {
        Kind::View
    }

    fn zero(&self, _: &Exports) -> Option<&'static str> {
        Some("nil")
    }

    fn properties(&self, known: &Known) -> Properties {
        Properties::NO_KEY | self.hold.properties() | self.element.properties(known)
    }

    fn put(&self, writer: &mut Writer, e: &Codec, value: &Code) -> Code {
        match self.hold {
            Hold::Mutable => writer.put_by(self, e, value, Slice::put_body),
            Hold::Owned | Hold::Shared
                if self.element.is_raw(writer.exports, Direction::ToRust) =>
            {
                go!("{RT}.PutSlice({e}, {value})\n")
            }
            Hold::Owned | Hold::Shared => writer.put_by(&self.owned(), e, value, Slice::put_body),
        }
    }

    fn get(&self, writer: &mut Writer, d: &Codec) -> Code {
        if self.element.is_raw(writer.exports, Direction::ToGo) {
            return go!("{RT}.GetSlice[{}]({d})", self.go_element(writer.exports));
        }
        writer.get_by(&self.owned(), d, |slice, writer, locals @ Locals { d, v, .. }| {
            go!("{v} := make({}, {RT}.Get[int]({d}))\n", slice.go(writer.exports))
                + get_each(&slice.element, writer, locals)
        })
    }

    fn fault(&self, known: &Known) -> Option<&'static str> {
        let hold = if self.counted { Hold::Shared } else { self.hold };
        hold.fault(self.element.properties(known))
    }
}
