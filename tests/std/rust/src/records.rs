//! Record locks. Go's tests have another process look at them.

use std::fs::{File, OpenOptions};
use std::io::{self, Seek, SeekFrom};
use std::os::fd::AsRawFd;
use std::path::Path;

use libc::{EBADF, EINVAL, F_GETLK, F_RDLCK, F_SETLK, F_UNLCK, F_WRLCK};

use crate::descriptors::{outcome, read_write};

checks!(own_locks_never_conflict, bad_locks);

/// Returns the kind that the call leaves in its argument.
fn control(file: &File, command: i32, kind: i32, start: i64, length: i64) -> Result<i32, i32> {
    let mut lock =
        libc::flock { l_type: kind as _, l_whence: 0, l_start: start, l_len: length, l_pid: 0 };
    // SAFETY: the command takes such a struct.
    outcome(unsafe { libc::fcntl(file.as_raw_fd(), command, &raw mut lock) })?;
    Ok(lock.l_type.into())
}

fn own_locks_never_conflict(directory: &Path) {
    let [mut a, b] = [(); 2].map(|()| read_write(&directory.join("a")));
    for (file, kind) in [(&a, F_WRLCK), (&b, F_WRLCK), (&b, F_RDLCK), (&a, F_UNLCK)] {
        assert_eq!(control(file, F_SETLK, kind, 10, 5), Ok(kind));
        assert_eq!(control(&b, F_GETLK, F_WRLCK, 0, 0), Ok(F_UNLCK));
    }
    a.seek(SeekFrom::Start(100)).unwrap();
    for operation in [libc::F_TLOCK, libc::F_TEST, libc::F_LOCK, libc::F_ULOCK] {
        // SAFETY: the call takes no address.
        assert_eq!(unsafe { libc::lockf(a.as_raw_fd(), operation, -10) }, 0);
    }
}

fn bad_locks(directory: &Path) {
    let path = directory.join("a");
    let (file, reader) = (read_write(&path), File::open(&path).unwrap());
    let writer = OpenOptions::new().write(true).open(&path).unwrap();
    assert_eq!(control(&reader, F_SETLK, F_WRLCK, 0, 1), Err(EBADF));
    assert_eq!(control(&writer, F_SETLK, F_RDLCK, 0, 1), Err(EBADF));
    assert_eq!(control(&file, F_SETLK, 9, 0, 1), Err(EINVAL));
    assert_eq!(control(&file, F_SETLK, F_WRLCK, -1, 1), Err(EINVAL));
    assert_eq!(control(&file, F_SETLK, F_WRLCK, 1, -2), Err(EINVAL));
    assert_eq!(control(&file, F_SETLK, F_WRLCK, i64::MAX, 2), Err(libc::EOVERFLOW));
}

/// A file to lock.
pub struct Locker(File);

#[rustgo::export]
impl Locker {
    /// Opens or makes the file.
    pub fn new(path: &Path) -> Locker {
        Locker(read_write(path))
    }

    /// Makes some bytes `'r'`, `'w'` or `'-'`. Returns false if another process is in the way.
    pub fn set(&self, kind: char, start: i64, length: i64, wait: bool) -> Result<bool, io::Error> {
        let command = if wait { libc::F_SETLKW } else { F_SETLK };
        match control(&self.0, command, "rw-".find(kind).unwrap() as i32, start, length) {
            Err(libc::EAGAIN) => Ok(false),
            result => result.map(|_| true).map_err(io::Error::from_raw_os_error),
        }
    }

    /// Shows how other processes have locked each of the first bytes.
    pub fn survey(&self, count: i64) -> String {
        let kind = |byte| control(&self.0, F_GETLK, F_WRLCK, byte, 1).unwrap();
        (0..count).map(|byte| char::from(b"rw-"[kind(byte) as usize])).collect()
    }
}
