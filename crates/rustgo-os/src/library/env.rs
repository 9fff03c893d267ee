//! Arguments and environment variables, which Go owns.

use core::ffi::{CStr, c_char, c_int};
use core::ptr::null_mut;
use core::sync::atomic::{AtomicPtr, Ordering};

use crate::errno::{self, Errno};
use crate::library::{abort, heap};
use crate::service::{Service, words};
use crate::stack;

/// `std::env::vars` reads this without calling anything, so it can only be a copy.
#[unsafe(no_mangle)]
static environ: AtomicPtr<*mut c_char> = AtomicPtr::new(null_mut());

/// Fetches a list of strings, as one block that holds a null-terminated array and then the text.
unsafe fn fetch_list(service: Service) -> (usize, *mut *mut c_char) {
    let Ok((text, length)) = service.fetch(0, 0) else {
        abort::out_of_memory((*stack::area()).failed_allocation)
    };
    let strings = core::slice::from_raw_parts(text, length).split_inclusive(|&byte| byte == 0);
    let count = strings.clone().count();
    let list: *mut *mut c_char = heap::must_allocate((count + 1) * 8 + length, 8).cast();
    let mut next: *mut u8 = list.add(count + 1).cast();
    next.copy_from_nonoverlapping(text, length);
    for (i, string) in strings.enumerate() {
        *list.add(i) = next.cast();
        next = next.add(string.len());
    }
    *list.add(count) = null_mut();
    heap::free(text);
    (count, list)
}

/// Returns the `argc`, `argv` and `envp` that glibc gives to constructors.
pub unsafe fn start() -> (c_int, *mut *mut c_char, *mut *mut c_char) {
    let (argc, argv) = fetch_list(Service::Arguments);
    let (_, envp) = fetch_list(Service::Environment);
    environ.store(envp, Ordering::Release);
    (argc as c_int, argv, envp)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn getenv(name: *const c_char) -> *mut c_char {
    let Ok((value, _)) = Service::GetEnv.fetch(name as usize, 0) else {
        return null_mut();
    };
    let kept = super::lasting::keep(CStr::from_ptr(value.cast()));
    heap::free(value);
    kept
}

/// Sets a variable, or removes it when `value` is null. As in C, nobody may be reading `environ`.
unsafe fn change(name: *const c_char, value: *const c_char) -> c_int {
    let result = Service::SetEnv.call(words![name, value]);
    let (_, list) = fetch_list(Service::Environment);
    heap::free(environ.swap(list, Ordering::AcqRel).cast());
    errno::int(result)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn setenv(name: *const c_char, value: *const c_char, replace: c_int) -> c_int {
    if replace == 0 && Service::GetEnv.call(words![0, 0, name]) != Err(Errno(libc::ENOENT)) {
        return 0;
    }
    change(name, value)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn unsetenv(name: *const c_char) -> c_int {
    change(name, core::ptr::null())
}
