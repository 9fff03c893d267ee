//! Opening, reading and writing.

use core::ffi::{c_int, c_uint, c_ulong};

use libc::iovec;

use super::{HERE, Path};
use crate::errno::{self, Result};
use crate::library::{abort, heap};
use crate::service::{Service, words};

/// As an offset: wherever the file is.
const CURRENT: i64 = -1;

/// The flags that Go knows, with their values in Linux on amd64. Some differ on arm64.
const OPEN_FLAGS: [(c_int, c_int); 10] = [
    (libc::O_WRONLY, 0x1),
    (libc::O_RDWR, 0x2),
    (libc::O_CREAT, 0x40),
    (libc::O_EXCL, 0x80),
    (libc::O_TRUNC, 0x200),
    (libc::O_APPEND, 0x400),
    (libc::O_NONBLOCK, 0x800),
    (libc::O_DSYNC, 0x1000),
    (libc::O_DIRECTORY, 0x1_0000),
    (libc::O_NOFOLLOW, 0x2_0000),
];

#[unsafe(no_mangle)]
pub unsafe extern "C" fn openat(directory: c_int, path: Path, flags: c_int, mode: c_uint) -> c_int {
    if flags & libc::O_TMPFILE == libc::O_TMPFILE || flags & libc::O_PATH != 0 {
        return errno::fail(libc::EOPNOTSUPP);
    }
    let known =
        OPEN_FLAGS.iter().filter(|(ours, _)| flags & ours != 0).fold(0, |all, (_, go)| all | go);
    let mode = if flags & libc::O_CREAT != 0 { mode } else { 0 };
    errno::int(Service::Open.call(words![directory, path, known, mode]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn open(path: Path, flags: c_int, mode: c_uint) -> c_int {
    openat(HERE, path, flags, mode)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn close(fd: c_int) -> c_int {
    errno::int(Service::Close.call(words![fd]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dup(fd: c_int) -> c_int {
    errno::int(Service::Duplicate.call(words![fd]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pipe2(ends: *mut [c_int; 2], flags: c_int) -> c_int {
    if flags & !libc::O_CLOEXEC != 0 {
        return errno::fail(libc::ENOSYS);
    }
    let [reader, writer, ..] = Service::Pipe.ask(&[]).map(|word| word as c_int);
    if reader < 0 {
        return errno::fail(-reader);
    }
    *ends = [reader, writer];
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pipe(ends: *mut [c_int; 2]) -> c_int {
    pipe2(ends, 0)
}

/// # Safety
///
/// `service` is `Read` and may write `size` bytes at `bytes`, or is `Write` and may read them.
unsafe fn transfer(
    service: Service,
    fd: c_int,
    bytes: *const u8,
    size: usize,
    offset: i64,
) -> Result<usize> {
    service.call(words![fd, bytes, size, offset])
}

/// Makes one transfer of several buffers, through a copy, so that a line stays in one piece. Large
/// ones are not worth copying: the first alone is a short transfer, which callers must expect.
///
/// # Safety
///
/// `parts` points to `count` buffers, each as for [`transfer`].
unsafe fn transfer_many(
    service: Service,
    fd: c_int,
    parts: *const iovec,
    count: c_int,
    offset: i64,
) -> Result<usize> {
    const MAX_JOINED: usize = 1 << 20;
    let parts = (0..count.max(0) as usize).map(|i| *parts.add(i)).filter(|part| part.iov_len != 0);
    let total = parts.clone().fold(0usize, |total, part| total.saturating_add(part.iov_len));
    let Some(first) = parts.clone().next() else {
        return Ok(0);
    };
    if total == first.iov_len || total > MAX_JOINED {
        return transfer(service, fd, first.iov_base.cast(), first.iov_len, offset);
    }

    let joined = heap::must_allocate(total, 1);
    let each = |limit: usize, copy: &dyn Fn(*mut u8, *mut u8, usize)| {
        parts.clone().fold(0, |done, part| {
            let size = part.iov_len.min(limit - done);
            copy(part.iov_base.cast(), joined.add(done), size);
            done + size
        })
    };
    if let Service::Write = service {
        each(total, &|part, joined, size| part.copy_to_nonoverlapping(joined, size));
    }
    let result = transfer(service, fd, joined, total, offset);
    if let (Service::Read, Ok(length)) = (service, result) {
        each(length, &|part, joined, size| part.copy_from_nonoverlapping(joined, size));
    }
    heap::free(joined);
    result
}

/// Reports a transfer at an offset that the caller chose.
fn positioned(offset: i64, transfer: impl FnOnce() -> Result<usize>) -> isize {
    if offset < 0 { errno::fail(libc::EINVAL) } else { errno::long(transfer()) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn read(fd: c_int, bytes: *mut u8, size: usize) -> isize {
    errno::long(transfer(Service::Read, fd, bytes, size, CURRENT))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn write(fd: c_int, bytes: *const u8, size: usize) -> isize {
    if fd == libc::STDERR_FILENO && size != 0 {
        abort::note_error_output(core::slice::from_raw_parts(bytes, size));
    }
    errno::long(transfer(Service::Write, fd, bytes, size, CURRENT))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pread(fd: c_int, bytes: *mut u8, size: usize, offset: i64) -> isize {
    positioned(offset, || transfer(Service::Read, fd, bytes, size, offset))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pwrite(fd: c_int, bytes: *const u8, size: usize, offset: i64) -> isize {
    positioned(offset, || transfer(Service::Write, fd, bytes, size, offset))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn readv(fd: c_int, parts: *const iovec, count: c_int) -> isize {
    errno::long(transfer_many(Service::Read, fd, parts, count, CURRENT))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn writev(fd: c_int, parts: *const iovec, count: c_int) -> isize {
    errno::long(transfer_many(Service::Write, fd, parts, count, CURRENT))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn preadv(fd: c_int, parts: *const iovec, count: c_int, offset: i64) -> isize {
    positioned(offset, || transfer_many(Service::Read, fd, parts, count, offset))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pwritev(fd: c_int, parts: *const iovec, count: c_int, offset: i64) -> isize {
    positioned(offset, || transfer_many(Service::Write, fd, parts, count, offset))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn lseek(fd: c_int, offset: i64, whence: c_int) -> isize {
    errno::long(Service::Seek.call(words![fd, offset, whence]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ftruncate(fd: c_int, size: i64) -> c_int {
    errno::int(Service::Truncate.call(words![fd, size]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fsync(fd: c_int) -> c_int {
    errno::int(Service::Sync.call(words![fd]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn flock(fd: c_int, operation: c_int) -> c_int {
    errno::int(Service::Lock.call(words![fd, operation]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn isatty(fd: c_int) -> c_int {
    errno::int(Service::IsTerminal.call(words![fd])) + 1
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fcntl(fd: c_int, command: c_int) -> c_int {
    let flags = || Service::OpenFlags.call(words![fd]);
    match command {
        libc::F_DUPFD | libc::F_DUPFD_CLOEXEC => dup(fd),
        // Go opens every file close-on-exec.
        libc::F_GETFD => errno::int(flags().map(|_| libc::FD_CLOEXEC as usize)),
        libc::F_SETFD => errno::int(flags().map(|_| 0)),
        libc::F_GETFL => errno::int(flags()),
        _ => errno::fail(libc::ENOSYS),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ioctl(fd: c_int, request: c_ulong) -> c_int {
    match request {
        libc::FIOCLEX => fcntl(fd, libc::F_SETFD),
        _ => errno::fail(libc::ENOSYS),
    }
}

aliases! {
    open64 = open(path: Path, flags: c_int, mode: c_uint) -> c_int;
    openat64 = openat(directory: c_int, path: Path, flags: c_int, mode: c_uint) -> c_int;
    pread64 = pread(fd: c_int, bytes: *mut u8, size: usize, offset: i64) -> isize;
    pwrite64 = pwrite(fd: c_int, bytes: *const u8, size: usize, offset: i64) -> isize;
    preadv64 = preadv(fd: c_int, parts: *const iovec, count: c_int, offset: i64) -> isize;
    pwritev64 = pwritev(fd: c_int, parts: *const iovec, count: c_int, offset: i64) -> isize;
    lseek64 = lseek(fd: c_int, offset: i64, whence: c_int) -> isize;
    ftruncate64 = ftruncate(fd: c_int, size: i64) -> c_int;
    fdatasync = fsync(fd: c_int) -> c_int;
    fcntl64 = fcntl(fd: c_int, command: c_int) -> c_int;
}
