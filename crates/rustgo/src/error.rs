//! Go errors in Rust's hands.

use crate::callback;
use std::cell::Cell;
use std::sync::Arc;
use std::{fmt, io, ptr};

/// A Go `error`, as a callback, reader, writer or [`Context`](crate::Context) returned it.
///
/// When an export fails with it, or with any error that wraps it, `errors.Is` and `errors.As` find
/// the original in Go.
///
/// ```
/// #[rustgo::export]
/// pub fn total(count: u32, price: impl Fn(u32) -> Result<u64, rustgo::Error>) -> Result<u64, rustgo::Error> {
///     (0..count).map(price).sum()
/// }
/// # assert_eq!(total(2, |_| Err(rustgo::Error::new("no price"))).unwrap_err().to_string(), "no price");
/// ```
#[derive(Clone)]
pub struct Error(Arc<Inner>);

struct Inner {
    /// The Go error's handle, or 0 for one that Rust made.
    handle: u64,
    text: String,
    kind: io::ErrorKind,
}

thread_local! {
    /// Where [`causes`] gathers errors, or null.
    static CAUSES: Cell<*mut Vec<Arc<Inner>>> = const { Cell::new(ptr::null_mut()) };
}

impl Error {
    /// Makes an error from a message.
    pub fn new(message: impl fmt::Display) -> Error {
        Error(Arc::new(Inner { handle: 0, text: message.to_string(), kind: io::ErrorKind::Other }))
    }

    /// Takes over the handle of a Go error.
    #[cold]
    pub(crate) fn from_go(handle: u64) -> Error {
        // Owned first, as the error's own `Error` method may panic.
        let mut inner = Inner { handle, text: String::new(), kind: io::ErrorKind::Other };
        (inner.kind, inner.text) = callback::describe(handle);
        Error(Arc::new(inner))
    }

    fn note(&self) {
        // SAFETY: while it is not null, it points to a vector that only this function touches.
        if let Some(causes) = unsafe { CAUSES.get().as_mut() }
            && self.0.handle != 0
            && !causes.iter().any(|cause| Arc::ptr_eq(cause, &self.0))
        {
            causes.push(self.0.clone());
        }
    }
}

/// The kinds that have a Go error, in the order of `kinds` in `internal/codec`.
const KINDS: [io::ErrorKind; 10] = {
    use io::ErrorKind::*;
    [
        Other,
        UnexpectedEof,
        NotFound,
        PermissionDenied,
        TimedOut,
        BrokenPipe,
        WriteZero,
        AlreadyExists,
        InvalidInput,
        Unsupported,
    ]
};

pub(crate) fn kind_of(number: u8) -> io::ErrorKind {
    KINDS.get(usize::from(number)).copied().unwrap_or(io::ErrorKind::Other)
}

pub(crate) fn number_of(kind: io::ErrorKind) -> u8 {
    KINDS.iter().position(|known| *known == kind).unwrap_or(0) as u8
}

/// Returns new handles to the Go errors that `consume` formats or drops.
///
/// That finds them inside any error type, with or without `source`.
pub(crate) fn causes(consume: impl FnOnce()) -> Vec<u64> {
    struct Stop;
    impl Drop for Stop {
        fn drop(&mut self) {
            CAUSES.set(ptr::null_mut());
        }
    }

    let mut causes = Vec::new();
    CAUSES.set(&raw mut causes);
    let stop = Stop;
    consume();
    drop(stop);
    let own = |cause: Arc<Inner>| match Arc::try_unwrap(cause) {
        Ok(mut only) => std::mem::take(&mut only.handle),
        Err(shared) => callback::duplicate(shared.handle),
    };
    causes.into_iter().map(own).collect()
}

impl Drop for Inner {
    fn drop(&mut self) {
        if self.handle != 0 {
            callback::release(self.handle);
        }
    }
}

impl Drop for Error {
    fn drop(&mut self) {
        self.note();
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.note();
        f.pad(&self.0.text)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.note();
        f.debug_tuple("Error").field(&self.0.text).finish()
    }
}

impl std::error::Error for Error {}

impl From<Error> for io::Error {
    fn from(error: Error) -> io::Error {
        io::Error::new(error.0.kind, error)
    }
}
