//! The logger for the crate `log`.

use super::{Field, is_enabled, send, unseen};
use log::kv::{self, Key, Value, VisitSource};
use log::{LevelFilter, Log, Metadata, Record, SetLoggerError};
use std::sync::LazyLock;

struct Logger;

pub(super) fn refresh(levels: usize) {
    static INSTALL: fn(&'static dyn Log) -> Result<(), SetLoggerError> = log::set_logger;
    static IS_OURS: LazyLock<bool> = LazyLock::new(|| unseen(&INSTALL)(&Logger).is_ok());
    if *IS_OURS {
        log::set_max_level(LevelFilter::iter().nth(levels).unwrap_or(LevelFilter::Trace));
    }
}

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata) -> bool {
        is_enabled(metadata.level() as u8)
    }

    fn log(&self, record: &Record) {
        let mut pairs = Pairs(Vec::new());
        // Only a visitor's own errors come back, and this one has none.
        let _ = record.key_values().visit(&mut pairs);
        let fields: Vec<_> =
            pairs.0.iter().map(|(key, value)| (key.as_str(), field(value))).collect();
        send(record.level() as u8, record.target(), &record.args().to_string(), &fields);
    }

    fn flush(&self) {}
}

struct Pairs<'a>(Vec<(Key<'a>, Value<'a>)>);

impl<'a> VisitSource<'a> for Pairs<'a> {
    fn visit_pair(&mut self, key: Key<'a>, value: Value<'a>) -> Result<(), kv::Error> {
        self.0.push((key, value));
        Ok(())
    }
}

fn field(value: &Value) -> Field {
    let integer = || value.to_i64().map(Field::Int).or_else(|| value.to_u64().map(Field::Uint));
    let known = value.to_bool().map(Field::Bool).or_else(integer);
    known
        .or_else(|| value.to_f64().map(Field::Float))
        .unwrap_or_else(|| Field::Text(value.to_string()))
}
