//! Small uses of popular crates. Each gives a line of text that is the same on every machine.

mod formats;
mod numbers;
mod system;

use anyhow::{Context, Result};
use rand::{Rng, SeedableRng, rngs::StdRng};
use sha2::{Digest, Sha256};

struct Case {
    name: &'static str,
    run: fn() -> Result<String>,
}

inventory::collect!(Case);

/// Registers cases. inventory does that from the image's constructors.
macro_rules! register {
    ($($name:ident),*) => {$(
        inventory::submit!(crate::Case { name: stringify!($name), run: $name });
    )*};
}
use register;

/// Lists the cases.
#[rustgo::export]
pub fn cases() -> Vec<String> {
    let mut names: Vec<_> = inventory::iter::<Case>().map(|case| case.name.to_owned()).collect();
    names.sort();
    names
}

/// Runs a case.
#[rustgo::export]
pub fn run(name: &str) -> Result<String> {
    let case = inventory::iter::<Case>().find(|case| case.name == name).context("no such case")?;
    Ok((case.run)()?.escape_debug().to_string())
}

/// The major version of Unicode that this package's unicode-segmentation knows.
#[rustgo::export]
pub fn unicode_version() -> u64 {
    unicode_segmentation::UNICODE_VERSION.0
}

/// Stands for a long output.
fn digest(bytes: impl AsRef<[u8]>) -> String {
    format!("{} bytes, {:.16x}", bytes.as_ref().len(), Sha256::digest(bytes))
}

/// Seeded text in several scripts, with some Markdown in it.
fn prose(words: usize) -> String {
    const WORDS: [&str; 12] = [
        "the",
        "*quick*",
        "fox",
        "Größe",
        "東京",
        "🦀",
        "e\u{301}",
        "`a<b`",
        "2024-02-29",
        "\n\n# ",
        "[x](y)",
        "\n- ",
    ];
    let mut random = StdRng::seed_from_u64(words as u64);
    (0..words).flat_map(|_| [WORDS[random.random_range(0..WORDS.len())], " "]).collect()
}
