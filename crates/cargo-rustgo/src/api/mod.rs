//! From export records to the Go API.

use std::collections::BTreeSet;

use anyhow::{Result, bail};

use crate::entry::{Entry, File};

/// The Go side of a crate's exports.
pub struct Api {
    /// The Rust functions that the files call.
    pub entries: Vec<Entry>,
    /// The Go files.
    pub files: Vec<File>,
}

/// Writes the Go API of package `package`, whose own files declare the names in `taken`.
pub fn generate(_records: &[u8], package: &str, _taken: &BTreeSet<String>) -> Result<Api> {
    bail!("cannot write the API of package {package} yet")
}
