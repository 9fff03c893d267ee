//! Three crates whose APIs need borrowers, iterators, kept funcs and dynamic values.

#![forbid(unsafe_code)]
#![deny(warnings)]

pub mod sql;
pub mod store;
pub mod templates;
