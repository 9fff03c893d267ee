//! Stores that map their files.

mod lmdb;
mod tree;

/// Native code gives the answers that the Go tests expect.
#[test]
fn stores_keep_what_is_committed() {
    let directory = std::env::temp_dir().join(format!("fixture-stores-{}", std::process::id()));
    std::fs::create_dir(&directory).unwrap();
    assert_eq!(tree::fill_tree(&directory).unwrap(), (7 * 499, 7 * 499));
    let journal = lmdb::Journal::new(&directory, false).unwrap();
    std::thread::scope(|scope| {
        for name in [b"first", b"other"] {
            let journal = &journal;
            let write = move |_| journal.append(name, std::thread::yield_now).unwrap();
            scope.spawn(move || (0..50).for_each(write));
        }
    });
    let entries = journal.entries().unwrap();
    assert_eq!(
        (entries.len(), entries.iter().filter(|entry| *entry == b"first").count()),
        (100, 50)
    );
    std::fs::remove_dir_all(&directory).unwrap();
}
