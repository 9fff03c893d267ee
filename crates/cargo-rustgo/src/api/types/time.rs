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
    /// With the first and last second that Rust can hold, unless that is all of them.
    Instant(Option<(i64, i64)>),
}

impl Time {
    /// Its name in that package, and that of the encoder's method.
    fn name(&self) -> &'static str {
        match self {
            Time::Duration => "Duration",
            Time::Instant(_) => "Time",
        }
    }
}

impl Family for Time {
    fn parse(tag: &str, rest: &[Node], _: Inner) -> Result<Option<Self>> {
        Ok(match (tag, rest) {
            ("duration", []) => Some(Time::Duration),
            ("time", []) => Some(Time::Instant(None)),
            ("time", [first, last]) => {
                Some(Time::Instant(Some((first.int()? as i64, last.int()? as i64))))
            }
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
            Time::Instant(range) => Properties::ALIASED | Properties::CHECKED.when(range.is_some()),
        }
    }

    fn put(&self, _: &mut Writer, e: &Codec, value: &Code) -> Code {
        let put = go!("{e:#}.{}({value})\n", self.name());
        let Time::Instant(Some((first, last))) = self else { return put };
        go!("if ({value}).Unix() < {first} || ({value}).Unix() > {last} {{\n")
            + go!("{e:#}.Refuse(\"outside the range of Rust's type\")\n}}\n{put}")
    }

    fn get(&self, _: &mut Writer, d: &Codec) -> Code {
        match self {
            Time::Duration => go!("{RT}.Get[{TIME}.Duration]({d})"),
            Time::Instant(_) => go!("{d:#}.Time()"),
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
