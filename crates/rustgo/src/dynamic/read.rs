//! Lets serde read a tree from Go, by the conventions of JSON.

use super::{Error, Floor, Token, text};
use crate::wire::Decoder;
use serde::de::value::{MapAccessDeserializer, SeqDeserializer};
use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, Error as _, IntoDeserializer, MapAccess,
    SeqAccess, Visitor,
};
use serde::forward_to_deserialize_any;

/// # Safety
///
/// A tree is next. After an error the decoder is not used again.
pub(super) unsafe fn read<T: DeserializeOwned>(decoder: &mut Decoder) -> Result<T, Error> {
    // SAFETY: the caller's promise, and `T` borrows nothing.
    unsafe { child(decoder, Floor::new(), std::marker::PhantomData) }
}

/// Has `seed` read the next tree, and steps over whatever it leaves of it. A `Deserialize` may stop
/// anywhere, or go on after an error, and the decoder must never be left in the middle of a tree.
///
/// # Safety
///
/// A tree is next, and the message outlives `'de`.
unsafe fn child<'de, S: DeserializeSeed<'de>>(
    decoder: &mut Decoder,
    floor: Floor,
    seed: S,
) -> Result<S::Value, Error> {
    // SAFETY: the caller's promise.
    let token = unsafe { Token::read(decoder) };
    let left = if let Token::List(length) | Token::Map(length) = token { length } else { 0 };
    let mut node = Reader { token, is_key: false, decoder, floor, left, key: None };
    floor.check()?;
    seed.deserialize(&mut node)
}

/// Steps over `count` trees, each after a key if they are `keyed`. It does not recurse, since it
/// also runs where the stack is nearly used up.
///
/// # Safety
///
/// Those are next.
#[inline(never)]
unsafe fn skip(decoder: &mut Decoder, mut count: usize, mut keyed: bool) {
    let mut outer = Vec::new();
    loop {
        if count == 0 {
            let Some(rest) = outer.pop() else { return };
            (count, keyed) = rest;
            continue;
        }
        count -= 1;
        // SAFETY: the caller's promise, and a node's children follow it.
        let token = unsafe {
            if keyed {
                text(decoder);
            }
            Token::read(decoder)
        };
        if let Token::List(length) | Token::Map(length) = token {
            outer.push((count, keyed));
            (count, keyed) = (length, matches!(token, Token::Map(_)));
        }
    }
}

/// One node. Dropping it steps over the children that are left.
struct Reader<'a, 'de> {
    token: Token<'de>,
    /// Whether it is a map's key, which is text even where Rust wants a number.
    is_key: bool,
    /// Is at the next child.
    decoder: &'a mut Decoder,
    floor: Floor,
    /// How many children have not been begun.
    left: usize,
    /// The key whose value is next.
    key: Option<&'de str>,
}

impl<'de> Reader<'_, 'de> {
    /// Steps over the value that is next, if one is.
    fn skip_value(&mut self) {
        if self.key.take().is_some() {
            // SAFETY: a value follows each key.
            unsafe { skip(self.decoder, 1, false) }
        }
    }

    fn next_key(&mut self) -> Option<&'de str> {
        self.skip_value();
        self.left = self.left.checked_sub(1)?;
        // SAFETY: only a map gets here, and it has another entry.
        self.key = Some(unsafe { text(self.decoder) });
        self.key
    }

    /// Fails unless the visitor has taken all the children.
    fn all<T>(&self, value: T) -> Result<T, Error> {
        if self.left == 0 {
            Ok(value)
        } else {
            Err(Error::custom(format_args!("{} too many", self.left)))
        }
    }

    /// Reads an integer, which Go may have as a key's text, or after JSON as a float.
    fn integer<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value, Error> {
        self.token = match self.token {
            Token::Text(key) if self.is_key => {
                let narrow = key.parse().map(Token::Int).or_else(|_| key.parse().map(Token::Uint));
                narrow.unwrap_or(Token::Digits(key))
            }
            Token::Float(value) if value as i64 as f64 == value && value < i64::MAX as f64 => {
                Token::Int(value as i64)
            }
            token => token,
        };
        self.deserialize_any(visitor)
    }
}

impl Drop for Reader<'_, '_> {
    fn drop(&mut self) {
        self.skip_value();
        if self.left != 0 {
            // SAFETY: it has that many more children.
            unsafe { skip(self.decoder, self.left, matches!(self.token, Token::Map(_))) }
        }
    }
}

/// The children of a list, and those of a map. Each is made only for that kind of node.
struct Elements<'r, 'a, 'de>(&'r mut Reader<'a, 'de>, usize);
struct Entries<'r, 'a, 'de>(&'r mut Reader<'a, 'de>);

impl<'de> SeqAccess<'de> for Elements<'_, '_, 'de> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        let Elements(list, length) = self;
        let index = *length - list.left;
        let Some(left) = list.left.checked_sub(1) else { return Ok(None) };
        list.left = left;
        // SAFETY: the list has another tree.
        unsafe { child(list.decoder, list.floor, seed) }
            .map(Some)
            .map_err(|error| error.inside(format_args!("[{index}]")))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.0.left)
    }
}

impl<'de> MapAccess<'de> for Entries<'_, '_, 'de> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        let Some(key) = self.0.next_key() else { return Ok(None) };
        let mut node = Reader {
            token: Token::Text(key),
            is_key: true,
            decoder: self.0.decoder,
            floor: self.0.floor,
            left: 0,
            key: None,
        };
        seed.deserialize(&mut node).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        let key = self.0.key.take().ok_or_else(|| Error::custom("a value is missing"))?;
        // SAFETY: a value follows each key.
        unsafe { child(self.0.decoder, self.0.floor, seed) }
            .map_err(|error| error.inside(format_args!(".{key}")))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.0.left)
    }
}

macro_rules! integers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            self.integer(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Reader<'_, 'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.token {
            Token::Nil => visitor.visit_unit(),
            Token::Bool(value) => visitor.visit_bool(value),
            Token::Int(value @ ..0) => visitor.visit_i64(value),
            Token::Int(value) => visitor.visit_u64(value as u64),
            Token::Uint(value) => visitor.visit_u64(value),
            Token::Float(value) => visitor.visit_f64(value),
            Token::Text(value) => visitor.visit_borrowed_str(value),
            Token::Bytes(value) => visitor.visit_borrowed_bytes(value),
            Token::List(length) => {
                visitor.visit_seq(Elements(self, length)).and_then(|value| self.all(value))
            }
            Token::Map(_) => visitor.visit_map(Entries(self)).and_then(|value| self.all(value)),
            Token::Digits(digits) => match (digits.parse(), digits.parse()) {
                (Ok(value), _) => visitor.visit_u128(value),
                (_, Ok(value)) => visitor.visit_i128(value),
                _ => {
                    Err(Error::custom(format_args!("{digits:?} is no integer of at most 128 bits")))
                }
            },
        }
    }

    integers! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        // This and a newtype pass the same node on, so a type can recurse without taking a child.
        self.floor.check()?;
        if let Token::Nil = self.token { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.floor.check()?;
        visitor.visit_newtype_struct(self)
    }

    /// Go's nil slices and maps are empty ones.
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let bytes = match self.token {
            Token::Nil => &[],
            Token::Bytes(bytes) => bytes,
            _ => return self.deserialize_any(visitor),
        };
        SeqDeserializer::new(bytes.iter().copied()).deserialize_any(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if let Token::Nil = self.token {
            self.token = Token::Map(0);
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if let Token::Nil = self.token {
            visitor.visit_bytes(&[])
        } else {
            self.deserialize_any(visitor)
        }
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_bytes(visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_seq(visitor)
    }

    /// A variant is its name, or a map from that to its contents.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.token {
            Token::Text(name) => visitor.visit_enum(name.into_deserializer()),
            Token::Map(1) => visitor.visit_enum(MapAccessDeserializer::new(Entries(self))),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        bool f32 f64 char str string unit unit_struct tuple_struct struct identifier
    }
}
