//! That one `write` is one write, and that a descriptor's flags and numbers mean what they say.

use std::ffi::CString;
use std::fs::{self, File, OpenOptions};
use std::io::{self, IoSlice, IoSliceMut, Read, Seek, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::Path;
use std::thread;

checks!(
    large_vectors,
    positions_under_contention,
    appending_after_truncation,
    changing_flags,
    second_numbers,
    syncing_what_is_only_read,
    unix_appended_records_stay_whole,
    unix_syncing_what_was_renamed,
);

/// A C call's result, or its error number.
pub fn outcome(result: libc::c_int) -> Result<libc::c_int, i32> {
    if result < 0 { Err(io::Error::last_os_error().raw_os_error().unwrap()) } else { Ok(result) }
}

pub fn c_path(path: &Path) -> CString {
    CString::new(path.as_os_str().as_bytes()).unwrap()
}

pub fn read_write(path: &Path) -> File {
    OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path).unwrap()
}

/// Has four threads each make one call of `write` for each of `count` records.
fn write_records(size: usize, count: usize, write: impl Fn(&[u8]) -> usize + Sync) {
    thread::scope(|scope| {
        for letter in b'a'..=b'd' {
            let (write, record) = (&write, vec![letter; size]);
            scope.spawn(move || (0..count).for_each(|_| assert_eq!(write(&record), size)));
        }
    });
}

/// Wine appends in two steps.
fn unix_appended_records_stay_whole(directory: &Path) {
    type Way = fn(&mut File, &[u8]) -> io::Result<usize>;
    let ways: [Way; 3] = [
        |file, record| file.write(record),
        |file, record| file.write_at(record, 0),
        |file, record| file.write_vectored(&[&record[..7], &record[7..]].map(IoSlice::new)),
    ];
    for (size, count) in [(200_000, 25), (1_500_000, 3)] {
        for way in ways {
            let path = directory.join("log");
            let open = || OpenOptions::new().append(true).create(true).open(&path).unwrap();
            write_records(size, count, |record| way(&mut open(), record).unwrap());
            let log = fs::read(&path).unwrap();
            assert_eq!(log.len(), 4 * size * count);
            assert!(log.chunks(size).all(|record| record[1..] == record[..size - 1]));
            fs::remove_file(path).unwrap();
        }
    }
}

/// Writes records to standard output, without `std`'s lock.
#[rustgo::export]
pub fn print_records(size: usize, count: usize) {
    // SAFETY: the record is that long.
    write_records(size, count, |record| unsafe {
        libc::write(1, record.as_ptr().cast(), size) as _
    })
}

fn large_vectors(directory: &Path) {
    let mut file = read_write(&directory.join("a"));
    let parts = [vec![1; 3], vec![], vec![2; 2 << 20], vec![3; 5]];
    let all = parts.concat();
    let slices = parts.each_ref().map(|part| IoSlice::new(part));
    assert_eq!(file.write_vectored(&slices).unwrap(), all.len());
    assert_eq!(file.write_vectored(&[]).unwrap(), 0);
    file.rewind().unwrap();
    let mut back = [vec![0; 1 << 20], vec![0; 2 << 20]];
    let mut slices = back.each_mut().map(|part| IoSliceMut::new(part));
    assert_eq!(file.read_vectored(&mut slices).unwrap(), all.len());
    assert!(back.concat()[..all.len()] == all);
}

/// A read at an offset never disturbs one at the position.
fn positions_under_contention(directory: &Path) {
    let bytes: Vec<u8> = (0..1000).map(|i| (i % 251) as u8).collect();
    fs::write(directory.join("a"), &bytes).unwrap();
    let file = File::open(directory.join("a")).unwrap();
    thread::scope(|scope| {
        scope.spawn(|| (0..1000).for_each(|_| file.read_exact_at(&mut [0; 9], 500).unwrap()));
        for &want in &bytes {
            let mut got = [0];
            (&file).read_exact(&mut got).unwrap();
            assert_eq!(got[0], want);
        }
    });
}

fn appending_after_truncation(directory: &Path) {
    let path = directory.join("a");
    fs::write(&path, "old").unwrap();
    let mut file = OpenOptions::new().append(true).custom_flags(libc::O_TRUNC).open(&path).unwrap();
    file.write_all(b"one").and(file.rewind()).and(file.write_all(b" two")).unwrap();
    assert_eq!(file.stream_position().unwrap(), 7);
    file.set_len(5).and(file.write_all(b"!")).unwrap();
    assert_eq!(fs::read_to_string(path).unwrap(), "one t!");
}

fn changing_flags(directory: &Path) {
    let path = directory.join("a");
    let mut options = OpenOptions::new();
    let mut file = options.write(true).create(true).custom_flags(libc::O_SYNC).open(&path).unwrap();
    let fd = file.as_raw_fd();
    // SAFETY: these commands take no address.
    let control = |command, flags: i32| outcome(unsafe { libc::fcntl(fd, command, flags) });
    let known = libc::O_ACCMODE | libc::O_SYNC | libc::O_APPEND;
    let first = control(libc::F_GETFL, 0).unwrap();
    for (append, text) in [(0, "ab"), (libc::O_APPEND, "cd"), (0, "e")] {
        assert_eq!(control(libc::F_SETFL, first | append), Ok(0));
        let flags = control(libc::F_GETFL, 0).unwrap();
        assert_eq!(flags & known, libc::O_WRONLY | libc::O_SYNC | append);
        file.rewind().and(file.write_all(text.as_bytes())).unwrap();
    }
    assert_eq!(fs::read_to_string(path).unwrap(), "ebcd");
}

fn second_numbers(directory: &Path) {
    let [mut a, mut b] = ["a", "b"].map(|name| read_write(&directory.join(name)));
    // SAFETY: `b` owns its number, whatever that stands for.
    assert_eq!(unsafe { libc::dup2(a.as_raw_fd(), b.as_raw_fd()) }, b.as_raw_fd());
    a.write_all(b"one").unwrap();
    drop(a);
    b.write_all(b" two").unwrap();
    assert_eq!(
        ["a", "b"].map(|name| fs::read(directory.join(name)).unwrap()),
        [&b"one two"[..], b""]
    );
}

fn syncing_what_is_only_read(directory: &Path) {
    fs::write(directory.join("a"), "text").unwrap();
    for path in [directory, &directory.join("a")] {
        let file = File::open(path).unwrap();
        file.sync_all().and(file.sync_data()).unwrap();
    }
}

/// Wine opens a file again by its old name.
fn unix_syncing_what_was_renamed(directory: &Path) {
    fs::write(directory.join("a"), "text").unwrap();
    let file = File::open(directory.join("a")).unwrap();
    fs::rename(directory.join("a"), directory.join("b")).and(file.sync_all()).unwrap();
}

/// Prints `text` with standard output sent to a file, and then again without.
#[rustgo::export]
pub fn print_redirected(path: &Path, text: &str) {
    let file = File::create(path).unwrap();
    // SAFETY: the numbers are this function's, and standard output is put back.
    unsafe {
        let saved = File::from_raw_fd(libc::dup(1));
        assert_eq!(libc::dup2(file.as_raw_fd(), 1), 1);
        println!("{text} in the file");
        assert_eq!(libc::dup2(saved.as_raw_fd(), 1), 1);
    }
    println!("{text} as before");
}

/// A file that was opened with any flags.
pub struct RawFile(File);

#[rustgo::export]
impl RawFile {
    /// Calls `open`.
    pub fn open(path: &Path, flags: i32) -> Result<RawFile, io::Error> {
        // SAFETY: the path is a C string, and the descriptor is new.
        unsafe {
            let fd = outcome(libc::open(c_path(path).as_ptr(), flags, 0o666));
            Ok(RawFile(File::from_raw_fd(fd.map_err(io::Error::from_raw_os_error)?)))
        }
    }

    /// Returns what `F_GETFL` does.
    pub fn flags(&self) -> i32 {
        // SAFETY: the command takes no address.
        unsafe { libc::fcntl(self.0.as_raw_fd(), libc::F_GETFL) }
    }

    /// Reads into the caller's own memory.
    pub fn read_into(&self, buffer: &mut [u8]) -> Result<usize, io::Error> {
        (&self.0).read(buffer)
    }

    /// Writes from the caller's own memory.
    pub fn write_from(&self, buffer: &[u8]) -> Result<usize, io::Error> {
        (&self.0).write(buffer)
    }
}

/// The text of an error number.
#[rustgo::export]
pub fn error_text(number: i32) -> String {
    io::Error::from_raw_os_error(number).to_string()
}

/// Reads a file through the path that names its descriptor in `folder`, and then through `theirs`.
#[rustgo::export]
pub fn read_by_number(path: &Path, folder: &Path, theirs: &Path) -> io::Result<Vec<String>> {
    // SAFETY: the command takes no address, and gives a new descriptor.
    let file = unsafe {
        File::from_raw_fd(libc::fcntl(File::open(path)?.as_raw_fd(), libc::F_DUPFD, 700))
    };
    let ours = folder.join(file.as_raw_fd().to_string());
    let target = fs::read_link(&ours)?.display().to_string();
    Ok(vec![fs::read_to_string(ours)?, target, fs::read_to_string(theirs)?])
}

/// Whether there is such a file.
#[rustgo::export]
pub fn has_file(path: &str) -> io::Result<bool> {
    fs::exists(path)
}
