//! Lets serde write a tree for Go, by the conventions of JSON.

use super::{Error, Floor, Kind};
use crate::types::Type;
use crate::wire::Encoder;
use serde::ser::{self, Serialize, Serializer};
use serde_json::Value;

/// How serde_json's `Number` and `RawValue` start their names, where features make them structs
/// around JSON text.
const JSON_TEXT: &str = "$serde_json::private::";

/// Writes `value` as one tree.
pub(super) fn write<T: Serialize + ?Sized>(
    value: &T,
    encoder: &mut Encoder,
    floor: Floor,
) -> Result<(), Error> {
    floor.check()?;
    value.serialize(Writer(encoder, floor))
}

/// Writes one tree. It is used up by that, so a `Serialize` cannot write two.
struct Writer<'a>(&'a mut Encoder, Floor);

/// A list or map whose length is not known until it ends.
struct Children<'a> {
    encoder: &'a mut Encoder,
    floor: Floor,
    /// Where that length goes.
    place: usize,
    count: usize,
    /// Whether a key waits for its value.
    has_key: bool,
    /// Whether a child has failed, and may have been left half written.
    failed: bool,
}

impl<'a> Writer<'a> {
    fn leaf(self, kind: Kind, value: impl Type<'static>) -> Result<(), Error> {
        (kind as u8, value).encode(self.0);
        Ok(())
    }

    fn open(self, kind: Kind) -> Result<Children<'a>, Error> {
        (kind as u8).encode(self.0);
        Ok(Children {
            place: self.0.later_length(),
            encoder: self.0,
            floor: self.1,
            count: 0,
            has_key: false,
            failed: false,
        })
    }

    /// Starts a map from `name` to what is written next.
    fn variant(self, name: &str) -> Self {
        (Kind::Map as u8, 1usize, name).encode(self.0);
        self
    }
}

impl Children<'_> {
    fn add<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        // It stays failed if this fails, or panics.
        let failed = std::mem::replace(&mut self.failed, true);
        write(value, self.encoder, self.floor)?;
        (self.count, self.failed) = (self.count + 1, failed);
        Ok(())
    }

    fn element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        self.add(value).map_err(|error| error.inside(format_args!("[{}]", self.count)))
    }

    fn field<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) -> Result<(), Error> {
        name.encode(self.encoder);
        self.add(value).map_err(|error| error.inside(format_args!(".{name}")))
    }

    fn close(self) -> Result<(), Error> {
        self.encoder.set_length(self.place, self.count);
        if self.failed || self.has_key {
            Err(Error::new("a part of it is missing"))
        } else {
            Ok(())
        }
    }
}

macro_rules! widen {
    ($($method:ident($type:ty) => $wider:ident,)*) => {$(
        fn $method(self, value: $type) -> Result<(), Error> {
            self.$wider(value.into())
        }
    )*};
}

impl<'a> Serializer for Writer<'a> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Children<'a>;
    type SerializeTuple = Children<'a>;
    type SerializeTupleStruct = Children<'a>;
    type SerializeTupleVariant = Children<'a>;
    type SerializeMap = Children<'a>;
    type SerializeStruct = Fields<'a>;
    type SerializeStructVariant = Children<'a>;

    widen! {
        serialize_i8(i8) => serialize_i64,
        serialize_i16(i16) => serialize_i64,
        serialize_i32(i32) => serialize_i64,
        serialize_u8(u8) => serialize_i64,
        serialize_u16(u16) => serialize_i64,
        serialize_u32(u32) => serialize_i64,
        serialize_u64(u64) => serialize_i128,
        serialize_f32(f32) => serialize_f64,
    }

    fn serialize_bool(self, value: bool) -> Result<(), Error> {
        self.leaf(Kind::Bool, value)
    }

    fn serialize_i64(self, value: i64) -> Result<(), Error> {
        self.leaf(Kind::Int, value)
    }

    fn serialize_i128(self, value: i128) -> Result<(), Error> {
        match (i64::try_from(value), u64::try_from(value)) {
            (Ok(value), _) => self.leaf(Kind::Int, value),
            (_, Ok(value)) => self.leaf(Kind::Uint, value),
            _ => Err(Error::new("an integer of more than 64 bits")),
        }
    }

    fn serialize_u128(self, value: u128) -> Result<(), Error> {
        self.serialize_i128(value.try_into().unwrap_or(i128::MAX))
    }

    fn serialize_f64(self, value: f64) -> Result<(), Error> {
        self.leaf(Kind::Float, value)
    }

    fn serialize_char(self, value: char) -> Result<(), Error> {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    fn serialize_str(self, value: &str) -> Result<(), Error> {
        self.leaf(Kind::String, value)
    }

    fn serialize_bytes(self, value: &[u8]) -> Result<(), Error> {
        self.leaf(Kind::Bytes, value)
    }

    fn serialize_none(self) -> Result<(), Error> {
        self.serialize_unit()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), Error> {
        write(value, self.0, self.1)
    }

    fn serialize_unit(self) -> Result<(), Error> {
        self.leaf(Kind::Nil, ())
    }

    fn serialize_unit_struct(self, _: &str) -> Result<(), Error> {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: &str, _: u32, name: &str) -> Result<(), Error> {
        self.serialize_str(name)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &str,
        value: &T,
    ) -> Result<(), Error> {
        write(value, self.0, self.1)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        name: &str,
        value: &T,
    ) -> Result<(), Error> {
        let Writer(encoder, floor) = self.variant(name);
        write(value, encoder, floor)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Children<'a>, Error> {
        self.open(Kind::List)
    }

    fn serialize_tuple(self, _: usize) -> Result<Children<'a>, Error> {
        self.open(Kind::List)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Children<'a>, Error> {
        self.open(Kind::List)
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        name: &str,
        _: usize,
    ) -> Result<Children<'a>, Error> {
        self.variant(name).open(Kind::List)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Children<'a>, Error> {
        self.open(Kind::Map)
    }

    fn serialize_struct(self, name: &str, _: usize) -> Result<Fields<'a>, Error> {
        if name.starts_with(JSON_TEXT) {
            return Ok(Fields::Text(self.0, None));
        }
        self.open(Kind::Map).map(Fields::Named)
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        name: &str,
        _: usize,
    ) -> Result<Children<'a>, Error> {
        self.variant(name).open(Kind::Map)
    }
}

/// Implements one of serde's traits for the children of a value.
macro_rules! children {
    ($($trait:ident::$method:ident($($name:ident)?) => $own:ident,)*) => {$(
        impl ser::$trait for Children<'_> {
            type Ok = ();
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Result<(), Error> {
                self.$own($($name,)? value)
            }

            fn end(self) -> Result<(), Error> {
                self.close()
            }
        }
    )*};
}

children! {
    SerializeSeq::serialize_element() => element,
    SerializeTuple::serialize_element() => element,
    SerializeTupleStruct::serialize_field() => element,
    SerializeTupleVariant::serialize_field() => element,
    SerializeStructVariant::serialize_field(name) => field,
}

/// The fields of a struct.
enum Fields<'a> {
    Named(Children<'a>),
    /// Its one field is JSON text, and it stands for what that spells.
    Text(&'a mut Encoder, Option<Value>),
}

impl ser::SerializeStruct for Fields<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        name: &'static str,
        value: &T,
    ) -> Result<(), Error> {
        match self {
            Fields::Named(children) => children.field(name, value),
            Fields::Text(_, parsed) => {
                let text = serde_json::to_value(value).map_err(Error::new)?;
                *parsed = Some(text.as_str().unwrap_or_default().parse().map_err(Error::new)?);
                Ok(())
            }
        }
    }

    fn end(self) -> Result<(), Error> {
        match self {
            Fields::Named(children) => children.close(),
            Fields::Text(encoder, parsed) => {
                parsed.ok_or_else(|| Error::new("a part of it is missing"))?.encode(encoder);
                Ok(())
            }
        }
    }
}

impl ser::SerializeMap for Children<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        let text = match serde_json::to_value(key).map_err(Error::new)? {
            Value::String(text) => text,
            other @ (Value::Number(_) | Value::Bool(_)) => other.to_string(),
            _ => return Err(Error::new("a key is no string, number or `bool`")),
        };
        self.failed |= std::mem::replace(&mut self.has_key, true);
        text.encode(self.encoder);
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        self.failed |= !std::mem::take(&mut self.has_key);
        self.add(value)
    }

    fn end(self) -> Result<(), Error> {
        self.close()
    }
}
