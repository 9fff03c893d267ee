//! The subscriber for the crate `tracing`. It passes on events, and has no use for spans.

use super::{Field, is_enabled, send, unseen};
use std::fmt::Debug;
use std::sync::LazyLock;
use tracing_core::field::{Field as Name, Visit};
use tracing_core::span::{Attributes, Id, Record};
use tracing_core::{
    Dispatch, Event, Level, LevelFilter, Metadata, Subscriber, callsite, dispatcher,
};

const LEVELS: [Level; 5] = [Level::ERROR, Level::WARN, Level::INFO, Level::DEBUG, Level::TRACE];

struct Events;

pub(super) fn refresh() {
    static INSTALL: fn(Dispatch) -> Result<(), dispatcher::SetGlobalDefaultError> =
        dispatcher::set_global_default;
    static IS_OURS: LazyLock<bool> =
        LazyLock::new(|| unseen(&INSTALL)(Dispatch::new(Events)).is_ok());
    if *IS_OURS {
        callsite::rebuild_interest_cache();
    }
}

/// A level is greater the more verbose it is.
fn number(level: &Level) -> u8 {
    LEVELS.iter().filter(|known| *known <= level).count() as u8
}

impl Subscriber for Events {
    fn enabled(&self, metadata: &Metadata) -> bool {
        !metadata.is_span() && is_enabled(number(metadata.level()))
    }

    fn max_level_hint(&self) -> Option<LevelFilter> {
        Some(LEVELS.into_iter().rfind(|level| is_enabled(number(level))).into())
    }

    fn event(&self, event: &Event) {
        let mut found = Fields::default();
        event.record(&mut found);
        let metadata = event.metadata();
        send(number(metadata.level()), metadata.target(), &found.message, &found.others);
    }

    fn new_span(&self, _: &Attributes) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn enter(&self, _: &Id) {}

    fn exit(&self, _: &Id) {}
}

#[derive(Default)]
struct Fields {
    message: String,
    others: Vec<(&'static str, Field)>,
}

impl Fields {
    fn add(&mut self, name: &Name, value: Field) {
        match (name.name(), value) {
            ("message", Field::Text(text)) => self.message = text,
            other => self.others.push(other),
        }
    }
}

impl Visit for Fields {
    fn record_bool(&mut self, name: &Name, value: bool) {
        self.add(name, Field::Bool(value));
    }

    fn record_i64(&mut self, name: &Name, value: i64) {
        self.add(name, Field::Int(value));
    }

    fn record_u64(&mut self, name: &Name, value: u64) {
        self.add(name, Field::Uint(value));
    }

    fn record_f64(&mut self, name: &Name, value: f64) {
        self.add(name, Field::Float(value));
    }

    fn record_str(&mut self, name: &Name, value: &str) {
        self.add(name, Field::Text(value.into()));
    }

    fn record_debug(&mut self, name: &Name, value: &dyn Debug) {
        self.add(name, Field::Text(format!("{value:?}")));
    }
}
