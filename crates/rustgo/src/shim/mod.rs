//! What a shim does: check the arguments, call the export, and return its results or its panic.
//!
//! Every decision here is made from constants, so a plain export's shim is just its checks and its
//! body, and mentions neither the heap nor the wire.

mod attempt;
mod call;
mod exits;
mod failure;
pub(crate) mod late;
mod layout;
mod output;
mod overlap;
mod panic;
mod stack;
mod status;
mod waker;

#[allow(unused_imports, reason = "it is there for the locks")]
pub(crate) use attempt::is_attempt;
pub use call::task::{Awaiting, Immobile, Mobility, run_task};
pub use call::{Arguments, Call, Scope, body, checker, run};
pub(crate) use failure::error_message;
pub use failure::{ErrorWays, Outcome};
pub use layout::{Layout, Signature, Supported, Word, WordValue};
pub use output::Output;
#[cfg(feature = "image")]
pub(crate) use panic::drop_payload;
pub(crate) use panic::{GoPanic, Interrupted, catch};
pub(crate) use stack::stack_top;
pub use status::{Reason, Refusal, Status};

/// A `uint64` in Go's memory. Go aligns it to a pointer, which on 32-bit ARM is less than a `u64`.
#[repr(C)]
#[cfg_attr(target_pointer_width = "32", repr(packed(4)))]
pub(crate) struct GoWord(pub u64);
