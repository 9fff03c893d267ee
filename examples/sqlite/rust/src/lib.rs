//! SQLite for Go. The exports with lower-case Go names are what the package's own API is built on.

#![forbid(unsafe_code)]

mod cell;
mod connection;
mod error;
mod function;
mod statement;

/// Returns the release of SQLite, such as "3.55.0".
#[rustgo::export]
pub fn version() -> &'static str {
    rusqlite::version()
}
