//! `serde_json::Value`, which any tree that Go has checked fits.

use super::{Kind, Token, text};
use crate::record::Node;
use crate::types::Type;
use crate::wire::{Decoder, Encoder};
use serde_json::{Map, Value};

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
            Token::List(length) => (0..length).map(|_| read(decoder)).collect(),
            Token::Map(length) => (0..length).map(|_| (text(decoder), read(decoder))).collect(),
            Token::Digits(_) => unreachable!("Go refuses such a number for JSON"),
        }
    }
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
            Value::Array(values) => (Kind::List as u8, values).encode(encoder),
            Value::Object(entries) => (Kind::Map as u8, entries).encode(encoder),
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
