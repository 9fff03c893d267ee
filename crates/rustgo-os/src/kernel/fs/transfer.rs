//! Reading and writing. Each call here is one of the system's, on the caller's own memory.

use core::ffi::c_int;

use libc::iovec;

use crate::errno;
use crate::library::abort;
use crate::service::{Service, words};

/// Transfers at `offset`, or else wherever the file is.
///
/// # Safety
///
/// `service` is one of the four that read or write, and `memory` and `size` suit it.
unsafe fn transfer<T>(
    service: Service,
    fd: c_int,
    memory: *const T,
    size: usize,
    offset: Option<i64>,
) -> isize {
    if offset.is_some_and(|offset| offset < 0) {
        return errno::fail(libc::EINVAL);
    }
    errno::long(service.call(words![fd, memory, size, offset.unwrap_or(-1)]))
}

/// # Safety
///
/// `service` is `ReadMany` or `WriteMany`, and `parts` points to `count` buffers that suit it.
unsafe fn transfer_many(
    service: Service,
    fd: c_int,
    parts: *const iovec,
    count: c_int,
    offset: Option<i64>,
) -> isize {
    match count {
        // macOS would refuse it.
        0 => 0,
        1..=libc::UIO_MAXIOV => transfer(service, fd, parts, count as usize, offset),
        _ => errno::fail(libc::EINVAL),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn read(fd: c_int, bytes: *mut u8, size: usize) -> isize {
    transfer(Service::Read, fd, bytes, size, None)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn write(fd: c_int, bytes: *const u8, size: usize) -> isize {
    if fd == libc::STDERR_FILENO && size != 0 {
        abort::note_error_output(core::slice::from_raw_parts(bytes, size));
    }
    transfer(Service::Write, fd, bytes, size, None)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pread(fd: c_int, bytes: *mut u8, size: usize, offset: i64) -> isize {
    transfer(Service::Read, fd, bytes, size, Some(offset))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pwrite(fd: c_int, bytes: *const u8, size: usize, offset: i64) -> isize {
    transfer(Service::Write, fd, bytes, size, Some(offset))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn readv(fd: c_int, parts: *const iovec, count: c_int) -> isize {
    transfer_many(Service::ReadMany, fd, parts, count, None)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn writev(fd: c_int, parts: *const iovec, count: c_int) -> isize {
    transfer_many(Service::WriteMany, fd, parts, count, None)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn preadv(fd: c_int, parts: *const iovec, count: c_int, offset: i64) -> isize {
    transfer_many(Service::ReadMany, fd, parts, count, Some(offset))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pwritev(fd: c_int, parts: *const iovec, count: c_int, offset: i64) -> isize {
    transfer_many(Service::WriteMany, fd, parts, count, Some(offset))
}

aliases! {
    pread64 = pread(fd: c_int, bytes: *mut u8, size: usize, offset: i64) -> isize;
    pwrite64 = pwrite(fd: c_int, bytes: *const u8, size: usize, offset: i64) -> isize;
    preadv64 = preadv(fd: c_int, parts: *const iovec, count: c_int, offset: i64) -> isize;
    pwritev64 = pwritev(fd: c_int, parts: *const iovec, count: c_int, offset: i64) -> isize;
}
