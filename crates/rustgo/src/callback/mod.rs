//! Calls from Rust back into Go: see "Callbacks" in `docs/wire.md`.

mod func;
mod request;
mod stream;

pub use func::{Callback, CallbackArguments, CallbackResult, Func};
pub(crate) use request::{describe, duplicate, release};
pub use stream::{Reader, Writer};
