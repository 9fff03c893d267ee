//! Files and standard streams. A descriptor is an index into a table that Go keeps.

pub mod file;
mod flags;
mod lock;
mod path;
mod space;
mod stat;
mod times;
mod transfer;

use core::ffi::{c_char, c_int};

/// A path that ends in NUL.
pub type Path = *const c_char;

/// Stands for the working directory where a path may be relative to a descriptor.
pub const HERE: c_int = libc::AT_FDCWD;
/// Stands for the descriptor itself there.
const ITSELF: Path = core::ptr::null();
