//! `mmap` and its family.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::ptr::null_mut;

use libc::{
    EACCES, EINVAL, MAP_ANONYMOUS, MAP_FIXED, MAP_PRIVATE, MAP_SHARED, PROT_EXEC, PROT_NONE,
    PROT_READ, PROT_WRITE,
};

use crate::descriptors::{outcome, read_write};

checks!(
    anonymous,
    reserving,
    shared_files,
    private_files,
    every_offset,
    growing_files,
    empty_files,
    refusals,
    unix_files_at_fixed_addresses,
);

const BOTH: i32 = PROT_READ | PROT_WRITE;

fn page() -> usize {
    // SAFETY: the call takes no address.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

/// Mapped pages, which the checks use only as their protection allows.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Pages(*mut u8, usize);

impl Pages {
    fn unplaced(length: usize) -> Pages {
        Pages(null_mut(), length)
    }

    fn map(self, protection: i32, flags: i32, file: Option<(&File, usize)>) -> Result<Pages, i32> {
        let (fd, offset) = file.map_or((-1, 0), |(file, at)| (file.as_raw_fd(), at as i64));
        let flags = flags | if file.is_none() { MAP_ANONYMOUS } else { 0 };
        // SAFETY: a fixed address is that of pages which the check has mapped.
        let start = unsafe { libc::mmap(self.0.cast(), self.1, protection, flags, fd, offset) };
        outcome(-i32::from(start == libc::MAP_FAILED)).map(|_| Pages(start.cast(), self.1))
    }

    fn nth(self, index: usize) -> Pages {
        Pages(self.0.wrapping_add(index * page()), page())
    }

    fn get(self, at: usize) -> u8 {
        // SAFETY: see the type.
        unsafe { self.0.add(at).read_volatile() }
    }

    fn set(self, at: usize, byte: u8) {
        // SAFETY: see the type.
        unsafe { self.0.add(at).write_volatile(byte) }
    }

    fn call(
        self,
        function: unsafe extern "C" fn(*mut libc::c_void, usize, i32) -> i32,
        how: i32,
    ) -> Result<i32, i32> {
        // SAFETY: the pages are the check's own.
        outcome(unsafe { function(self.0.cast(), self.1, how) })
    }

    fn unmap(self) {
        // SAFETY: the pages are the check's own.
        assert_eq!(unsafe { libc::munmap(self.0.cast(), self.1) }, 0);
    }
}

fn map_file(file: &File, length: usize, protection: i32, flags: i32) -> Result<Pages, i32> {
    Pages::unplaced(length).map(protection, flags, Some((file, 0)))
}

fn anonymous(_: &Path) {
    for (flags, left) in [(MAP_PRIVATE | libc::MAP_POPULATE, 0), (MAP_SHARED, 2)] {
        let all = Pages::unplaced(4 * page()).map(BOTH, flags, None).unwrap();
        assert_eq!((all.0 as usize % page(), all.get(all.1 - 1)), (0, 0));
        (0..4).for_each(|i| all.nth(i).set(9, 1 + i as u8));
        assert_eq!(all.call(libc::madvise, libc::MADV_SEQUENTIAL), Ok(0));
        assert_eq!(all.nth(1).call(libc::madvise, libc::MADV_DONTNEED), Ok(0));
        assert_eq!(all.call(libc::posix_madvise, libc::POSIX_MADV_DONTNEED), Ok(0));
        // SAFETY: the byte is mapped.
        unsafe {
            assert_eq!([libc::mlock, libc::munlock].map(|f| f(all.0.add(1).cast(), 1)), [0, 0])
        };
        all.nth(2).unmap();
        assert_eq!([0, 1, 3].map(|i| all.nth(i).get(9)), [1, left, 4]);
        [0, 3, 1].into_iter().for_each(|i| all.nth(i).unmap());
    }
}

/// As an allocator does: it takes many addresses, and memory for a few.
fn reserving(_: &Path) {
    let flags = MAP_PRIVATE | libc::MAP_NORESERVE;
    let all = Pages::unplaced(1 << 32).map(PROT_NONE, flags, None).unwrap();
    let (kept, renewed) = (all.nth(5), all.nth(6));
    assert_eq!(Pages(kept.0, 2 * page()).call(libc::mprotect, BOTH), Ok(0));
    [kept, renewed].into_iter().for_each(|pages| pages.set(0, 7));
    for protection in [PROT_NONE, PROT_READ] {
        assert_eq!(kept.call(libc::mprotect, protection), Ok(0));
    }
    for protection in [PROT_NONE, BOTH] {
        assert_eq!(renewed.map(protection, flags | MAP_FIXED, None), Ok(renewed));
    }
    assert_eq!((kept.get(0), renewed.get(0)), (7, 0));
    all.unmap();
}

fn shared_files(directory: &Path) {
    let path = directory.join("a");
    fs::write(&path, "0123456789").unwrap();
    let file = read_write(&path);
    let writer = map_file(&file, 10, PROT_READ, MAP_SHARED).unwrap();
    // This one outlives its descriptor.
    let reader = map_file(&File::open(&path).unwrap(), 10, PROT_READ, MAP_SHARED).unwrap();
    assert_eq!(writer.call(libc::mprotect, BOTH), Ok(0));
    assert_eq!(reader.call(libc::mprotect, BOTH), Err(EACCES));
    writer.set(1, b'a');
    file.write_all_at(b"b", 2).and(file.sync_all()).unwrap();
    drop(file);
    assert_eq!([1, 2, 9, 10].map(|at| reader.get(at)), *b"ab9\0");
    for flags in [libc::MS_ASYNC, libc::MS_SYNC, libc::MS_SYNC | libc::MS_INVALIDATE] {
        assert_eq!([writer, reader].map(|pages| pages.call(libc::msync, flags)), [Ok(0); 2]);
    }
    assert_eq!(writer.call(libc::madvise, libc::MADV_DONTNEED), Ok(0));
    assert_eq!(writer.get(1), b'a');
    [writer, reader].into_iter().for_each(Pages::unmap);
    assert_eq!(fs::read(path).unwrap(), b"0ab3456789");
}

fn private_files(directory: &Path) {
    let path = directory.join("a");
    fs::write(&path, "0123").unwrap();
    let copy = map_file(&File::open(&path).unwrap(), 4, BOTH, MAP_PRIVATE).unwrap();
    copy.set(0, b'a');
    for protection in [PROT_READ, BOTH] {
        assert_eq!(copy.call(libc::mprotect, protection), Ok(0));
    }
    copy.set(1, b'b');
    assert_eq!(
        (copy.call(libc::msync, libc::MS_SYNC), [0, 1, 2].map(|at| copy.get(at))),
        (Ok(0), *b"ab2")
    );
    copy.unmap();
    assert_eq!(fs::read(path).unwrap(), b"0123");
}

/// Windows itself maps only at multiples of 64 KiB.
fn every_offset(directory: &Path) {
    let path = directory.join("a");
    fs::write(&path, (0..40).flat_map(|i| vec![i; page()]).collect::<Vec<u8>>()).unwrap();
    let file = File::open(path).unwrap();
    for i in 0..38 {
        let pages =
            Pages::unplaced(3 * page()).map(PROT_READ, MAP_SHARED, Some((&file, i * page())));
        let pages = pages.unwrap();
        pages.nth(1).unmap();
        assert_eq!([0, pages.1 - 1].map(|at| usize::from(pages.get(at))), [i, i + 2]);
        [0, 2].into_iter().for_each(|i| pages.nth(i).unmap());
    }
}

/// As a store does: it maps more than the file has, and then fills that.
fn growing_files(directory: &Path) {
    let file = read_write(&directory.join("a"));
    file.write_all_at(b"a", 0).unwrap();
    let all = map_file(&file, 1 << 20, PROT_READ, MAP_SHARED).unwrap();
    file.write_all_at(b"z", 500_000).unwrap();
    assert_eq!([0, 400_000, 500_000].map(|at| all.get(at)), *b"a\0z");
    all.unmap();
}

/// memmap2 asks for one byte of an empty file.
fn empty_files(directory: &Path) {
    let path = directory.join("a");
    for file in [read_write(&path), File::open(&path).unwrap()] {
        let pages = map_file(&file, 1, PROT_READ, MAP_SHARED).unwrap();
        assert_eq!(pages.call(libc::msync, libc::MS_SYNC), Ok(0));
        pages.unmap();
        assert_eq!(file.metadata().unwrap().len(), 0);
    }
}

fn refusals(directory: &Path) {
    let path = directory.join("a");
    fs::write(&path, "0123").unwrap();
    let reader = File::open(&path).unwrap();
    let writer = OpenOptions::new().write(true).open(&path).unwrap();
    assert_eq!(map_file(&reader, 4, BOTH, MAP_SHARED), Err(EACCES));
    assert_eq!(map_file(&writer, 4, PROT_READ, MAP_SHARED), Err(EACCES));
    assert_eq!(map_file(&reader, 0, PROT_READ, MAP_SHARED), Err(EINVAL));
    assert_eq!(map_file(&reader, 4, PROT_READ, 0), Err(EINVAL));
    assert_eq!(Pages::unplaced(1).map(PROT_READ, MAP_SHARED, Some((&reader, 1))), Err(EINVAL));
    for length in [1 << 62, usize::MAX] {
        assert_eq!(Pages::unplaced(length).map(BOTH, MAP_PRIVATE, None), Err(libc::ENOMEM));
    }
    let pipe = File::from(std::os::fd::OwnedFd::from(io::pipe().unwrap().0));
    assert_eq!(map_file(&pipe, 1, PROT_READ, MAP_SHARED), Err(libc::ENODEV));

    let pages = map_file(&reader, 4, PROT_READ, MAP_SHARED).unwrap();
    assert_eq!(Pages(pages.0.wrapping_add(1), 1).call(libc::mprotect, PROT_READ), Err(EINVAL));
    assert_eq!(pages.call(libc::msync, libc::MS_SYNC | libc::MS_ASYNC), Err(EINVAL));
    pages.unmap();
}

/// As a ring buffer does: it maps one page twice, side by side.
fn unix_files_at_fixed_addresses(directory: &Path) {
    let file = read_write(&directory.join("a"));
    file.set_len(page() as u64).unwrap();
    let ring = Pages::unplaced(2 * page()).map(PROT_NONE, MAP_PRIVATE, None).unwrap();
    for half in [ring.nth(0), ring.nth(1)] {
        assert_eq!(half.map(BOTH, MAP_SHARED | MAP_FIXED, Some((&file, 0))), Ok(half));
    }
    ring.set(3, 7);
    assert_eq!(ring.get(page() + 3), 7);
    ring.unmap();
}

/// The error numbers of three ways to get executable memory.
#[rustgo::export]
pub fn ask_for_executable_memory(program: &Path) -> Vec<i32> {
    let pages = Pages::unplaced(1).map(BOTH, MAP_PRIVATE, None).unwrap();
    let errors = [
        Pages::unplaced(1).map(PROT_READ | PROT_EXEC, MAP_PRIVATE, None).err(),
        map_file(&File::open(program).unwrap(), 1, PROT_EXEC, MAP_PRIVATE).err(),
        pages.call(libc::mprotect, PROT_READ | PROT_EXEC).err(),
    ];
    pages.unmap();
    errors.into_iter().flatten().collect()
}

/// Tries to map over, and to unmap, a page of the caller's. Returns the first's error number.
#[rustgo::export]
pub fn map_over(memory: &mut [u8]) -> i32 {
    let start = memory.as_ptr().align_offset(page());
    let pages = Pages(memory[start..][..page()].as_mut_ptr(), page());
    pages.unmap();
    pages.map(BOTH, MAP_PRIVATE | MAP_FIXED, None).unwrap_err()
}

/// Maps the second of a file's pages, and reads its sixth byte after `meanwhile`.
#[rustgo::export]
pub fn read_mapped(path: &Path, protected: bool, meanwhile: impl Fn()) -> u8 {
    let pages = Pages::unplaced(page()).map(BOTH, MAP_SHARED, Some((&read_write(path), page())));
    let pages = pages.unwrap();
    if protected {
        assert_eq!(pages.call(libc::mprotect, PROT_NONE), Ok(0));
    }
    meanwhile();
    let byte = pages.get(5);
    pages.unmap();
    byte
}
