//! Values that are `any` in Go. Each travels as a tree: see "Dynamic values" in `docs/wire.md`.

mod json;
mod read;
mod write;

use crate::numbers::DynamicKind as Kind;
use crate::record::Node;
use crate::types::Type;
use crate::wire::{Decoder, Encoder};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fmt;
use std::ops::{Deref, DerefMut};

/// A value that serde reads or writes, which is an `any` in Go.
///
/// ```
/// use rustgo::Serde;
/// use std::collections::BTreeMap;
///
/// #[rustgo::export]
/// pub fn total(Serde(prices): Serde<BTreeMap<String, u32>>) -> u32 {
///     prices.values().sum()
/// }
/// # assert_eq!(total(Serde([("tea".into(), 2)].into())), 2);
/// ```
///
/// An argument needs only `Deserialize`, and a result only `Serialize`, also inside an `Option`, a
/// `Vec` or a `Result`. Anywhere else it needs both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Serde<T>(pub T);

impl<T> Deref for Serde<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Serde<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

/// What the macro takes a [`Serde`] argument as.
pub struct FromGo<T>(pub T);

/// What it returns a [`Serde`] result as.
pub struct ToGo<T>(pub T);

// SAFETY: it travels as its argument's index, and a tree.
unsafe impl<T: DeserializeOwned> Type<'_> for FromGo<T> {
    const SHAPE: Node = Node::Text("serde");

    unsafe fn decode(decoder: &mut Decoder) -> Self {
        // SAFETY: the caller's promise.
        let (argument, value) = unsafe { (decoder.read::<u32>(), read::read(decoder)) };
        value.map_or_else(
            |error| crate::shim::late::refuse(argument as usize, &error.to_string()),
            FromGo,
        )
    }

    fn encode(&self, _: &mut Encoder) {
        unreachable!("the macro names this type only for arguments")
    }
}

// SAFETY: it travels as a tree.
unsafe impl<T: Serialize> Type<'_> for ToGo<T> {
    const SHAPE: Node = Node::Text("serde");

    unsafe fn decode(_: &mut Decoder) -> Self {
        unreachable!("the macro names this type only for results")
    }

    fn encode(&self, encoder: &mut Encoder) {
        if let Err(error) = self.0.serialize(write::Writer(encoder)) {
            panic!("a value cannot be given to Go: {error}");
        }
    }
}

// SAFETY: it travels as those two do.
unsafe impl<T: Serialize + DeserializeOwned> Type<'_> for Serde<T> {
    const SHAPE: Node = Node::Text("serde");

    unsafe fn decode(decoder: &mut Decoder) -> Self {
        // SAFETY: the caller's promise.
        Serde(unsafe { FromGo::decode(decoder) }.0)
    }

    fn encode(&self, encoder: &mut Encoder) {
        ToGo(&self.0).encode(encoder);
    }
}

/// One node of a tree from Go. What a list or map holds comes after it.
#[derive(Clone, Copy)]
enum Token<'a> {
    Nil,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Float(f64),
    Text(&'a str),
    Bytes(&'a [u8]),
    List(usize),
    Map(usize),
    Digits(&'a str),
}

impl Token<'_> {
    /// # Safety
    ///
    /// A tree is next, and the token is used no longer than the message.
    unsafe fn read(decoder: &mut Decoder) -> Self {
        // SAFETY: the caller's promise, and each kind is followed by what the table of numbers says.
        unsafe {
            match Kind::from_number(decoder.read::<u8>().into()).expect("Go writes a known kind") {
                Kind::Nil => Token::Nil,
                Kind::Bool => Token::Bool(decoder.read()),
                Kind::Int => Token::Int(decoder.read()),
                Kind::Uint => Token::Uint(decoder.read()),
                Kind::Float => Token::Float(decoder.read()),
                Kind::String => Token::Text(text(decoder)),
                Kind::Bytes => Token::Bytes(decoder.text(false)),
                Kind::List => Token::List(decoder.length()),
                Kind::Map => Token::Map(decoder.length()),
                Kind::Digits => Token::Digits(text(decoder)),
            }
        }
    }
}

/// # Safety
///
/// A string that Go has checked is next, and the result is used no longer than the message.
unsafe fn text<'a>(decoder: &mut Decoder) -> &'a str {
    // SAFETY: the caller's promise.
    unsafe { str::from_utf8_unchecked(decoder.text(false)) }
}

/// Why a value does not fit, and where it is.
#[derive(Debug)]
struct Error {
    /// Each step starts with `.` or `[`.
    path: String,
    message: String,
}

impl Error {
    fn new(message: impl fmt::Display) -> Error {
        Error { path: String::new(), message: message.to_string() }
    }

    fn inside(self, step: fmt::Arguments) -> Error {
        Error { path: format!("{step}{}", self.path), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.path.strip_prefix('.').unwrap_or(&self.path) {
            "" => f.write_str(&self.message),
            path => write!(f, "{path}: {}", self.message),
        }
    }
}

impl std::error::Error for Error {}

impl serde::de::Error for Error {
    fn custom<T: fmt::Display>(message: T) -> Error {
        Error::new(message)
    }
}

impl serde::ser::Error for Error {
    fn custom<T: fmt::Display>(message: T) -> Error {
        Error::new(message)
    }
}
