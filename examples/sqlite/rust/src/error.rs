use std::fmt;

use rusqlite::ffi;

/// A result code of SQLite: see <https://sqlite.org/rescode.html>.
#[rustgo::export]
#[derive(Clone, Copy, Debug)]
pub struct Code(pub i32);

/// A failure that SQLite reported. Under errors.Is it matches both of its codes.
#[rustgo::export]
#[derive(Debug)]
pub struct Error {
    /// The kind of failure, such as ErrConstraint.
    pub code: Code,
    /// The same in more detail, such as ErrConstraintUnique.
    pub extended_code: Code,
    /// SQLite's own words.
    pub message: String,
}

impl Error {
    pub fn new(extended_code: i32, message: String) -> Error {
        Error { code: Code(extended_code & 0xff), extended_code: Code(extended_code), message }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sqlite: {}", self.message)
    }
}

impl From<rusqlite::Error> for Error {
    #[cold]
    fn from(error: rusqlite::Error) -> Error {
        match error {
            rusqlite::Error::SqlInputError { error, msg, .. } => {
                Error::new(error.extended_code.into(), msg)
            }
            other => Error::new(
                other.sqlite_extended_error_code().unwrap_or(ffi::SQLITE_ERROR),
                other.to_string(),
            ),
        }
    }
}
