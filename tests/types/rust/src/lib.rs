//! Exports of every kind, for the Go tests beside this crate.

#![forbid(unsafe_code)]
#![deny(warnings)]

pub mod borrowing;
pub mod callbacks;
pub mod conditions;
pub mod errors;
pub mod fields;
pub mod figures;
pub mod footprint;
pub mod homes;
pub mod more;
pub mod naming;
pub mod objects;
pub mod peeks;
pub mod plain;
pub mod relays;
pub mod sequences;
pub mod stack;
pub mod tangles;
pub mod traits;
pub mod values;
pub mod workers;
