//! Facts about the machine and the process, and randomness.

use core::ffi::{CStr, c_char, c_int, c_long, c_void};
use core::ptr::null_mut;

use crate::service::{Service, words};
use crate::{errno, host, thread};

/// Only a unit for callers' arithmetic: they cannot map or protect memory.
pub const PAGE_SIZE: usize = 4096;

fn processors() -> usize {
    // SAFETY: the service takes no address.
    unsafe { Service::Processors.ask(&[])[0] }
}

#[unsafe(no_mangle)]
extern "C" fn sysconf(name: c_int) -> c_long {
    match name {
        libc::_SC_PAGESIZE => PAGE_SIZE as c_long,
        libc::_SC_NPROCESSORS_ONLN | libc::_SC_NPROCESSORS_CONF => processors() as c_long,
        libc::_SC_CLK_TCK => 100,
        libc::_SC_HOST_NAME_MAX => 255,
        libc::_SC_IOV_MAX => 1024,
        _ => errno::fail(libc::EINVAL),
    }
}

#[unsafe(no_mangle)]
extern "C" fn getpagesize() -> c_int {
    PAGE_SIZE as c_int
}

/// Reports as many processors as `GOMAXPROCS`.
#[unsafe(no_mangle)]
unsafe extern "C" fn sched_getaffinity(_pid: c_int, size: usize, set: *mut u8) -> c_int {
    set.write_bytes(0, size);
    for cpu in 0..processors().min(size * 8) {
        *set.add(cpu / 8) |= 1 << (cpu % 8);
    }
    0
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn getrandom(buffer: *mut u8, size: usize) -> isize {
    for done in (0..size).step_by(256) {
        if !(host::table().random)(buffer.add(done), (size - done).min(256)) {
            return errno::fail(libc::EIO);
        }
    }
    size as isize
}

#[unsafe(no_mangle)]
unsafe extern "C" fn getentropy(buffer: *mut u8, size: usize) -> c_int {
    getrandom(buffer, size).min(0) as c_int
}

macro_rules! identities {
    ($($name:ident = $word:literal),*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name() -> c_int {
            Service::Identity.ask(&[])[$word] as c_int
        }
    )*};
}

identities!(getpid = 0, getppid = 1, getuid = 2, geteuid = 3, getgid = 4, getegid = 5);

#[unsafe(no_mangle)]
unsafe extern "C" fn gethostname(buffer: *mut u8, size: usize) -> c_int {
    match Service::HostName.call(words![buffer, size]) {
        Ok(length) if length < size => {
            *buffer.add(length) = 0;
            0
        }
        Ok(_) => errno::fail(libc::ENAMETOOLONG),
        Err(error) => errno::fail(error.0),
    }
}

/// There is no user database, so no user is found.
#[unsafe(no_mangle)]
unsafe extern "C" fn getpwuid_r(_: u32, _: usize, _: usize, _: usize, out: *mut usize) -> c_int {
    *out = 0;
    0
}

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

/// An image never forks, so the handlers would never run.
#[unsafe(no_mangle)]
extern "C" fn pthread_atfork() -> c_int {
    0
}

/// Go programs end without running handlers.
#[unsafe(no_mangle)]
extern "C" fn atexit() -> c_int {
    0
}

#[unsafe(no_mangle)]
extern "C" fn __cxa_atexit() -> c_int {
    0
}
