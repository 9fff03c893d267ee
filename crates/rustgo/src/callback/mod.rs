//! Calls from Rust back into Go: see "Callbacks" in `docs/wire.md`.

mod drain;
mod func;
mod lent;
mod pending;
mod request;
mod sequence;
mod signature;
mod stream;
mod value;

pub use drain::Drain;
pub use func::Func;
pub use lent::Lent;
pub use pending::Pending;
#[cfg(feature = "serde")]
pub(crate) use request::complain;
pub(crate) use request::{describe, duplicate, may_enter, release};
pub use sequence::{Sequence, Yield, YieldFailure, drain};
pub use signature::{CallbackArguments, CallbackResult, Method};
pub use stream::Stream;
pub use value::GoValue;
