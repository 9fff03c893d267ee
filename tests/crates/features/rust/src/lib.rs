//! Exports of the types that the `rustgo` crate's features add.

#![forbid(unsafe_code)]
#![deny(warnings)]

use bytes::Bytes;
use chrono::{DateTime, Utc};
use jiff::Timestamp;
use num_bigint::{BigInt, BigUint};
use rustgo::{Error, Serde, export};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use uuid::Uuid;

#[export]
#[derive(Debug)]
pub struct Foreign {
    pub ids: HashSet<Uuid>,
    pub chunks: Vec<Bytes>,
    pub signed: BigInt,
    pub unsigned: BigUint,
    pub chrono: DateTime<Utc>,
    pub jiff: Timestamp,
}

macro_rules! echo {
    ($($name:ident: $type:ty,)*) => {$(
        #[export]
        pub fn $name(value: $type) -> Result<$type, String> {
            Ok(value)
        }
    )*};
}

echo! {
    echo_foreign: Foreign, echo_uuids: Vec<Uuid>, echo_bytes: Bytes, echo_json: Value,
    echo_object: Map<String, Value>, echo_team: Serde<Team>, echo_nested: (u8, Vec<Option<Serde<Vec<u8>>>>),
}

#[export]
pub fn show_foreign(value: Foreign) -> String {
    format!("{value:?}")
}

#[export]
pub fn limits() -> (Timestamp, Timestamp, DateTime<Utc>, DateTime<Utc>) {
    (Timestamp::MIN, Timestamp::MAX, DateTime::<Utc>::MIN_UTC, DateTime::<Utc>::MAX_UTC)
}

#[export]
pub fn json_text(any: &Value) -> Result<String, serde_json::Error> {
    serde_json::to_string(any)
}

#[export]
pub fn echo_json_text(text: &str) -> Result<String, serde_json::Error> {
    serde_json::to_string(&serde_json::from_str::<Value>(text)?)
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Team {
    users: Vec<User>,
    #[serde(default)]
    ranks: BTreeMap<i8, Role>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct User {
    name: String,
    age: Option<u8>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Role {
    Guest,
    Member(u64),
    Pair(char, f64),
    Owner { since: (u16, u8) },
}

#[derive(Deserialize)]
pub struct OnlyRead(u128);

#[derive(Serialize)]
pub struct OnlyWritten<'a>(&'a str, u128);

#[export]
pub fn one_way(
    text: &str,
    wide: Option<Serde<OnlyRead>>,
) -> Result<Vec<Serde<OnlyWritten<'_>>>, String> {
    Ok(wide.into_iter().map(|Serde(OnlyRead(wide))| Serde(OnlyWritten(text, wide >> 32))).collect())
}

/// Passes values each way through everything that can hold one.
#[export]
pub fn one_way_nested(
    (first, rest): (Serde<OnlyRead>, HashMap<u8, VecDeque<Serde<OnlyRead>>>),
    more: impl Iterator<Item = Serde<OnlyRead>>,
    ask: impl Fn(u8, Serde<OnlyWritten<'_>>) -> Result<Serde<OnlyRead>, Error>,
) -> impl Iterator<Item = Result<BTreeMap<u8, Serde<OnlyWritten<'static>>>, Error>> {
    [first].into_iter().chain(rest.into_values().flatten()).chain(more).map(move |Serde(read)| {
        let Serde(answer) = ask(1, Serde(OnlyWritten("asked", read.0)))?;
        Ok([(2, Serde(OnlyWritten("told", answer.0)))].into())
    })
}

#[export]
pub fn raw_json(text: String) -> Result<Serde<Vec<Box<RawValue>>>, serde_json::Error> {
    Ok(Serde(vec![RawValue::from_string(text)?]))
}

/// Takes the numbers in a list, and carries on after anything else.
pub struct Lenient(u32);

impl<'de> Deserialize<'de> for Lenient {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Ok(Lenient(u32::deserialize(from).unwrap_or(0)))
    }
}

#[export]
pub fn sum_leniently(numbers: Serde<Vec<Lenient>>, after: Vec<String>) -> (u32, Vec<String>) {
    (numbers.iter().map(|number| number.0).sum(), after)
}

#[derive(Default)]
pub struct Roster(usize);

#[export]
impl Roster {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn with(
        self,
        _first: Box<dyn Fn()>,
        Serde(team): Serde<Team>,
        _last: Box<dyn Fn()>,
    ) -> Self {
        Roster(self.0 + team.users.len())
    }

    pub fn size(&self) -> usize {
        self.0
    }
}

#[export]
pub fn ask_team(
    ask: impl Fn() -> Result<Serde<Team>, Error>,
    tell: impl Fn() -> Serde<u8>,
) -> Result<usize, Error> {
    Ok(ask()?.users.len() + usize::from(tell().0))
}

#[export]
pub fn log_levels() {
    log::trace!(target: "app", "log trace");
    log::debug!(target: "app", "log debug");
    tracing::debug!(target: "app", "tracing debug");
    log::warn!(target: "app", n = -1, on = true, x = 0.5, who = "me"; "log {}", "warn");
    tracing::info_span!("ignored").in_scope(|| {
        tracing::error!(target: "app", n = 7u64, on = false, who = "me", list = ?[1], "tracing {}", "error");
    });
}

#[export]
pub fn log_on_thread() {
    std::thread::spawn(|| log::info!(target: "app", "elsewhere")).join().unwrap();
}

#[export]
pub fn log_debug(count: u32) {
    for _ in 0..count {
        log::debug!("unheard");
        tracing::debug!("unheard");
    }
}
