//! The Go side of a package: its hand-written files, and Go's own tools.

pub mod binding;
pub mod code;
pub mod gofmt;
pub mod module;
pub mod package;
pub mod scan;
pub mod source;
mod tokens;

/// The Go module that generated code imports.
pub const MODULE: &str = "github.com/rustgo/rustgo";
