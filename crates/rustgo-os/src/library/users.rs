//! The user database.

use core::ffi::c_int;

/// There is no user database, so no user is found.
#[unsafe(no_mangle)]
unsafe extern "C" fn getpwuid_r(_: u32, _: usize, _: usize, _: usize, out: *mut usize) -> c_int {
    *out = 0;
    0
}
