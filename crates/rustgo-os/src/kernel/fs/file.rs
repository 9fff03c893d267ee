//! Opening and closing, and what else concerns a descriptor as a whole.

use core::ffi::{c_int, c_uint, c_ulong};

use super::{HERE, Path, flags, lock};
use crate::errno;
use crate::service::{Service, words};

#[unsafe(no_mangle)]
pub unsafe extern "C" fn openat(directory: c_int, path: Path, flags: c_int, mode: c_uint) -> c_int {
    let mode = if flags & libc::O_CREAT != 0 { mode } else { 0 };
    let open = |flags: c_int| Service::Open.call(words![directory, path, flags, mode]);
    errno::int(flags::for_go(flags).and_then(open))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn open(path: Path, flags: c_int, mode: c_uint) -> c_int {
    openat(HERE, path, flags, mode)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn creat(path: Path, mode: c_uint) -> c_int {
    open(path, libc::O_WRONLY | libc::O_CREAT | libc::O_TRUNC, mode)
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
unsafe extern "C" fn dup2(fd: c_int, target: c_int) -> c_int {
    errno::int(Service::DuplicateTo.call(words![fd, target]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dup3(fd: c_int, target: c_int, flags: c_int) -> c_int {
    if fd == target || flags & !libc::O_CLOEXEC != 0 {
        return errno::fail(libc::EINVAL);
    }
    dup2(fd, target)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pipe2(ends: *mut [c_int; 2], flags: c_int) -> c_int {
    if flags & !(libc::O_CLOEXEC | libc::O_NONBLOCK) != 0 {
        return errno::fail(libc::ENOSYS);
    }
    let [reader, writer, ..] = Service::Pipe.ask(words![flags]).map(|word| word as c_int);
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
    errno::int(Service::Sync.call(words![fd, false]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fdatasync(fd: c_int) -> c_int {
    errno::int(Service::Sync.call(words![fd, true]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn isatty(fd: c_int) -> c_int {
    errno::int(Service::IsTerminal.call(words![fd])) + 1
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fcntl(fd: c_int, command: c_int, argument: usize) -> c_int {
    let flags = || Service::OpenFlags.call(words![fd]);
    match command {
        libc::F_DUPFD | libc::F_DUPFD_CLOEXEC => {
            errno::int(Service::Duplicate.call(words![fd, argument]))
        }
        // Go opens every file close-on-exec.
        libc::F_GETFD => errno::int(flags().map(|_| libc::FD_CLOEXEC as usize)),
        libc::F_SETFD => errno::int(flags().map(|_| 0)),
        libc::F_GETFL => errno::int(flags().map(|go| flags::from_go(go as c_int) as usize)),
        libc::F_SETFL => {
            let set = |flags: c_int| Service::SetFlags.call(words![fd, flags]);
            errno::int(flags::for_go(argument as c_int).and_then(set))
        }
        libc::F_GETLK..=libc::F_SETLKW | libc::F_OFD_GETLK..=libc::F_OFD_SETLKW => {
            errno::int(lock::record(fd, command, argument as *mut libc::flock))
        }
        _ => errno::fail(libc::ENOSYS),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ioctl(fd: c_int, request: c_ulong, argument: *const c_int) -> c_int {
    match request {
        libc::FIOCLEX => fcntl(fd, libc::F_SETFD, 0),
        libc::FIONBIO => match fcntl(fd, libc::F_GETFL, 0) {
            ..0 => -1,
            flags if *argument == 0 => {
                fcntl(fd, libc::F_SETFL, (flags & !libc::O_NONBLOCK) as usize)
            }
            flags => fcntl(fd, libc::F_SETFL, (flags | libc::O_NONBLOCK) as usize),
        },
        _ => errno::fail(libc::ENOSYS),
    }
}

aliases! {
    open64 = open(path: Path, flags: c_int, mode: c_uint) -> c_int;
    openat64 = openat(directory: c_int, path: Path, flags: c_int, mode: c_uint) -> c_int;
    creat64 = creat(path: Path, mode: c_uint) -> c_int;
    lseek64 = lseek(fd: c_int, offset: i64, whence: c_int) -> isize;
    ftruncate64 = ftruncate(fd: c_int, size: i64) -> c_int;
    fcntl64 = fcntl(fd: c_int, command: c_int, argument: usize) -> c_int;
}
