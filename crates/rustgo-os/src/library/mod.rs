//! What stands for the C library: the functions that run in the process on Linux too.

pub mod abort;
mod calendar;
mod directory;
pub mod env;
mod handlers;
pub mod heap;
mod jump;
mod lasting;
mod loader;
mod math;
mod mem;
mod resolver;
mod signal_sets;
mod strerror;
pub mod thread;
mod unwind;
mod users;
