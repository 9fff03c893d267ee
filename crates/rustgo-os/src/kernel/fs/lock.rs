//! Locks that other processes see: on a whole file, and on some of its bytes.

use core::ffi::c_int;

use crate::errno::{self, Errno, Result};
use crate::service::{Service, words};

#[unsafe(no_mangle)]
unsafe extern "C" fn flock(fd: c_int, operation: c_int) -> c_int {
    errno::int(Service::Lock.call(words![fd, operation]))
}

/// The commands of `fcntl` that take a `struct flock`.
pub unsafe fn record(fd: c_int, command: c_int, lock: *mut libc::flock) -> Result<usize> {
    if lock.is_null() {
        return Err(Errno(libc::EFAULT));
    }
    Service::LockRecord.call(words![fd, command, lock])
}

#[unsafe(no_mangle)]
unsafe extern "C" fn lockf(fd: c_int, operation: c_int, length: i64) -> c_int {
    let (command, kind) = match operation {
        libc::F_LOCK => (libc::F_SETLKW, libc::F_WRLCK),
        libc::F_TLOCK => (libc::F_SETLK, libc::F_WRLCK),
        libc::F_ULOCK => (libc::F_SETLK, libc::F_UNLCK),
        libc::F_TEST => (libc::F_GETLK, libc::F_RDLCK),
        _ => return errno::fail(libc::EINVAL),
    };
    let (l_type, l_whence) = (kind as _, libc::SEEK_CUR as _);
    let mut lock = libc::flock { l_type, l_whence, l_start: 0, l_len: length, l_pid: 0 };
    match record(fd, command, &mut lock) {
        Ok(_) if operation == libc::F_TEST && lock.l_type != libc::F_UNLCK as _ => {
            errno::fail(libc::EACCES)
        }
        result => errno::int(result),
    }
}

aliases! {
    lockf64 = lockf(fd: c_int, operation: c_int, length: i64) -> c_int;
}
