//! The flags of `open`. Each is honoured or refused.

use core::ffi::c_int;

use crate::errno::{Errno, Result};

/// The flags that Go knows, with their values in Linux on amd64. Some differ on arm64.
const KNOWN: [(c_int, c_int); 14] = [
    (libc::O_WRONLY, 0x1),
    (libc::O_RDWR, 0x2),
    (libc::O_CREAT, 0x40),
    (libc::O_EXCL, 0x80),
    (libc::O_NOCTTY, 0x100),
    (libc::O_TRUNC, 0x200),
    (libc::O_APPEND, 0x400),
    (libc::O_NONBLOCK, 0x800),
    (libc::O_DSYNC, 0x1000),
    (libc::O_DIRECT, 0x4000),
    (libc::O_DIRECTORY, 0x1_0000),
    (libc::O_NOFOLLOW, 0x2_0000),
    (libc::O_NOATIME, 0x4_0000),
    (libc::O_SYNC & !libc::O_DSYNC, 0x10_0000),
];

/// The kernel's `O_LARGEFILE`, which glibc calls 0 and musl passes.
const LARGE_FILE: c_int = if cfg!(target_arch = "aarch64") { 0x2_0000 } else { 0x8000 };

/// These hold for every file.
const ALWAYS: c_int = libc::O_CLOEXEC | LARGE_FILE;

/// Callers know these to be missing from some file systems, and do without.
const MISSING: c_int = libc::O_PATH | libc::O_TMPFILE & !libc::O_DIRECTORY;

pub fn for_go(flags: c_int) -> Result<c_int> {
    let (mut left, mut known) = (flags & !ALWAYS, 0);
    for (ours, go) in KNOWN {
        if flags & ours != 0 {
            (left, known) = (left & !ours, known | go);
        }
    }
    match left {
        0 => Ok(known),
        _ if left & MISSING != 0 => Err(Errno(libc::EOPNOTSUPP)),
        _ => Err(Errno(libc::EINVAL)),
    }
}

pub fn from_go(flags: c_int) -> c_int {
    KNOWN.iter().filter(|(_, go)| flags & go != 0).fold(0, |all, (ours, _)| all | ours)
}
