//! The texts of error numbers.

use core::ffi::{CStr, c_char, c_int};

/// Covers every number that this crate or internal/services gives.
fn text(code: c_int) -> &'static CStr {
    match code {
        0 => c"Success",
        libc::EPERM => c"Operation not permitted",
        libc::ENOENT => c"No such file or directory",
        libc::ESRCH => c"No such process",
        libc::EINTR => c"Interrupted system call",
        libc::EIO => c"Input/output error",
        libc::ENXIO => c"No such device or address",
        libc::E2BIG => c"Argument list too long",
        libc::EBADF => c"Bad file descriptor",
        libc::EAGAIN => c"Resource temporarily unavailable",
        libc::ENOMEM => c"Cannot allocate memory",
        libc::EACCES => c"Permission denied",
        libc::EFAULT => c"Bad address",
        libc::EBUSY => c"Device or resource busy",
        libc::EEXIST => c"File exists",
        libc::EXDEV => c"Invalid cross-device link",
        libc::ENODEV => c"No such device",
        libc::ENOTDIR => c"Not a directory",
        libc::EISDIR => c"Is a directory",
        libc::EINVAL => c"Invalid argument",
        libc::ENFILE => c"Too many open files in system",
        libc::EMFILE => c"Too many open files",
        libc::ENOTTY => c"Inappropriate ioctl for device",
        libc::ETXTBSY => c"Text file busy",
        libc::EFBIG => c"File too large",
        libc::ENOSPC => c"No space left on device",
        libc::ESPIPE => c"Illegal seek",
        libc::EROFS => c"Read-only file system",
        libc::EMLINK => c"Too many links",
        libc::EPIPE => c"Broken pipe",
        libc::EDOM => c"Numerical argument out of domain",
        libc::ERANGE => c"Numerical result out of range",
        libc::EDEADLK => c"Resource deadlock avoided",
        libc::ENAMETOOLONG => c"File name too long",
        libc::ENOLCK => c"No locks available",
        libc::ENOSYS => c"Function not implemented",
        libc::ENOTEMPTY => c"Directory not empty",
        libc::ELOOP => c"Too many levels of symbolic links",
        libc::EOVERFLOW => c"Value too large for defined data type",
        libc::EOPNOTSUPP => c"Operation not supported",
        libc::ECONNRESET => c"Connection reset by peer",
        libc::ETIMEDOUT => c"Connection timed out",
        libc::ESTALE => c"Stale file handle",
        libc::EDQUOT => c"Disk quota exceeded",
        _ => c"Unknown error",
    }
}

#[unsafe(no_mangle)]
extern "C" fn strerror(code: c_int) -> *const c_char {
    text(code).as_ptr()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __xpg_strerror_r(code: c_int, buffer: *mut u8, size: usize) -> c_int {
    let text = text(code).to_bytes_with_nul();
    if text.len() > size {
        return libc::ERANGE;
    }
    buffer.copy_from_nonoverlapping(text.as_ptr(), text.len());
    0
}
