//! The calls on files that C libraries make, and `std` does not.

use std::ffi::c_int;
use std::fs::{self, File, Permissions};
use std::io;
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, symlink};
use std::path::Path;

use libc::{EBADF, EINVAL, EISDIR, ENOENT};

use crate::descriptors::{c_path, outcome, read_write};

checks!(
    access,
    old_ways_to_set_times,
    volumes,
    allocating,
    allocating_never_shortens,
    lengths,
    unix_links_and_pipes
);

fn access(directory: &Path) {
    let path = directory.join("a");
    // SAFETY: the path is a C string.
    let access = |path: &Path, mode| outcome(unsafe { libc::access(c_path(path).as_ptr(), mode) });
    assert_eq!(access(&path, libc::F_OK), Err(ENOENT));
    fs::write(&path, "").unwrap();
    assert_eq!(access(&path, libc::R_OK | libc::W_OK), Ok(0));
    assert_eq!(access(directory, libc::W_OK | libc::X_OK), Ok(0));
    assert_eq!(access(&path, 64), Err(EINVAL));
    assert_eq!(access(&path.join("b"), libc::F_OK), Err(libc::ENOTDIR));

    fs::set_permissions(&path, Permissions::from_mode(0o444)).unwrap();
    // SAFETY: it has no arguments.
    let want = if unsafe { libc::getuid() } == 0 { Ok(0) } else { Err(libc::EACCES) };
    assert_eq!((access(&path, libc::R_OK), access(&path, libc::W_OK)), (Ok(0), want));
    fs::set_permissions(&path, Permissions::from_mode(0o644)).unwrap();
}

fn old_ways_to_set_times(directory: &Path) {
    let (file, name) = (read_write(&directory.join("a")), c_path(&directory.join("a")));
    let both = |tv_sec, tv_usec| [libc::timeval { tv_sec, tv_usec }; 2];
    let after = |result: c_int| {
        outcome(result).map(|_| file.metadata().unwrap()).map(|m| (m.mtime(), m.mtime_nsec()))
    };
    let (fd, name) = (file.as_raw_fd(), name.as_ptr());
    // SAFETY: the name is a C string, and each array has two times.
    unsafe {
        assert_eq!(after(libc::utimes(name, both(1 << 30, 5).as_ptr())), Ok((1 << 30, 5000)));
        assert_eq!(after(libc::futimes(fd, both(1 << 29, 7).as_ptr())), Ok((1 << 29, 7000)));
        assert_eq!(after(libc::lutimes(name, both(1 << 28, 0).as_ptr())), Ok((1 << 28, 0)));
        assert_eq!(after(libc::utimes(name, both(1, 1_000_000).as_ptr())), Err(EINVAL));
        let seconds = libc::utimbuf { actime: 1 << 30, modtime: 1 << 27 };
        assert_eq!(after(libc::utime(name, &seconds)), Ok((1 << 27, 0)));
        assert!(after(libc::utimes(name, std::ptr::null())).unwrap().0 > 1 << 30);
    }
}

fn volumes(directory: &Path) {
    let (file, name) = (read_write(&directory.join("a")), c_path(directory));
    // SAFETY: the names are C strings, and zeros are valid for the structs that the calls fill.
    unsafe {
        let (mut by_name, mut by_number, mut old) = std::mem::zeroed();
        assert_eq!(libc::statvfs(name.as_ptr(), &mut by_name), 0);
        assert_eq!(libc::fstatvfs(file.as_raw_fd(), &mut by_number), 0);
        assert_eq!(libc::statfs(name.as_ptr(), &mut old), 0);
        let v = by_name;
        assert!(0 < v.f_bavail && v.f_bavail <= v.f_bfree && v.f_bfree <= v.f_blocks);
        assert!(v.f_frsize.is_power_of_two() && v.f_flag & libc::ST_RDONLY == 0);
        assert_eq!((v.f_fsid, v.f_frsize), (by_number.f_fsid, by_number.f_frsize));
        assert_eq!((v.f_bsize, v.f_namemax), (old.f_bsize as u64, 255));
        assert_eq!(libc::pathconf(name.as_ptr(), libc::_PC_NAME_MAX), 255);
        let missing = c_path(&directory.join("missing"));
        assert_eq!(outcome(libc::statvfs(missing.as_ptr(), &mut by_name)), Err(ENOENT));
    }
}

fn allocating(directory: &Path) {
    let path = directory.join("a");
    fs::write(&path, "kept").unwrap();
    let (file, read_only) = (read_write(&path), File::open(&path).unwrap());
    // SAFETY: the call takes no address.
    let allocate =
        |file: &File, at, size| unsafe { libc::posix_fallocate(file.as_raw_fd(), at, size) };
    assert_eq!([allocate(&file, 0, 100_000), allocate(&file, 1, 2)], [0, 0]);
    assert_eq!([allocate(&file, -1, 1), allocate(&file, 0, 0)], [EINVAL, EINVAL]);
    assert_eq!([allocate(&read_only, 0, 1), allocate(&file, i64::MAX, 2)], [EBADF, libc::EFBIG]);
    let (metadata, bytes) = (file.metadata().unwrap(), fs::read(path).unwrap());
    assert!(metadata.len() == 100_000 && metadata.blocks() * 512 >= 100_000);
    assert!(bytes.starts_with(b"kept") && bytes[4..].iter().all(|&byte| byte == 0));
}

fn allocating_never_shortens(directory: &Path) {
    let file = File::create(directory.join("a")).unwrap();
    std::thread::scope(|scope| {
        for first in 0..2 {
            let file = &file;
            scope.spawn(move || {
                for start in (first..200).step_by(2).map(|block| block * 4096) {
                    // SAFETY: the call takes no address.
                    assert_eq!(unsafe { libc::posix_fallocate(file.as_raw_fd(), start, 4096) }, 0);
                    assert!(file.metadata().unwrap().len() >= start as u64 + 4096);
                }
            });
        }
    });
    assert_eq!(file.metadata().unwrap().len(), 200 * 4096);
}

fn lengths(directory: &Path) {
    let path = directory.join("a");
    fs::write(&path, "0123456789").unwrap();
    // SAFETY: the path is a C string.
    let truncate =
        |path: &Path, size| outcome(unsafe { libc::truncate(c_path(path).as_ptr(), size) });
    assert_eq!([truncate(&path, 4), truncate(&path, -1)], [Ok(0), Err(EINVAL)]);
    assert_eq!(
        [truncate(directory, 0), truncate(&directory.join("b"), 0)],
        [Err(EISDIR), Err(ENOENT)]
    );
    assert_eq!(fs::read(&path).unwrap(), b"0123");
    // SAFETY: the path is a C string, and the descriptor is new.
    let made = unsafe { File::from_raw_fd(libc::creat(c_path(&path).as_ptr(), 0o666)) };
    assert_eq!(made.metadata().unwrap().len(), 0);
}

fn unix_links_and_pipes(directory: &Path) {
    let [link, pipe] = ["link", "pipe"].map(|name| directory.join(name));
    symlink("pipe", &link).unwrap();
    let open = File::open(directory).unwrap();
    // SAFETY: the names are C strings.
    unsafe {
        let exists = || outcome(libc::faccessat(open.as_raw_fd(), c"link".as_ptr(), libc::F_OK, 0));
        assert_eq!(exists(), Err(ENOENT));
        assert_eq!(libc::mkfifo(c_path(&pipe).as_ptr(), 0o600), 0);
        assert_eq!(exists(), Ok(0));
    }
    assert!(fs::metadata(link).unwrap().file_type().is_fifo());
}

/// Enters `directory` by a descriptor, and makes a file there under a umask. Returns the file's mode.
#[rustgo::export]
pub fn make_masked(directory: &Path, name: &str, mask: u32) -> Result<u32, io::Error> {
    let open = File::open(directory)?;
    // SAFETY: these calls take no address.
    unsafe {
        outcome(libc::fchdir(open.as_raw_fd())).map_err(io::Error::from_raw_os_error)?;
        let old = libc::umask(mask);
        let made = File::create(name);
        assert_eq!(libc::umask(old), mask);
        Ok(made?.metadata()?.mode() & 0o777)
    }
}
