//! Exports Rust functions and types to Go.
//!
//! Mark items with [`export`] and run `rustgo generate`:
//!
//! ```
//! /// Counts the words in `text`.
//! #[rustgo::export]
//! pub fn count_words(text: &str) -> usize {
//!     text.split_whitespace().count()
//! }
//! # assert_eq!(count_words("one two"), 2);
//! ```
//!
//! Go then has `func CountWords(text string) int`. The item itself is left as it is, so Rust code
//! and `cargo test` can call it too.

#![warn(missing_docs)]

mod callback;
#[cfg(feature = "cgo")]
mod cgo;
mod context;
#[cfg(feature = "serde")]
mod dynamic;
mod error;
mod flag;
mod gostr;
mod host;
#[cfg(all(feature = "image", any(feature = "log", feature = "tracing")))]
mod logs;
mod numbers;
mod object;
mod probe;
mod record;
mod runtime;
mod shim;
mod types;
mod wire;

pub use context::{Context, Done};
#[cfg(feature = "serde")]
pub use dynamic::Serde;
pub use error::Error;
pub use gostr::GoStr;
pub use rustgo_macros::export;
// Not for use. They are here so that rustc's messages do not name `__private`.
#[doc(hidden)]
pub use {
    callback::{CallbackResult, Func},
    shim::Outcome,
    types::{FieldWords, Implements, Interface, Type},
};

/// What the code that [`export`] writes refers to. It changes without notice.
#[doc(hidden)]
pub mod __private {
    pub use crate::callback::*;
    #[cfg(feature = "serde")]
    pub use crate::dynamic::{FromGo, ToGo};
    pub use crate::object::export as object;
    pub use crate::probe::{Fallback, Probe};
    pub use crate::record::Node;
    pub use crate::runtime::budgeted;
    pub use rustgo_macros::{Excused, Export, count_record};
    // For crates without `std`.
    pub use crate::shim::*;
    pub use crate::types::*;
    pub use crate::wire::{Decoder, Encoder, Nests, may_recurse};
    pub use crate::{__record as record, __shim as shim, __trait_shape as trait_shape};
    pub use std::{
        boxed::Box, io::BufReader, rc::Rc, string::String, string::ToString, sync::Arc, vec::Vec,
    };
}
