//! `serde_json::Value`, which any tree that Go has checked fits.

use super::{Kind, Token, text};
use crate::record::Node;
use crate::types::Type;
use crate::wire::{Decoder, Encoder, Nests};
use serde_json::{Map, Value};

/// Runs `step` one level down, on another stack if this one is nearly used up.
#[inline(always)]
fn nested<C: Nests, T>(coder: &mut C, step: impl Fn(&mut C) -> T + Copy) -> T {
    if !coder.enter() {
        return deeper(coder, step);
    }
    let done = step(coder);
    coder.leave();
    done
}

#[cold]
#[inline(never)]
fn deeper<C: Nests, T>(coder: &mut C, step: impl Fn(&mut C) -> T + Copy) -> T {
    coder.elsewhere(|coder| nested(coder, step))
}

/// # Safety
///
/// A tree is next.
unsafe fn read(decoder: &mut Decoder) -> Value {
    // SAFETY: the caller's promise, and each node is read once, in order.
    unsafe {
        match Token::read(decoder) {
            Token::Nil => Value::Null,
            Token::Bool(value) => value.into(),
            Token::Int(value) => value.into(),
            Token::Uint(value) => value.into(),
            Token::Float(value) => value.into(),
            Token::Text(value) => value.into(),
            Token::Bytes(value) => value.into(),
            Token::List(length) => {
                nested(decoder, |decoder| (0..length).map(|_| read(decoder)).collect())
            }
            Token::Map(length) => nested(decoder, |decoder| entries(decoder, length).into()),
            Token::Digits(_) => unreachable!("Go refuses such a number for JSON"),
        }
    }
}

/// # Safety
///
/// That many keys are next, each with a tree.
unsafe fn entries(decoder: &mut Decoder, length: usize) -> Map<String, Value> {
    let mut entries = Map::with_capacity(length);
    for _ in 0..length {
        // SAFETY: the caller's promise.
        unsafe { entries.insert(text(decoder).into(), read(decoder)) };
    }
    entries
}

// SAFETY: it travels as a tree, and to Rust after its argument's index.
unsafe impl Type<'_> for Value {
    const SHAPE: Node = Node::Text("json");

    unsafe fn decode(decoder: &mut Decoder) -> Self {
        decoder.advance(size_of::<u32>());
        // SAFETY: the caller's promise.
        unsafe { read(decoder) }
    }

    fn encode(&self, encoder: &mut Encoder) {
        match self {
            Value::Null => (Kind::Nil as u8).encode(encoder),
            Value::Bool(value) => (Kind::Bool as u8, *value).encode(encoder),
            Value::Number(number) => match (number.as_i64(), number.as_u64()) {
                (Some(value), _) => (Kind::Int as u8, value).encode(encoder),
                (_, Some(value)) => (Kind::Uint as u8, value).encode(encoder),
                _ => (Kind::Float as u8, number.as_f64().unwrap_or(f64::NAN)).encode(encoder),
            },
            Value::String(value) => (Kind::String as u8, value).encode(encoder),
            Value::Array(values) => {
                nested(encoder, |encoder| (Kind::List as u8, values).encode(encoder))
            }
            Value::Object(entries) => {
                nested(encoder, |encoder| (Kind::Map as u8, entries).encode(encoder))
            }
        }
    }
}

// SAFETY: it travels as any map does.
unsafe impl Type<'_> for Map<String, Value> {
    const SHAPE: Node = Node::List(&[Node::Text("map"), String::SHAPE, Value::SHAPE]);

    unsafe fn decode(decoder: &mut Decoder) -> Self {
        // SAFETY: the caller's promise.
        unsafe { (0..decoder.length()).map(|_| <(String, Value)>::decode(decoder)).collect() }
    }

    fn encode(&self, encoder: &mut Encoder) {
        encoder.length(self.len());
        self.iter().for_each(|entry| entry.encode(encoder));
    }
}
