//! Facts about the machine and the process, and randomness.

use core::ffi::{c_int, c_long};

use crate::service::{Service, words};
use crate::{cpu, errno, host};

/// The smallest page of any system. [`cpu::page_size`] gives the running one's.
pub const PAGE_SIZE: usize = 4096;

fn processors() -> usize {
    // SAFETY: the service takes no address.
    unsafe { Service::Processors.ask(&[])[0] }
}

#[unsafe(no_mangle)]
extern "C" fn sysconf(name: c_int) -> c_long {
    match name {
        libc::_SC_PAGESIZE => cpu::page_size() as c_long,
        libc::_SC_NPROCESSORS_ONLN | libc::_SC_NPROCESSORS_CONF => processors() as c_long,
        libc::_SC_CLK_TCK => 100,
        libc::_SC_HOST_NAME_MAX => 255,
        libc::_SC_IOV_MAX => 1024,
        _ => errno::fail(libc::EINVAL),
    }
}

#[unsafe(no_mangle)]
extern "C" fn getpagesize() -> c_int {
    cpu::page_size() as c_int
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
pub unsafe extern "C" fn getentropy(buffer: *mut u8, size: usize) -> c_int {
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
