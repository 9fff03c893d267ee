//! Listing directories.

use core::ffi::{CStr, c_int};
use core::ptr::null_mut;

use libc::dirent64;

use crate::errno;
use crate::kernel::fs::{HERE, Path, file};
use crate::library::heap;
use crate::service::{Service, words};

/// A `DIR`.
#[repr(C)]
struct Directory {
    fd: c_int,
    /// The part of `batch` that has not been returned.
    unread: core::ops::Range<usize>,
    /// Entries from Go: each an inode number, a type byte, and a name that ends in NUL.
    batch: [u8; 8192],
    entry: dirent64,
    /// Continues the entry's name: on Windows, each of 255 characters may take three bytes.
    long_name: [u8; 768],
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fdopendir(fd: c_int) -> *mut Directory {
    let directory: *mut Directory = heap::calloc(1, size_of::<Directory>()).cast();
    if !directory.is_null() {
        (*directory).fd = fd;
    }
    directory
}

#[unsafe(no_mangle)]
unsafe extern "C" fn opendir(path: Path) -> *mut Directory {
    let fd = file::openat(HERE, path, libc::O_RDONLY | libc::O_DIRECTORY, 0);
    if fd < 0 {
        return null_mut();
    }
    let directory = fdopendir(fd);
    if directory.is_null() {
        file::close(fd);
    }
    directory
}

#[unsafe(no_mangle)]
unsafe extern "C" fn closedir(directory: *mut Directory) -> c_int {
    let fd = (*directory).fd;
    heap::free(directory.cast());
    file::close(fd)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dirfd(directory: *mut Directory) -> c_int {
    (*directory).fd
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rewinddir(directory: *mut Directory) {
    (*directory).unread = 0..0;
    file::lseek((*directory).fd, 0, libc::SEEK_SET);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn readdir(directory: *mut Directory) -> *mut dirent64 {
    let (unread, batch) = (&mut (*directory).unread, &mut (*directory).batch);
    if unread.start == unread.end {
        match Service::ReadDirectory.call(words![(*directory).fd, batch.as_mut_ptr(), batch.len()])
        {
            Ok(0) => return null_mut(),
            Ok(length) => *unread = 0..length,
            Err(error) => return errno::fail_null(error.0),
        }
    }
    let record = batch.as_ptr().add(unread.start);
    let name = CStr::from_ptr(record.add(9).cast()).to_bytes_with_nul();
    unread.start += 9 + name.len();
    if name.len() > 1024 {
        return errno::fail_null(libc::ENAMETOOLONG);
    }

    let entry: *mut dirent64 = (&raw mut (*directory).entry).cast();
    (*entry).d_ino = record.cast::<u64>().read_unaligned();
    (*entry).d_type = *record.add(8);
    (*entry).d_reclen = (core::mem::offset_of!(dirent64, d_name) + name.len()) as u16;
    (&raw mut (*entry).d_name).cast::<u8>().copy_from_nonoverlapping(name.as_ptr(), name.len());
    entry
}

aliases! {
    readdir64 = readdir(directory: *mut Directory) -> *mut dirent64;
}
