//! The generator: turns a Rust crate into a Go package.

mod entry;

fn main() {}
