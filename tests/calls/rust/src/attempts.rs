//! Exports with short paths, which a stub attempts, and others for which it must start over.

use std::hint::black_box;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::ways::{mix, through_pointer};

static PRIMES: [u64; 8] = [2, 3, 5, 7, 11, 13, 17, 19];
static TALLY: AtomicU64 = AtomicU64::new(0);

/// Panics unless `index` is below 8.
#[rustgo::export]
pub fn prime(index: usize) -> u64 {
    PRIMES[index]
}

/// Has a frame, and returns two words.
#[rustgo::export]
pub fn subtract(a: u64, b: u64) -> Result<u64, String> {
    a.checked_sub(b).ok_or_else(|| format!("{b} is more than {a}"))
}

/// Reads constants that lie beside the code.
#[rustgo::export]
pub fn to_fahrenheit(celsius: f64) -> f64 {
    assert!(celsius >= -273.15, "below absolute zero");
    celsius * 1.8 + 32.0
}

/// Uses up its arguments before it knows whether it must make a call, and keeps many values across that.
#[rustgo::export]
pub fn mix_or_call(a: u64, b: u64, c: u64, d: u64, e: u64, f: u64) -> u64 {
    let words = [a, b, c, d, e, f].map(|word| word.wrapping_mul(word));
    let first = if words[0] % 2 == 0 { words[0] } else { through_pointer(words[1]) };
    mix([first, words[1], words[2], words[3], words[4], words[5]])
}

/// Has locals that need C's alignment of the stack, and returns as many words as it may.
#[rustgo::export]
pub fn spread_wide(a: u64, index: usize) -> (u64, u64, u64, u64, u64, u64, u64, u64) {
    let locals = black_box([0, u128::from(a), 0, 0]);
    let misalignment = black_box(&raw const locals).addr() as u64 % 16;
    (misalignment, locals[1] as u64, PRIMES[index], 3, 4, 5, 6, a)
}

/// Counts in a static, in `counts` and then by the prime, which may panic.
#[rustgo::export]
pub fn count_then_index(counts: &mut [u64; 2], index: usize) {
    TALLY.store(TALLY.load(Relaxed) + 1, Relaxed);
    counts[0] += 1;
    counts[1] += black_box(&PRIMES)[index];
}

/// Counts in the same places, but only once nothing can fail. An odd `index` makes a call first.
#[rustgo::export]
pub fn index_then_count(counts: &mut [u64; 2], index: usize) {
    let prime =
        if index.is_multiple_of(2) { PRIMES[index] } else { through_pointer(PRIMES[index]) };
    TALLY.store(TALLY.load(Relaxed).wrapping_add(1), Relaxed);
    *counts = [counts[0].wrapping_add(1), counts[1].wrapping_add(prime)];
}

/// How often those two have counted.
#[rustgo::export]
pub fn tally() -> u64 {
    TALLY.load(Relaxed)
}
