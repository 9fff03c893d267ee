//! Sends the records of `log` and `tracing` to Go's `slog`.
//!
//! Go says which levels are enabled, so the others cost no call.

#[cfg(feature = "log")]
mod from_log;
#[cfg(feature = "tracing")]
mod from_tracing;

use crate::callback::GoValue;
use crate::numbers::DynamicKind as Kind;
use crate::record::Node;
use crate::shim::{Status, catch};
use crate::types::Type;
use crate::wire::{Decoder, Encoder};
use std::sync::atomic::{AtomicU8, AtomicU64, Ordering};

/// The Go value that takes records.
static HANDLE: AtomicU64 = AtomicU64::new(0);
/// How many levels are enabled. They are numbered from 1 for errors to 5 for traces.
static LEVELS: AtomicU8 = AtomicU8::new(0);

crate::__record!(Node::Text("logs"));

/// Notes which levels are enabled, and installs the loggers but for those that the crate has as its
/// `own`: 1 for `log`, and 2 for `tracing`.
///
/// # Safety
///
/// `handle` lasts for ever, and takes what [`send`] sends.
#[unsafe(no_mangle)]
unsafe extern "C" fn rustgo_log_levels(handle: u64, levels: u64, own: u64) -> Status {
    catch(|| {
        HANDLE.store(handle, Ordering::Relaxed);
        LEVELS.store(levels as u8, Ordering::Release);
        #[cfg(feature = "log")]
        if own & 1 == 0 {
            from_log::refresh(levels as usize);
        }
        #[cfg(feature = "tracing")]
        if own & 2 == 0 {
            from_tracing::refresh();
        }
        Status::done(0)
    })
}

/// Loads a function that installs a logger. The generator takes any call that names one, or has
/// inlined one, for the crate's own.
fn unseen<F: Copy>(installer: &'static F) -> F {
    // SAFETY: it is a reference.
    unsafe { std::ptr::read_volatile(installer) }
}

fn is_enabled(level: u8) -> bool {
    level <= LEVELS.load(Ordering::Acquire)
}

/// The value of a record's field.
enum Field {
    Bool(bool),
    Int(i64),
    Uint(u64),
    Float(f64),
    Text(String),
}

// SAFETY: only `send` uses it, and Go reads it as a dynamic value.
unsafe impl Type<'_> for Field {
    const SHAPE: Node = Node::NONE;

    unsafe fn decode(_: &mut Decoder) -> Self {
        unreachable!("a field travels only to Go")
    }

    fn encode(&self, encoder: &mut Encoder) {
        match self {
            Field::Bool(value) => (Kind::Bool as u8, value).encode(encoder),
            Field::Int(value) => (Kind::Int as u8, value).encode(encoder),
            Field::Uint(value) => (Kind::Uint as u8, value).encode(encoder),
            Field::Float(value) => (Kind::Float as u8, value).encode(encoder),
            Field::Text(value) => (Kind::String as u8, value).encode(encoder),
        }
    }
}

fn send(level: u8, target: &str, message: &str, fields: &[(&str, Field)]) {
    if is_enabled(level) {
        // SAFETY: no level is enabled before the handle is stored.
        unsafe {
            GoValue::lasting(HANDLE.load(Ordering::Relaxed))
                .call(0, (level, target, message, fields))
        }
    }
}
