//! Room on a disk: how much there is, and reserving it.

use core::ffi::{c_int, c_long};

use libc::statvfs64 as Statvfs;

use super::{HERE, ITSELF, Path};
use crate::errno::{self, Result};
use crate::service::{Service, words};

/// The kernel's `struct statfs`, of which the libc crate hides some fields.
#[repr(C)]
#[derive(Default)]
struct Volume {
    kind: u64,
    block_size: u64,
    blocks: u64,
    free_blocks: u64,
    available_blocks: u64,
    files: u64,
    free_files: u64,
    id: u64,
    longest_name: u64,
    fragment_size: u64,
    flags: u64,
    spare: [u64; 4],
}

const _: () = assert!(size_of::<Volume>() == size_of::<libc::statfs64>());

/// # Safety
///
/// `path` is null or a C string.
unsafe fn volume(directory: c_int, path: Path) -> Result<Volume> {
    let mut found = Volume::default();
    Service::Volume.call(words![directory, path, &raw mut found])?;
    Ok(found)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn statfs(path: Path, out: *mut Volume) -> c_int {
    errno::int(Service::Volume.call(words![HERE, path, out]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fstatfs(fd: c_int, out: *mut Volume) -> c_int {
    errno::int(Service::Volume.call(words![fd, ITSELF, out]))
}

/// # Safety
///
/// `out` may be written.
unsafe fn report(found: Result<Volume>, out: *mut Statvfs) -> c_int {
    /// Says only that the kernel has filled `flags`.
    const ST_VALID: u64 = 0x20;
    errno::int(found.map(|found| {
        out.write_bytes(0, 1);
        let out = &mut *out;
        (out.f_bsize, out.f_frsize) = (found.block_size, found.fragment_size);
        (out.f_blocks, out.f_bfree) = (found.blocks, found.free_blocks);
        out.f_bavail = found.available_blocks;
        (out.f_files, out.f_ffree, out.f_favail) =
            (found.files, found.free_files, found.free_files);
        (out.f_fsid, out.f_namemax) = (found.id, found.longest_name);
        out.f_flag = found.flags & !ST_VALID;
        0
    }))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn statvfs(path: Path, out: *mut Statvfs) -> c_int {
    report(volume(HERE, path), out)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fstatvfs(fd: c_int, out: *mut Statvfs) -> c_int {
    report(volume(fd, ITSELF), out)
}

fn limit(found: Result<Volume>, name: c_int) -> c_long {
    errno::long(found.and_then(|found| match name {
        libc::_PC_NAME_MAX => Ok(found.longest_name as usize),
        libc::_PC_PATH_MAX => Ok(libc::PATH_MAX as usize),
        _ => Err(errno::Errno(libc::EINVAL)),
    })) as c_long
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pathconf(path: Path, name: c_int) -> c_long {
    limit(volume(HERE, path), name)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fpathconf(fd: c_int, name: c_int) -> c_long {
    limit(volume(fd, ITSELF), name)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fallocate(fd: c_int, mode: c_int, offset: i64, size: i64) -> c_int {
    errno::int(Service::Allocate.call(words![fd, mode, offset, size]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn posix_fallocate(fd: c_int, offset: i64, size: i64) -> c_int {
    errno::number(Service::Allocate.call(words![fd, 0, offset, size]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn truncate(path: Path, size: i64) -> c_int {
    errno::int(Service::SetLength.call(words![HERE, path, size]))
}

aliases! {
    statfs64 = statfs(path: Path, out: *mut Volume) -> c_int;
    fstatfs64 = fstatfs(fd: c_int, out: *mut Volume) -> c_int;
    statvfs64 = statvfs(path: Path, out: *mut Statvfs) -> c_int;
    fstatvfs64 = fstatvfs(fd: c_int, out: *mut Statvfs) -> c_int;
    fallocate64 = fallocate(fd: c_int, mode: c_int, offset: i64, size: i64) -> c_int;
    posix_fallocate64 = posix_fallocate(fd: c_int, offset: i64, size: i64) -> c_int;
    truncate64 = truncate(path: Path, size: i64) -> c_int;
}
