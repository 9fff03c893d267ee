//! The serialised form of values that fit neither words nor Go's own memory: see `docs/wire.md`.

mod decoder;
mod encoder;
mod nesting;
mod tray;

pub use decoder::{Decoder, Header};
pub use encoder::Encoder;
#[cfg(feature = "serde")]
pub(crate) use nesting::position;
pub use nesting::{Nesting, Nests, may_recurse};
pub(crate) use tray::Tray;
