//! Async exports of every kind.

#![forbid(unsafe_code)]

pub mod calls;
pub mod contexts;
pub mod endings;
pub mod gate;
pub mod objects;
pub mod streams;
pub mod traits;
