//! Values that are `any` in Go. Each travels as a tree: see "Dynamic values" in `docs/wire.md`.

mod json;
mod read;
mod write;

use crate::host::stack_size;
use crate::numbers::DynamicKind as Kind;
use crate::record::Node;
use crate::types::Type;
use crate::wire::{Decoder, Encoder, position};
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
/// What comes from Go needs only `Deserialize`, and what goes there only `Serialize`, also inside
/// `std`'s containers, an iterator or a callback's signature. Anywhere else it needs both.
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
        if let Err(error) = write::write(&self.0, encoder, Floor::new()) {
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

/// The address at which serde's recursion stops. Its types need not be `Send`, so it cannot go on
/// on another thread's stack.
#[derive(Clone, Copy)]
struct Floor(usize);

impl Floor {
    #[inline(always)]
    fn new() -> Floor {
        Floor(position().saturating_sub(stack_size() / 2))
    }

    #[inline(always)]
    fn check(self) -> Result<(), Error> {
        if position() < self.0 { Err(Error::too_deep()) } else { Ok(()) }
    }
}

/// How many steps an error shows from each end of a path.
const MAX_STEPS: usize = 16;

/// Why a value does not fit, and where it is.
#[derive(Debug)]
struct Error(Box<Fault>);

#[derive(Debug)]
struct Fault {
    /// The last step first. Each starts with `.` or `[`.
    path: Vec<String>,
    message: String,
}

impl Error {
    fn new(message: impl fmt::Display) -> Error {
        Error(Box::new(Fault { path: Vec::new(), message: message.to_string() }))
    }

    #[cold]
    fn too_deep() -> Error {
        let size = stack_size() >> 10;
        Error::new(format_args!(
            "cyclic, or too deep for a stack of {size} KiB: raise the `stack` setting"
        ))
    }

    #[cold]
    fn inside(mut self, step: fmt::Arguments) -> Error {
        let path = &mut self.0.path;
        if path.len() > 2 * MAX_STEPS {
            path.splice(MAX_STEPS..MAX_STEPS + 2, ["…".into()]);
        }
        path.push(step.to_string());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Fault { path, message } = &*self.0;
        let path: String = path.iter().rev().map(String::as_str).collect();
        match path.strip_prefix('.').unwrap_or(&path) {
            "" => f.write_str(message),
            path => write!(f, "{path}: {message}"),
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
