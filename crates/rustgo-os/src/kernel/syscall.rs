//! The system calls that `std` and crates make by number, because glibc has or had no wrapper.
//! The generator has the same list, and notes a crate that asks for another number.

use core::ffi::c_long;

use crate::errno;
use crate::kernel::futex;
use crate::kernel::{clock, fs, process};
use crate::library::thread;

#[unsafe(no_mangle)]
unsafe extern "C" fn syscall(number: c_long, a: usize, b: usize, c: usize, d: usize) -> isize {
    match number {
        libc::SYS_futex => errno::long(futex::call(a as _, b as _, c as _, d as _)),
        libc::SYS_getrandom => process::getrandom(a as _, b),
        libc::SYS_gettid => thread::gettid() as isize,
        libc::SYS_getpid => process::getpid() as isize,
        libc::SYS_sched_yield => thread::sched_yield() as isize,
        libc::SYS_clock_gettime => clock::clock_gettime(a as _, b as _) as isize,
        libc::SYS_fcntl => fs::file::fcntl(a as _, b as _, c) as isize,
        _ => errno::fail(libc::ENOSYS),
    }
}
