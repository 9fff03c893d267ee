//! Mappings of files and of anonymous memory. The heap has its own, from the host table.

use core::ffi::{c_int, c_void};

use crate::errno;
use crate::service::{Service, words};

type Address = *mut c_void;

#[unsafe(no_mangle)]
unsafe extern "C" fn mmap(
    address: Address,
    length: usize,
    protection: c_int,
    flags: c_int,
    fd: c_int,
    offset: i64,
) -> isize {
    // -1 is `MAP_FAILED`.
    errno::long(Service::Map.call(words![address, length, protection, flags, fd, offset]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn munmap(address: Address, length: usize) -> c_int {
    errno::int(Service::Unmap.call(words![address, length]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn mprotect(address: Address, length: usize, protection: c_int) -> c_int {
    (*crate::stack::area()).protected = (address as usize, length);
    errno::int(Service::Protect.call(words![address, length, protection]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn msync(address: Address, length: usize, flags: c_int) -> c_int {
    errno::int(Service::SyncMapping.call(words![address, length, flags]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn madvise(address: Address, length: usize, advice: c_int) -> c_int {
    errno::int(Service::Advise.call(words![address, length, advice]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn posix_madvise(address: Address, length: usize, advice: c_int) -> c_int {
    match advice {
        // Unlike Linux's advice of that number, this may not change the contents.
        libc::POSIX_MADV_DONTNEED => 0,
        0..libc::POSIX_MADV_DONTNEED => {
            errno::number(Service::Advise.call(words![address, length, advice]))
        }
        _ => libc::EINVAL,
    }
}

/// Linux rounds the address down here, and nowhere else.
unsafe fn lock_pages(address: Address, length: usize, lock: bool) -> c_int {
    let before = address as usize % crate::cpu::page_size();
    let (start, length) = (address as usize - before, length.saturating_add(before));
    errno::int(Service::LockPages.call(words![start, length, lock]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn mlock(address: Address, length: usize) -> c_int {
    lock_pages(address, length, true)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn munlock(address: Address, length: usize) -> c_int {
    lock_pages(address, length, false)
}

aliases! {
    mmap64 = mmap(at: Address, length: usize, protection: c_int, flags: c_int, fd: c_int, offset: i64) -> isize;
}
