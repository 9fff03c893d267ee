//! Dynamic values on a small stack, and loggers that the crate installs late.

#![forbid(unsafe_code)]
#![deny(warnings)]

use rustgo::{Serde, export};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;
use std::sync::Mutex;
use tracing::span::{Attributes, Id, Record};

#[export]
pub fn echo_json(value: Value) -> Result<Value, String> {
    Ok(value)
}

/// Takes a kilobyte or more of stack for each level.
#[derive(Deserialize)]
pub struct Nest {
    inner: Option<Box<Nest>>,
    #[serde(default)]
    wide: [[u64; 32]; 4],
}

#[export]
pub fn levels(
    Serde(nest): Serde<Nest>,
    after: Vec<String>,
) -> Result<(usize, Vec<String>), String> {
    let nests = std::iter::successors(Some(&nest), |nest| nest.inner.as_deref());
    Ok((nests.filter(|nest| nest.wide[0][0] == 0).count(), after))
}

/// Recurses without end on any value but nil.
#[derive(Deserialize)]
pub struct Chain(Option<Box<Chain>>);

#[export]
pub fn is_linked(Serde(chain): Serde<Chain>) -> Result<bool, String> {
    Ok(chain.0.is_some())
}

/// Is a list that holds itself.
pub struct Cycle;

impl Serialize for Cycle {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        [Cycle].serialize(to)
    }
}

#[export]
pub fn endless() -> Serde<Cycle> {
    Serde(Cycle)
}

static HEARD: Mutex<Vec<String>> = Mutex::new(Vec::new());

struct Own;

impl log::Log for Own {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        HEARD.lock().unwrap().push(record.target().into());
    }

    fn flush(&self) {}
}

impl tracing::Subscriber for Own {
    fn enabled(&self, _: &tracing::Metadata) -> bool {
        true
    }

    fn event(&self, event: &tracing::Event) {
        HEARD.lock().unwrap().push(event.metadata().target().into());
    }

    fn new_span(&self, _: &Attributes) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn enter(&self, _: &Id) {}

    fn exit(&self, _: &Id) {}
}

/// Reports whether each was the first.
#[export]
pub fn install_loggers() -> (bool, bool) {
    log::set_max_level(log::LevelFilter::Debug);
    (log::set_logger(&Own).is_ok(), tracing::subscriber::set_global_default(Own).is_ok())
}

/// Returns the targets of the records that reached the crate's loggers.
#[export]
pub fn speak() -> Vec<String> {
    log::debug!(target: "log", "quiet");
    tracing::error!(target: "tracing", "loud");
    std::mem::take(&mut HEARD.lock().unwrap())
}
