//! tantivy, which maps its files. The scenario reports what it found, for comparing with a native run.

mod search;

use std::path::Path;

type Report = Result<Vec<String>, Box<dyn std::error::Error>>;

/// Runs the scenario in an empty directory.
#[rustgo::export]
pub fn report(directory: &Path) -> Result<String, String> {
    Ok(search::run(directory).map_err(|error| error.to_string())?.join("\n") + "\n")
}

/// The text of a document: some of a hundred words, which depend on its number alone.
fn text(number: u64) -> String {
    let word = |i: u64| format!("w{}", (number * 31 + i * i * (number % 17 + 1)) % 100);
    (0..5 + number % 20).map(word).collect::<Vec<_>>().join(" ")
}
