//! The databases of users and groups. There are none, so nothing is found.

use core::ffi::{c_int, c_void};
use core::ptr::null_mut;

/// The first parameter is a name or a number.
#[unsafe(no_mangle)]
unsafe extern "C" fn getpwuid_r(_: usize, _: usize, _: usize, _: usize, out: *mut usize) -> c_int {
    *out = 0;
    0
}

#[unsafe(no_mangle)]
extern "C" fn getpwuid() -> *mut c_void {
    null_mut()
}

aliases! {
    getpwnam_r = getpwuid_r(a: usize, b: usize, c: usize, d: usize, out: *mut usize) -> c_int;
    getgrgid_r = getpwuid_r(a: usize, b: usize, c: usize, d: usize, out: *mut usize) -> c_int;
    getgrnam_r = getpwuid_r(a: usize, b: usize, c: usize, d: usize, out: *mut usize) -> c_int;
    getpwnam = getpwuid() -> *mut c_void;
    getgrgid = getpwuid() -> *mut c_void;
    getgrnam = getpwuid() -> *mut c_void;
}
