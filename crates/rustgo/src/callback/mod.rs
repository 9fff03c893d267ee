//! Calls from Rust back into Go: see "Callbacks" in `docs/wire.md`.

mod func;
mod lent;
mod request;
mod signature;
mod stream;

pub use func::{Callback, Func};
pub use lent::Lent;
pub(crate) use request::{describe, duplicate, release};
pub use signature::{CallbackArguments, CallbackResult};
pub use stream::{Reader, Writer};
