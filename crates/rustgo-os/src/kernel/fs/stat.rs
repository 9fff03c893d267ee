//! Reading and changing a file's attributes.

use core::ffi::{c_int, c_uint};

use libc::{AT_SYMLINK_NOFOLLOW as NO_FOLLOW, stat64 as Stat};

use super::{HERE, ITSELF, Path};
use crate::errno::{self, Result};
use crate::service::{Service, words};

/// Seconds and nanoseconds.
pub type Time = [i64; 2];

/// What Go knows about a file, in a layout that is the same everywhere.
#[repr(C)]
#[derive(Default)]
struct Attributes {
    device: u64,
    inode: u64,
    mode: u64,
    links: u64,
    user: u64,
    group: u64,
    special_device: u64,
    size: u64,
    block_size: u64,
    blocks: u64,
    accessed: Time,
    modified: Time,
    changed: Time,
    /// Zero when unknown.
    created: Time,
}

/// # Safety
///
/// `path` is null or a C string.
unsafe fn attributes(directory: c_int, path: Path, flags: c_int) -> Result<Attributes> {
    let itself = flags & libc::AT_EMPTY_PATH != 0 && (path.is_null() || *path == 0);
    if path.is_null() && !itself {
        return Err(errno::Errno(libc::EFAULT));
    }
    let path = if itself { ITSELF } else { path };
    let mut found = Attributes::default();
    Service::Stat.call(words![directory, path, flags & NO_FOLLOW, &raw mut found])?;
    Ok(found)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fstatat(directory: c_int, path: Path, out: *mut Stat, flags: c_int) -> c_int {
    errno::int(attributes(directory, path, flags).map(|found| {
        out.write_bytes(0, 1);
        let out = &mut *out;
        out.st_dev = found.device;
        out.st_ino = found.inode;
        out.st_mode = found.mode as _;
        out.st_nlink = found.links as _;
        out.st_uid = found.user as _;
        out.st_gid = found.group as _;
        out.st_rdev = found.special_device;
        out.st_size = found.size as _;
        out.st_blksize = found.block_size as _;
        out.st_blocks = found.blocks as _;
        [out.st_atime, out.st_atime_nsec] = found.accessed;
        [out.st_mtime, out.st_mtime_nsec] = found.modified;
        [out.st_ctime, out.st_ctime_nsec] = found.changed;
        0
    }))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn statx(
    directory: c_int,
    path: Path,
    flags: c_int,
    _wanted: c_uint,
    out: *mut libc::statx,
) -> c_int {
    errno::int(attributes(directory, path, flags).map(|found| {
        out.write_bytes(0, 1);
        let out = &mut *out;
        out.stx_mask =
            libc::STATX_BASIC_STATS | if found.created == [0; 2] { 0 } else { libc::STATX_BTIME };
        (out.stx_dev_major, out.stx_dev_minor) =
            (libc::major(found.device), libc::minor(found.device));
        out.stx_rdev_major = libc::major(found.special_device);
        out.stx_rdev_minor = libc::minor(found.special_device);
        out.stx_ino = found.inode;
        out.stx_mode = found.mode as _;
        out.stx_nlink = found.links as _;
        out.stx_uid = found.user as _;
        out.stx_gid = found.group as _;
        out.stx_size = found.size;
        out.stx_blksize = found.block_size as _;
        out.stx_blocks = found.blocks;
        for (out, [seconds, nanoseconds]) in [
            (&mut out.stx_atime, found.accessed),
            (&mut out.stx_mtime, found.modified),
            (&mut out.stx_ctime, found.changed),
            (&mut out.stx_btime, found.created),
        ] {
            (out.tv_sec, out.tv_nsec) = (seconds, nanoseconds as u32);
        }
        0
    }))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn stat(path: Path, out: *mut Stat) -> c_int {
    fstatat(HERE, path, out, 0)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn lstat(path: Path, out: *mut Stat) -> c_int {
    fstatat(HERE, path, out, NO_FOLLOW)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fstat(fd: c_int, out: *mut Stat) -> c_int {
    fstatat(fd, ITSELF, out, libc::AT_EMPTY_PATH)
}

aliases! {
    stat64 = stat(path: Path, out: *mut Stat) -> c_int;
    lstat64 = lstat(path: Path, out: *mut Stat) -> c_int;
    fstat64 = fstat(fd: c_int, out: *mut Stat) -> c_int;
    fstatat64 = fstatat(directory: c_int, path: Path, out: *mut Stat, flags: c_int) -> c_int;
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fchmodat(directory: c_int, path: Path, mode: c_uint, flags: c_int) -> c_int {
    if flags != 0 {
        return errno::fail(libc::EOPNOTSUPP);
    }
    errno::int(Service::SetMode.call(words![directory, path, mode]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn chmod(path: Path, mode: c_uint) -> c_int {
    fchmodat(HERE, path, mode, 0)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fchmod(fd: c_int, mode: c_uint) -> c_int {
    fchmodat(fd, ITSELF, mode, 0)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fchownat(
    directory: c_int,
    path: Path,
    user: c_int,
    group: c_int,
    flags: c_int,
) -> c_int {
    errno::int(Service::SetOwner.call(words![directory, path, flags & NO_FOLLOW, user, group]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn chown(path: Path, user: c_int, group: c_int) -> c_int {
    fchownat(HERE, path, user, group, 0)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn lchown(path: Path, user: c_int, group: c_int) -> c_int {
    fchownat(HERE, path, user, group, NO_FOLLOW)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fchown(fd: c_int, user: c_int, group: c_int) -> c_int {
    fchownat(fd, ITSELF, user, group, 0)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn faccessat(directory: c_int, path: Path, mode: c_int, flags: c_int) -> c_int {
    let known_mode = libc::R_OK | libc::W_OK | libc::X_OK;
    if mode & !known_mode != 0 || flags & !(libc::AT_EACCESS | NO_FOLLOW) != 0 {
        return errno::fail(libc::EINVAL);
    }
    errno::int(Service::Access.call(words![directory, path, mode, flags]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn access(path: Path, mode: c_int) -> c_int {
    faccessat(HERE, path, mode, 0)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn eaccess(path: Path, mode: c_int) -> c_int {
    faccessat(HERE, path, mode, libc::AT_EACCESS)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn umask(mask: c_uint) -> c_int {
    errno::int(Service::SetMask.call(words![mask]))
}
