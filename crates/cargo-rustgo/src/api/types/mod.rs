//! The Go side of each Rust type: one file for each family, as in `crates/rustgo/src/types`.
//!
//! To add one, implement [`Family`] in a new file, and list it in `families!` below.

mod address;
mod array;
mod big;
mod dynamic;
mod go_value;
mod interface;
mod map;
mod mutable;
mod named;
mod object;
mod option;
mod reference;
mod scalar;
mod text;
mod time;
mod tuple;
mod word;

use anyhow::{Result, bail, ensure};

pub use array::{Array, Slice};
pub use go_value::GoValue;
pub use map::Map;
pub use mutable::Mutable;
pub use named::Named;
pub use object::Object;
pub use option::Optional;
pub use reference::Pointer;
pub use scalar::{Number, Scalar};
pub use text::Text;
pub use time::Time;
pub use word::Word;

use super::codec::Codec;
use super::file::Writer;
use super::model::{Exports, Value};
use super::properties::{Known, Properties};
use super::record::{DAMAGED, MAX_NESTING, Node, too_deep};
use crate::go::code::Code;

/// All that the generator knows of one kind of type.
///
/// The methods that have a default name faster ways, or further uses, which a type can do without.
pub trait Family {
    /// Reads the shape that Rust's `Type::SHAPE` wrote, or returns `None` for another family's tag.
    fn parse(tag: &str, rest: &[Node], inner: Inner) -> Result<Option<Self>>
    where
        Self: Sized;

    /// The types directly inside it, without looking through names.
    fn parts(&self) -> Vec<&Type>;

    /// Its Go type.
    fn go(&self, exports: &Exports) -> Code;

    /// Stands for it in the names of helpers.
    fn noun(&self, exports: &Exports) -> String;

    /// How references and `Option` treat its Go type.
    fn kind(&self, exports: &Exports) -> Kind;

    /// The literal for its zero value, unless that is `T{}`.
    fn zero(&self, exports: &Exports) -> Option<&'static str>;

    /// What it and its parts hold.
    fn properties(&self, known: &Known) -> Properties;

    /// Statements that check `value` and write it to the encoder `e`.
    fn put(&self, writer: &mut Writer, e: &Codec, value: &Code) -> Code;

    /// An expression that reads a value from the decoder `d`.
    fn get(&self, writer: &mut Writer, d: &Codec) -> Code;

    /// Why no export can use it, and what to write instead.
    fn fault(&self, _: &Known) -> Option<&'static str> {
        None
    }

    /// Whether its Go memory is its form in a message, with no check on the way.
    fn is_raw(&self, _: &Exports, _: Direction) -> bool {
        false
    }

    /// How it is converted from and to a word.
    fn word(&self, _: &Exports) -> Option<Word> {
        None
    }

    /// Spells a constant's value, if Go can.
    fn literal(&self, _: &Exports, _: &Value) -> Option<Code> {
        None
    }
}

/// Reads the shape of a part.
pub type Inner<'a> = &'a dyn Fn(&Node) -> Result<Type>;

/// What sort of Go type a type has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// `&T` and `Option<T>` are both pointers to it.
    Value,
    /// A string, slice or map, which stands for `&T` too.
    View,
    /// A pointer, interface or func, which stands for `&T`, and with nil for `Option<T>`.
    Nilable,
    /// The same, but its nil already means `None`.
    Optional,
}

/// Which way a value travels.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    ToRust,
    ToGo,
}

/// How a type holds what it points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hold {
    Owned,
    Shared,
    Mutable,
}

macro_rules! families {
    ($($variant:ident($family:ty),)*) => {
        /// A Rust type, with its aliases resolved. It dereferences to its [`Family`].
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Type {
            $($variant($family),)*
        }

        impl std::ops::Deref for Type {
            type Target = dyn Family;

            fn deref(&self) -> &Self::Target {
                match self {
                    $(Type::$variant(family) => family,)*
                }
            }
        }

        $(impl From<$family> for Type {
            fn from(family: $family) -> Type {
                Type::$variant(family)
            }
        })*

        fn parse_any(tag: &str, rest: &[Node], inner: Inner) -> Result<Type> {
            $(if let Some(family) = <$family>::parse(tag, rest, inner)? {
                return Ok(family.into());
            })*
            bail!(DAMAGED)
        }
    };
}

families! {
    Scalar(Scalar),
    Big(big::Big),
    Text(Text),
    Address(address::Address),
    Time(Time),
    Dynamic(dynamic::Dynamic),
    Array(Array),
    Slice(Slice),
    Pointer(Pointer),
    Option(Optional),
    Tuple(tuple::Tuple),
    Map(Map),
    Named(Named),
    Object(Object),
    GoValue(GoValue),
    Interface(interface::Interface),
}

impl Type {
    /// Reads a shape: a tag, or a list that starts with one.
    pub fn parse(node: &Node) -> Result<Type> {
        Type::nested(node, 0)
    }

    fn nested(node: &Node, depth: usize) -> Result<Type> {
        ensure!(depth <= MAX_NESTING, too_deep("it"));
        let (tag, rest) = node.text().map(|tag| (tag, &[][..])).or_else(|_| node.tagged())?;
        parse_any(tag, rest, &|part| Type::nested(part, depth + 1))
    }

    /// Calls `visit` on this type and all inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Type)) {
        visit(self);
        self.parts().into_iter().for_each(|part| part.walk(visit));
    }

    /// Whether it is a pointer, interface or func in Go.
    pub fn is_nilable(&self, exports: &Exports) -> bool {
        matches!(self.kind(exports), Kind::Nilable | Kind::Optional)
    }

    /// An expression for its zero value.
    pub fn zero_value(&self, exports: &Exports) -> Code {
        let composite = || self.go(exports) + Code::word("{}");
        self.zero(exports).map_or_else(composite, Code::word)
    }
}
