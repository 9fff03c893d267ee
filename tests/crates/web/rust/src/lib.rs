//! Network crates as their users write them. Go's tests are the other end of every connection.

mod client;
mod primitives;
mod protocols;
mod server;
mod trust;

use std::error::Error;
use std::fmt;

/// An error's deepest cause, such as "Connection refused (os error 111)".
#[derive(Debug)]
pub struct Failure(String);

impl<E: Error + 'static> From<E> for Failure {
    fn from(error: E) -> Self {
        let causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
        Self(causes.last().map(ToString::to_string).unwrap_or_default())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// How many descriptors Rust has open.
#[rustgo::export]
pub fn descriptors() -> usize {
    // SAFETY: the command takes no address.
    (0..2000).filter(|&fd| unsafe { libc::fcntl(fd, libc::F_GETFD) } >= 0).count()
}
