//! The last stage: puts finished files into the package, with a record of what they came from.

pub mod manifest;
pub mod placeholder;
mod swap;

pub use swap::install;
