//! Calls from Rust back into Go: see "Callbacks" in `docs/wire.md`.

mod func;
mod lent;
mod request;
mod signature;
mod stream;
mod value;

pub use func::Func;
pub use lent::Lent;
pub(crate) use request::{describe, duplicate, release};
pub use signature::{CallbackArguments, CallbackResult, Method};
pub use stream::Stream;
pub use value::GoValue;
