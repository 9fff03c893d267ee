//! The Go side of a package: its hand-written files, and Go's own tools.

pub mod gofmt;
pub mod module;
pub mod package;
pub mod scan;
mod tokens;
