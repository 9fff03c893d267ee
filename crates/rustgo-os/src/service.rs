//! Call-outs: pausing while Go does something.

use core::ffi::c_int;

use crate::errno::{Errno, Result};
use crate::library::heap;
pub use crate::numbers::Service;
use crate::{host, stack};

/// A call-out as Go sees it.
#[repr(C)]
pub struct Request {
    service: u64,
    unwind: u64,
    args: [usize; 6],
}

/// Returns when Go has answered `request`. No heap lock may be held.
#[unsafe(no_mangle)]
unsafe extern "C" fn rustgo_call_out(request: *mut Request) {
    (host::table().pause)(stack::top(), request);
}

impl Service {
    /// Returns all the words of Go's answer. Addresses in `given` must suit the service.
    pub unsafe fn ask(self, given: &[usize]) -> [usize; 6] {
        let args = core::array::from_fn(|i| given.get(i).copied().unwrap_or(0));
        let mut request = Request { service: self as u64, unwind: 0, args };
        rustgo_call_out(&mut request);
        request.args
    }

    /// Returns the first word of the answer, where a negative one is an error number.
    pub unsafe fn call(self, given: &[usize]) -> Result<usize> {
        match self.ask(given)[0] as isize {
            error @ ..0 => Err(Errno(-error as c_int)),
            value => Ok(value as usize),
        }
    }

    /// Calls a service that takes a buffer, its size, `a` and `b`, and answers with the size that
    /// it needs. Returns the bytes, with a NUL after them, for the caller to `free`.
    pub unsafe fn fetch(self, a: usize, b: usize) -> Result<(*mut u8, usize)> {
        let mut capacity = 255;
        loop {
            let buffer = heap::malloc(capacity + 1);
            if buffer.is_null() {
                return Err(Errno(libc::ENOMEM));
            }
            let answer = self.call(&[buffer as usize, capacity, a, b]);
            if let Some(length) = answer.ok().filter(|&length| length <= capacity) {
                *buffer.add(length) = 0;
                return Ok((buffer, length));
            }
            heap::free(buffer);
            capacity = answer?;
        }
    }
}

/// Turns pointers and integers into a call-out's words, extending signs.
macro_rules! words {
    ($($word:expr),*) => { &[$($word as usize),*] };
}
pub(crate) use words;
