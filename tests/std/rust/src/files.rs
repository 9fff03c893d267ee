//! `std::fs`. Checks whose names start with `unix_` need what Windows lacks.

use std::fs::{self, File, FileTimes, OpenOptions, Permissions, TryLockError};
use std::io::ErrorKind::*;
use std::io::{self, ErrorKind, IoSlice, IoSliceMut, Read, Seek, SeekFrom, Write};
use std::os::unix::fs::{
    DirEntryExt, FileExt, MetadataExt, OpenOptionsExt, PermissionsExt, symlink,
};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

checks!(
    whole_files,
    positions,
    appending,
    vectors,
    errors,
    listing,
    renaming,
    copying,
    times,
    read_only,
    hard_links,
    file_locks,
    pipes,
    canonical,
    unix_access_time,
    unix_links,
    unix_modes,
);

#[track_caller]
fn assert_fails<T>(result: io::Result<T>, kind: ErrorKind) {
    assert_eq!(result.err().map(|error| error.kind()), Some(kind));
}

fn made(directory: &Path, name: &str, text: &str) -> PathBuf {
    let path = directory.join(name);
    fs::write(&path, text).unwrap();
    path
}

fn text(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

fn whole_files(directory: &Path) {
    let path = directory.join("größe 大.bin");
    for size in [1_000_003, 128 << 10, 1, 0] {
        let bytes: Vec<u8> = (0..size).map(|i| (i % 251) as u8).collect();
        fs::write(&path, &bytes).unwrap();
        assert!(fs::read(&path).unwrap() == bytes);
        assert_eq!(File::open(&path).unwrap().read(&mut vec![0; 2 << 20]).unwrap(), size);
        let metadata = fs::metadata(&path).unwrap();
        assert!(metadata.is_file() && metadata.len() == size as u64);
    }
    fs::remove_file(&path).unwrap();
    assert!(!fs::exists(path).unwrap());
}

fn positions(directory: &Path) {
    let path = made(directory, "a", "0123456789");
    let mut file = OpenOptions::new().read(true).write(true).open(&path).unwrap();
    assert_eq!(file.seek(SeekFrom::End(-3)).unwrap(), 7);
    file.write_all_at(b"ab", 1).unwrap();
    let mut bytes = [0; 8];
    assert_eq!(file.read_at(&mut bytes, 6).unwrap(), 4);
    assert_eq!((file.read_at(&mut bytes, 99).unwrap(), &bytes[..4]), (0, &b"6789"[..]));
    file.try_clone().unwrap().write_all(b"x").unwrap();
    assert_eq!(file.stream_position().unwrap(), 8);
    assert_fails(file.seek(SeekFrom::Current(-9)), InvalidInput);
    file.set_len(12).unwrap();
    file.sync_all().and(file.sync_data()).unwrap();
    assert_eq!(text(path), "0ab3456x89\0\0");
}

fn appending(directory: &Path) {
    let path = made(directory, "a", "one");
    let mut files = [(); 2].map(|()| OpenOptions::new().append(true).open(&path).unwrap());
    for i in 0..4 {
        write!(files[i % 2], " {i}").unwrap();
    }
    assert_eq!(text(path), "one 0 1 2 3");
}

fn vectors(directory: &Path) {
    let mut file = File::create_new(directory.join("a")).unwrap();
    assert_eq!(file.write_vectored(&[b"ab", &b""[..], b"cde"].map(IoSlice::new)).unwrap(), 5);
    file.rewind().unwrap();
    let mut parts = [[b'.'; 3]; 3];
    assert_eq!(
        file.read_vectored(&mut parts.each_mut().map(|part| IoSliceMut::new(part))).unwrap(),
        5
    );
    assert_eq!(parts.as_flattened(), b"abcde....");
}

fn errors(directory: &Path) {
    let (file, missing) = (made(directory, "file", ""), directory.join("missing"));
    let message = File::open(&missing).unwrap_err().to_string();
    assert_eq!(message, "No such file or directory (os error 2)");
    assert_fails(File::open(""), NotFound);
    assert_fails(fs::metadata(""), NotFound);
    assert_fails(File::create(missing.join("a")), NotFound);
    assert_fails(fs::remove_file(&missing), NotFound);
    assert_fails(fs::remove_dir(&missing), NotFound);
    assert_fails(fs::read_dir(&missing), NotFound);
    assert_fails(fs::canonicalize(&missing), NotFound);
    assert_fails(fs::rename(&missing, &file), NotFound);
    assert_fails(File::create_new(&file), AlreadyExists);
    assert_fails(fs::create_dir(&file), AlreadyExists);
    assert_fails(fs::create_dir(directory), AlreadyExists);
    assert_fails(File::open(file.join("a")), NotADirectory);
    assert_fails(fs::read_dir(&file), NotADirectory);
    assert_fails(fs::remove_dir(&file), NotADirectory);
    assert_fails(fs::read(directory), IsADirectory);
    assert_fails(File::create(directory), IsADirectory);
    assert_fails(fs::remove_file(directory), IsADirectory);
    assert_fails(fs::remove_dir(directory), DirectoryNotEmpty);
    assert_fails(fs::read_link(&file), InvalidInput);
    assert_fails(File::create(directory.join("x".repeat(300))), InvalidFilename);
    assert_fails(File::open(&file).unwrap().set_len(1), InvalidInput);
    assert_eq!(
        File::open(&file).unwrap().write(b"x").unwrap_err().raw_os_error(),
        Some(libc::EBADF)
    );
}

fn listing(directory: &Path) {
    let tree = directory.join("tree");
    fs::create_dir_all(tree.join("sub/deeper")).unwrap();
    made(&tree, "sub/deeper/leaf", "");
    let mut expected = vec![("sub".to_owned(), true)];
    for i in 0..400 {
        let name = format!("{i:03} a name that is long enough to fill several batches");
        made(&tree, &name, "abc");
        expected.push((name, false));
    }
    let mut found = Vec::new();
    for entry in fs::read_dir(&tree).unwrap().map(Result::unwrap) {
        let is_directory = entry.file_type().unwrap().is_dir();
        assert!(is_directory || entry.metadata().unwrap().len() == 3);
        found.push((entry.file_name().into_string().unwrap(), is_directory));
    }
    found.sort();
    expected.sort();
    assert_eq!(found, expected);
    fs::remove_dir_all(&tree).unwrap();
    assert_eq!(fs::read_dir(directory).unwrap().count(), 0);
}

fn renaming(directory: &Path) {
    let (a, b) = (made(directory, "a", "first"), made(directory, "b", "second"));
    let open = File::open(&a).unwrap();
    fs::rename(&a, &b).unwrap();
    assert_eq!(
        (a.exists(), text(&b), io::read_to_string(open).unwrap()),
        (false, "first".into(), "first".into())
    );

    let [full, empty] = ["full", "empty"].map(|name| directory.join(name));
    fs::create_dir(&full).and(fs::create_dir(&empty)).unwrap();
    made(&full, "c", "third");
    assert_fails(fs::rename(&b, &empty), IsADirectory);
    assert_fails(fs::rename(&empty, &b), NotADirectory);
    assert_fails(fs::rename(&empty, &full), DirectoryNotEmpty);
    let inner = full.join("inner");
    fs::create_dir(&inner).unwrap();
    assert!(fs::rename(&full, &inner).is_err() && inner.is_dir());
    fs::rename(&full, &empty).unwrap();
    assert_eq!(text(empty.join("c")), "third");
}

fn copying(directory: &Path) {
    let long = "0123456789".repeat(30_000);
    let [a, b, c] = [made(directory, "a", &long), directory.join("b"), directory.join("c")];
    assert_eq!(fs::copy(&a, &b).unwrap(), 300_000);
    assert_eq!(
        io::copy(&mut File::open(b).unwrap(), &mut File::create(&c).unwrap()).unwrap(),
        300_000
    );
    assert!(text(c) == long);
}

/// Sets both times, then one again, and returns the file with its times of access and change.
fn timed(directory: &Path) -> (fs::Metadata, [SystemTime; 2]) {
    let [early, late] = [1_000_000_000, 1_500_000_000]
        .map(|s| SystemTime::UNIX_EPOCH + Duration::new(s, 123_456_000));
    let file = File::create(directory.join("a")).unwrap();
    file.set_times(FileTimes::new().set_accessed(early).set_modified(early)).unwrap();
    file.set_modified(late).unwrap();
    (file.metadata().unwrap(), [early, late])
}

fn times(directory: &Path) {
    let (metadata, [_, modified]) = timed(directory);
    assert_eq!(metadata.modified().unwrap(), modified);
}

/// Wine refreshes this time whenever a file is opened.
fn unix_access_time(directory: &Path) {
    let (metadata, [accessed, _]) = timed(directory);
    assert_eq!(metadata.accessed().unwrap(), accessed);
}

fn read_only(directory: &Path) {
    let path = made(directory, "a", "");
    for (mode, expected) in [(0o444, true), (0o644, false)] {
        fs::set_permissions(&path, Permissions::from_mode(mode)).unwrap();
        assert_eq!(fs::metadata(&path).unwrap().permissions().readonly(), expected);
    }
}

fn hard_links(directory: &Path) {
    let [a, b, other] =
        [made(directory, "a", "shared"), directory.join("b"), made(directory, "c", "")];
    fs::hard_link(&a, &b).unwrap();
    assert_fails(fs::hard_link(&a, &other), AlreadyExists);
    let [a, b, other] = [a, b, other].map(|path| fs::metadata(path).unwrap());
    assert_eq!((a.dev(), a.ino(), a.nlink()), (b.dev(), b.ino(), 2));
    assert_ne!(a.ino(), other.ino());
}

fn file_locks(directory: &Path) {
    let path = made(directory, "a", "");
    let [a, b] = [(); 2].map(|()| File::open(&path).unwrap());
    a.lock_shared().and(b.lock_shared()).and(b.unlock()).unwrap();
    assert!(matches!(b.try_lock(), Err(TryLockError::WouldBlock)));
    std::thread::scope(|scope| {
        scope.spawn(|| b.lock().unwrap());
        a.unlock().unwrap();
    });
    assert!(matches!(a.try_lock_shared(), Err(TryLockError::WouldBlock)));
}

fn pipes(_: &Path) {
    let (reader, mut writer) = io::pipe().unwrap();
    std::thread::spawn(move || writer.write_all(&[b'x'; 300_000]));
    assert_eq!(io::read_to_string(reader).unwrap().len(), 300_000);
    let (_, mut writer) = io::pipe().unwrap();
    assert_fails(writer.write(b"x"), BrokenPipe);
}

fn canonical(directory: &Path) {
    fs::create_dir(directory.join("sub")).unwrap();
    made(directory, "a", "");
    let path = fs::canonicalize(directory.join("sub/.././a")).unwrap();
    assert_eq!(path, fs::canonicalize(directory).unwrap().join("a"));
}

fn unix_links(directory: &Path) {
    let [outside, tree] = ["outside", "tree"].map(|name| directory.join(name));
    fs::create_dir_all(outside.join("inner")).and(fs::create_dir(&tree)).unwrap();
    let (kept, link) = (made(&outside, "kept", "safe"), tree.join("link"));
    symlink("../outside/inner", &link).unwrap();
    assert_eq!(fs::read_link(&link).unwrap(), Path::new("../outside/inner"));
    assert!(link.is_dir() && link.is_symlink());
    assert_eq!(fs::canonicalize(link.join("../kept")).unwrap(), fs::canonicalize(&kept).unwrap());
    let entry = fs::read_dir(&tree).unwrap().next().unwrap().unwrap();
    assert!(
        entry.file_type().unwrap().is_symlink() && entry.ino() == entry.metadata().unwrap().ino()
    );

    symlink("loop", tree.join("loop")).and(symlink("x/".repeat(400), tree.join("long"))).unwrap();
    assert_eq!(fs::canonicalize(tree.join("loop")).unwrap_err().raw_os_error(), Some(libc::ELOOP));
    assert_eq!(fs::read_link(tree.join("long")).unwrap().as_os_str().len(), 800);

    symlink(&outside, tree.join("out")).and(fs::remove_dir_all(&tree)).unwrap();
    assert_eq!((tree.exists(), text(kept)), (false, "safe".into()));
}

fn unix_modes(directory: &Path) {
    let [a, b] = ["a", "b"].map(|name| directory.join(name));
    let file = OpenOptions::new().write(true).create_new(true).mode(0o600).open(&a).unwrap();
    assert_eq!(file.metadata().unwrap().mode(), 0o100600);
    file.set_permissions(Permissions::from_mode(0o751)).unwrap();
    fs::copy(&a, &b).unwrap();
    let metadata = fs::metadata(&b).unwrap();
    assert_eq!(metadata.mode(), 0o100751);
    std::os::unix::fs::chown(&b, Some(metadata.uid()), None).unwrap();
    assert_eq!(fs::metadata(&b).unwrap().gid(), metadata.gid());
}

/// Changes the working directory, and returns it.
#[rustgo::export]
pub fn change_directory(path: &Path) -> Result<PathBuf, io::Error> {
    std::env::set_current_dir(path).and_then(|()| std::env::current_dir())
}

/// Reads the start of a file straight into the caller's memory.
#[rustgo::export]
pub fn read_into(path: &Path, buffer: &mut [u8]) -> Result<usize, io::Error> {
    File::open(path)?.read(buffer)
}

/// Removes a directory and all that it holds.
#[rustgo::export]
pub fn remove_tree(path: &Path) -> Result<(), io::Error> {
    fs::remove_dir_all(path)
}
