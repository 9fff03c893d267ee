//! Files that lose their names while they are in use.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

checks!(replacing, removing, changing_a_replaced_file, replacing_beside_readers);

/// Puts a new file in the place of `path`, as databases do.
fn replace(path: &Path, text: &str) {
    let new = path.with_extension(text);
    fs::write(&new, text).unwrap();
    fs::rename(new, path).unwrap();
}

fn listed(directory: &Path) -> Vec<String> {
    let names = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().file_name());
    names.map(|name| name.into_string().unwrap()).collect()
}

/// Runs `action` while only a mapping holds the file, and returns the first byte of that afterwards.
fn while_mapped(path: &Path, action: impl FnOnce()) -> u8 {
    let (file, nowhere) = (File::open(path).unwrap(), std::ptr::null_mut());
    // SAFETY: the file is not empty, and nothing else uses the mapping.
    unsafe {
        let page = libc::mmap(nowhere, 1, libc::PROT_READ, libc::MAP_SHARED, file.as_raw_fd(), 0);
        assert_ne!(page, libc::MAP_FAILED);
        drop(file);
        action();
        let byte = page.cast::<u8>().read_volatile();
        assert_eq!(libc::munmap(page, 1), 0);
        byte
    }
}

fn replacing(directory: &Path) {
    let path = directory.join("a");
    replace(&path, "open");
    let open = File::open(&path).unwrap();
    replace(&path, "mapped");
    assert_eq!(while_mapped(&path, || replace(&path, "protected")), b'm');
    fs::set_permissions(&path, Permissions::from_mode(0o444)).unwrap();
    replace(&path, "last");
    assert_eq!(fs::read_to_string(&path).unwrap(), "last");
    assert_eq!(listed(directory), ["a"]);
    open.sync_all().unwrap();
    assert_eq!(io::read_to_string(open).unwrap(), "open");
}

fn removing(directory: &Path) {
    let inner = directory.join("inner");
    let path = inner.join("a");
    fs::create_dir(&inner).and(fs::write(&path, "open")).unwrap();
    let open = File::open(&path).unwrap();
    fs::remove_file(&path).unwrap();
    assert!(!fs::exists(&path).unwrap());
    File::create_new(&path).unwrap().write_all(b"mapped").unwrap();
    let byte = while_mapped(&path, || {
        fs::remove_dir_all(&inner).unwrap();
        assert_eq!(listed(directory), [""; 0]);
    });
    assert_eq!((byte, io::read_to_string(open).unwrap()), (b'm', "open".into()));
}

/// A descriptor reaches its own file, and not the one that now has the name.
fn changing_a_replaced_file(directory: &Path) {
    let path = directory.join("a");
    let time = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    let mut old = File::create(&path).unwrap();
    replace(&path, "new");
    old.write_all(b"still here").and(old.set_modified(time)).unwrap();
    old.set_permissions(Permissions::from_mode(0o444)).unwrap();
    let found = [old.metadata(), fs::metadata(&path)].map(Result::unwrap);
    assert_eq!(
        found.map(|file| (
            file.len(),
            file.permissions().readonly(),
            file.modified().unwrap() == time
        )),
        [(10, true, true), (3, false, false)]
    );
    old.set_permissions(Permissions::from_mode(0o644)).unwrap();
    assert!(!old.metadata().unwrap().permissions().readonly());
}

/// The name is never missing, and writers do not get in each other's way.
fn replacing_beside_readers(directory: &Path) {
    let (path, done) = (&directory.join("a"), AtomicBool::new(false));
    replace(path, "one");
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !done.load(Relaxed) {
                assert_eq!(fs::metadata(path).unwrap().len(), 3);
                assert!(matches!(&fs::read(path).unwrap()[..], b"one" | b"two"));
            }
        });
        let writers = ["one", "two"]
            .map(|text| scope.spawn(move || (0..40).for_each(|_| replace(path, text))));
        let ends = writers.map(|writer| writer.join().is_ok());
        done.store(true, Relaxed);
        assert_eq!(ends, [true; 2]);
    });
    assert_eq!(listed(directory), ["a"]);
}
