//! jammdb: a B+ tree in a mapped file, which it lengthens and maps anew as it grows.

use std::path::Path;

use jammdb::DB;

fn text(number: u64) -> String {
    format!("{number} ").repeat(5 + number as usize % 20)
}

/// Fills a store and opens it again. Returns how many pairs it has, and how many are as written.
#[rustgo::export]
pub fn fill_tree(directory: &Path) -> Result<(usize, usize), Box<dyn std::error::Error>> {
    let path = directory.join("store");
    let store = DB::open(&path)?;
    for batch in 0..8u64 {
        let change = store.tx(true)?;
        let bucket = change.get_or_create_bucket("texts")?;
        for number in batch * 500..(batch + 1) * 500 {
            bucket.put(number.to_be_bytes(), text(number).repeat(50))?;
        }
        bucket.delete((batch * 500 + 7).to_be_bytes())?;
        if batch != 5 {
            change.commit()?;
        }
    }
    drop(store);

    let store = DB::open(&path)?;
    store.check()?;
    let view = store.tx(false)?;
    let (mut count, mut right) = (0, 0);
    for pair in view.get_bucket("texts")?.kv_pairs() {
        let number = u64::from_be_bytes(pair.key().try_into()?);
        count += 1;
        right += usize::from(pair.value() == text(number).repeat(50).as_bytes());
    }
    Ok((count, right))
}
