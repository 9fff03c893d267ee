//! Crates that map their files. Each scenario reports what it found, for comparing with a native run.

mod search;
mod store;

use std::path::Path;

type Report = Result<Vec<String>, Box<dyn std::error::Error>>;

/// Runs every scenario in an empty directory.
#[rustgo::export]
pub fn report(directory: &Path) -> Result<String, String> {
    let scenarios = [search::run, store::run];
    let lines = scenarios.map(|run| run(directory)).into_iter().collect::<Result<Vec<_>, _>>();
    Ok(lines.map_err(|error| error.to_string())?.concat().join("\n") + "\n")
}

/// The text of a document: some of a hundred words, which depend on its number alone.
fn text(number: u64) -> String {
    let word = |i: u64| format!("w{}", (number * 31 + i * i * (number % 17 + 1)) % 100);
    (0..5 + number % 20).map(word).collect::<Vec<_>>().join(" ")
}
