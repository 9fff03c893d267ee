//! Durations and instants.

use anyhow::Result;

use super::{Direction, Family, Inner, Kind, Type, Word};
use crate::api::codec::Codec;
use crate::api::file::Writer;
use crate::api::model::{Exports, Value};
use crate::api::properties::{Known, Properties};
use crate::api::record::Node;
use crate::go::code::{Code, RT, TIME, go};

/// A type of Go's package `time`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Time {
    Duration,
    Instant,
}

impl Time {
    /// Its name in that package, and that of the encoder's method.
    fn name(&self) -> &'static str {
        match self {
            Time::Duration => "Duration",
            Time::Instant => "Time",
        }
    }
}

impl Family for Time {
    fn parse(tag: &str, _: &[Node], _: Inner) -> Result<Option<Self>> {
        Ok(match tag {
            "duration" => Some(Time::Duration),
            "time" => Some(Time::Instant),
            _ => None,
        })
    }

    fn parts(&self) -> Vec<&Type> {
        Vec::new()
    }

    fn go(&self, _: &Exports) -> Code {
        go!("{TIME}.{}", self.name())
    }

    fn noun(&self, _: &Exports) -> String {
        self.name().into()
    }

    fn kind(&self, _: &Exports) -> Kind {
        Kind::Value
    }

    fn zero(&self, _: &Exports) -> Option<&'static str> {
        (*self == Time::Duration).then_some("0")
    }

    fn properties(&self, _: &Known) -> Properties {
        match self {
            Time::Duration => Properties::CHECKED,
            Time::Instant => Properties::ALIASED,
        }
    }

    fn put(&self, _: &mut Writer, e: &Codec, value: &Code) -> Code {
        go!("{e:#}.{}({value})\n", self.name())
    }

    fn get(&self, _: &mut Writer, d: &Codec) -> Code {
        match self {
            Time::Duration => go!("{RT}.Get[{TIME}.Duration]({d})"),
            Time::Instant => go!("{d:#}.Time()"),
        }
    }

    fn is_raw(&self, _: &Exports, direction: Direction) -> bool {
        *self == Time::Duration && direction == Direction::ToGo
    }

    fn word(&self, _: &Exports) -> Option<Word> {
        (*self == Time::Duration).then_some(Word::Integer)
    }

    fn literal(&self, _: &Exports, value: &Value) -> Option<Code> {
        value.bits().filter(|_| *self == Time::Duration).map(|bits| go!("{bits}"))
    }
}
