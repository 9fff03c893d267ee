//! The system calls that `std` and crates make by number, because glibc has or had no wrapper.

use core::ffi::c_long;

use crate::thread::futex;
use crate::{errno, system, thread, time};

#[unsafe(no_mangle)]
unsafe extern "C" fn syscall(number: c_long, a: usize, b: usize, c: usize, d: usize) -> isize {
    match number {
        libc::SYS_futex => errno::long(futex::call(a as _, b as _, c as _, d as _)),
        libc::SYS_getrandom => system::getrandom(a as _, b),
        libc::SYS_gettid => thread::gettid() as isize,
        libc::SYS_getpid => system::getpid() as isize,
        libc::SYS_sched_yield => thread::sched_yield() as isize,
        libc::SYS_clock_gettime => time::clock_gettime(a as _, b as _) as isize,
        _ => errno::fail(libc::ENOSYS),
    }
}
