//! Error numbers, and how C functions report them.

use core::ffi::c_int;

use crate::stack;

/// A Linux error number, whichever system runs the image.
#[derive(Clone, Copy, PartialEq)]
pub struct Errno(pub c_int);

/// The outcome of something that C reports through `errno`.
pub type Result<T> = core::result::Result<T, Errno>;

#[unsafe(no_mangle)]
extern "C" fn __errno_location() -> *mut c_int {
    // SAFETY: the area is mapped for as long as the stack.
    unsafe { &raw mut (*stack::area()).thread.errno }
}

/// Sets `errno`, and returns C's -1.
pub fn fail<T: From<i8>>(code: c_int) -> T {
    set(code);
    T::from(-1)
}

/// Sets `errno`, and returns C's null.
pub fn fail_null<T>(code: c_int) -> *mut T {
    set(code);
    core::ptr::null_mut()
}

fn set(code: c_int) {
    // SAFETY: only this stack uses its `errno`.
    unsafe { *__errno_location() = code }
}

/// Reports `result` as a C function that returns `ssize_t` does.
pub fn long(result: Result<usize>) -> isize {
    result.map_or_else(|Errno(code)| fail(code), |value| value as isize)
}

/// Reports `result` as a C function that returns the error's number does.
pub fn number(result: Result<usize>) -> c_int {
    result.map_or_else(|Errno(code)| code, |_| 0)
}

/// Reports `result` as a C function that returns `int` does.
pub fn int(result: Result<usize>) -> c_int {
    long(result) as c_int
}
