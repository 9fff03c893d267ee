//! Making, removing and resolving names.

use core::ffi::{c_int, c_uint};

use super::{HERE, ITSELF, Path};
use crate::errno;
use crate::library::heap;
use crate::service::{Service, words};

#[unsafe(no_mangle)]
unsafe extern "C" fn mkdirat(directory: c_int, path: Path, mode: c_uint) -> c_int {
    errno::int(Service::MakeDirectory.call(words![directory, path, mode]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn mkdir(path: Path, mode: c_uint) -> c_int {
    mkdirat(HERE, path, mode)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn mkfifoat(directory: c_int, path: Path, mode: c_uint) -> c_int {
    errno::int(Service::MakePipe.call(words![directory, path, mode]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn mkfifo(path: Path, mode: c_uint) -> c_int {
    mkfifoat(HERE, path, mode)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn unlinkat(directory: c_int, path: Path, flags: c_int) -> c_int {
    errno::int(Service::Remove.call(words![directory, path, flags & libc::AT_REMOVEDIR]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn unlink(path: Path) -> c_int {
    unlinkat(HERE, path, 0)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rmdir(path: Path) -> c_int {
    unlinkat(HERE, path, libc::AT_REMOVEDIR)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn renameat(
    old_directory: c_int,
    old: Path,
    new_directory: c_int,
    new: Path,
) -> c_int {
    errno::int(Service::Rename.call(words![old_directory, old, new_directory, new]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rename(old: Path, new: Path) -> c_int {
    renameat(HERE, old, HERE, new)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn linkat(
    old_directory: c_int,
    old: Path,
    new_directory: c_int,
    new: Path,
    flags: c_int,
) -> c_int {
    if flags != 0 {
        return errno::fail(libc::ENOSYS);
    }
    errno::int(Service::Link.call(words![old_directory, old, new_directory, new]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn link(old: Path, new: Path) -> c_int {
    linkat(HERE, old, HERE, new, 0)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn symlinkat(target: Path, directory: c_int, path: Path) -> c_int {
    errno::int(Service::Symlink.call(words![directory, path, target]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn symlink(target: Path, path: Path) -> c_int {
    symlinkat(target, HERE, path)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn readlinkat(
    directory: c_int,
    path: Path,
    buffer: *mut u8,
    size: usize,
) -> isize {
    let needed = Service::ReadLink.call(words![buffer, size, directory, path]);
    errno::long(needed.map(|needed| needed.min(size)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn readlink(path: Path, buffer: *mut u8, size: usize) -> isize {
    readlinkat(HERE, path, buffer, size)
}

/// Returns a path from Go in `buffer`, or in a new block if that is null.
unsafe fn fetch_path(
    service: Service,
    path: Path,
    buffer: *mut u8,
    size: usize,
    too_long: c_int,
) -> *mut u8 {
    let (text, length) = match service.fetch(path as usize, 0) {
        Ok((text, _)) if buffer.is_null() => return text,
        Ok(answer) => answer,
        Err(error) => return errno::fail_null(error.0),
    };
    if length < size {
        buffer.copy_from_nonoverlapping(text, length + 1);
    }
    heap::free(text);
    if length < size { buffer } else { errno::fail_null(too_long) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn realpath(path: Path, buffer: *mut u8) -> *mut u8 {
    fetch_path(Service::RealPath, path, buffer, libc::PATH_MAX as usize, libc::ENAMETOOLONG)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn getcwd(buffer: *mut u8, size: usize) -> *mut u8 {
    fetch_path(Service::GetDirectory, core::ptr::null(), buffer, size, libc::ERANGE)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn chdir(path: Path) -> c_int {
    errno::int(Service::SetDirectory.call(words![path]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fchdir(fd: c_int) -> c_int {
    errno::int(Service::EnterDirectory.call(words![fd, ITSELF]))
}
