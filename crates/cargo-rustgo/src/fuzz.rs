//! What the fuzz tests share. Their names start with `fuzz_`, and `make fuzz` runs them for longer.

use arbtest::arbitrary::{Result, Unstructured};

/// Tries `property` on so many fixed inputs, or on random ones for `ARBTEST_BUDGET_MS`.
/// A failure prints a seed, which `ARBTEST_SEED` repeats.
pub fn run(cases: u64, mut property: impl FnMut(&mut Unstructured) -> Result<()>) {
    const INPUT_SIZE: u64 = 4096;
    if ["ARBTEST_BUDGET_MS", "ARBTEST_SEED"].iter().any(|name| std::env::var_os(name).is_some()) {
        return arbtest::arbtest(property).size_min(INPUT_SIZE as u32).size_max(8192).run();
    }
    for case in 1..=cases {
        arbtest::arbtest(&mut property).seed(case << 32 | INPUT_SIZE).run();
    }
}

/// Joins pieces of `sample` and awkward characters. Most results are close enough to be parsed.
pub fn splice(input: &mut Unstructured, sample: &str) -> Result<String> {
    const AWKWARD: [char; 12] =
        ['\n', '\r', '\t', ' ', '\0', '\\', '"', '`', 'é', '\u{a0}', '\u{feff}', '\u{93e}'];
    let sample: Vec<char> = sample.chars().collect();
    let mut text = if input.arbitrary()? { sample.clone() } else { Vec::new() };
    for _ in 0..input.int_in_range(0..=8)? {
        let at = input.int_in_range(0..=text.len())?;
        let length = input.int_in_range(0..=24)?;
        match input.int_in_range(0..=4)? {
            0 => text.insert(at, *input.choose(&AWKWARD)?),
            1 => text.insert(at, input.arbitrary()?),
            2 => drop(text.drain(at..text.len().min(at + length))),
            _ => {
                let piece = sample.iter().skip(input.choose_index(sample.len())?).take(length);
                text.splice(at..at, piece.copied());
            }
        }
    }
    Ok(text.into_iter().collect())
}
