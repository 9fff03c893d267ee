//! The dynamic loader, for an image that is no library and can load none.

use core::ffi::{CStr, c_char, c_int, c_void};
use core::ptr::null_mut;

use crate::kernel::process::{getentropy, getrandom};
use crate::library::thread;

/// New enough that `std` applies no workaround.
#[unsafe(no_mangle)]
extern "C" fn gnu_get_libc_version() -> *const c_char {
    c"2.36".as_ptr()
}

/// Finds the functions that crates look up because an old glibc lacks them.
#[unsafe(no_mangle)]
unsafe extern "C" fn dlsym(_library: *mut c_void, name: *const c_char) -> *mut c_void {
    match CStr::from_ptr(name).to_bytes() {
        b"getrandom" => getrandom as *mut c_void,
        b"getentropy" => getentropy as *mut c_void,
        b"gettid" => thread::gettid as *mut c_void,
        _ => null_mut(),
    }
}

#[unsafe(no_mangle)]
extern "C" fn dlerror() -> *const c_char {
    c"a rustgo image cannot load libraries".as_ptr()
}

/// The image is no ELF object, so there is nothing to visit.
#[unsafe(no_mangle)]
extern "C" fn dl_iterate_phdr() -> c_int {
    0
}

#[unsafe(no_mangle)]
extern "C" fn dladdr() -> c_int {
    0
}
