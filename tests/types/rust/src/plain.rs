//! Arguments and results that need no message.

use rustgo::{GoStr, export};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

static CALLS: AtomicU64 = AtomicU64::new(0);

/// Notes a call that a test expects to be refused.
pub fn count() {
    CALLS.fetch_add(1, Ordering::Relaxed);
}

#[export]
pub fn calls() -> u64 {
    CALLS.load(Ordering::Relaxed)
}

/// Returns the sum of `a` and `b`.
#[export]
pub fn add(a: u64, b: u64) -> u64 {
    a.wrapping_add(b)
}

#[export]
pub fn nothing() {}

#[export]
pub fn scale(x: f64, by: f32, negate: bool) -> f64 {
    x * f64::from(by) * if negate { -1.0 } else { 1.0 }
}

#[export]
#[allow(clippy::too_many_arguments)]
pub fn many(
    a: u8,
    b: i16,
    c: &[u8],
    d: f32,
    e: &str,
    f: i64,
    g: &mut u32,
    h: bool,
    i: char,
    j: usize,
) -> String {
    *g += 1;
    format!("{a} {b} {c:?} {d} {e} {f} {g} {h} {i} {j}")
}

#[export]
pub fn div_rem(a: i32, b: i32) -> Option<(i32, i32)> {
    Some((a.checked_div(b)?, a.checked_rem(b)?))
}

#[export]
pub fn find(haystack: &[u8], needle: u8) -> Option<usize> {
    haystack.iter().position(|&byte| byte == needle)
}

#[export]
pub fn count_chars(s: &str) -> usize {
    count();
    s.chars().count()
}

#[export]
pub fn count_bytes(s: &GoStr) -> usize {
    s.len()
}

#[export]
pub fn invert(dst: &mut [u8; 32], src: &[u8; 32]) {
    count();
    for (index, byte) in dst.iter_mut().enumerate() {
        *byte = !src[31 - index];
    }
}

#[export]
pub fn reverse_into(dst: &mut [u32], src: &[u32]) {
    dst.iter_mut().zip(src.iter().rev()).for_each(|(to, from)| *to = *from);
}

#[export]
pub fn swap(a: &mut [u8], b: &mut [u8]) {
    count();
    a.iter_mut().zip(b).for_each(|(a, b)| std::mem::swap(a, b));
}

#[export]
pub fn halves(whole: [u8; 8]) -> ([u8; 4], u8, [u8; 4]) {
    (std::array::from_fn(|i| whole[i]), 4, std::array::from_fn(|i| whole[4 + i]))
}

#[export]
pub fn address_of(values: &[f64]) -> u64 {
    values.as_ptr().addr() as u64
}

#[export]
pub fn double_all(sizes: &mut [usize]) -> usize {
    count();
    sizes.iter_mut().for_each(|size| *size *= 2);
    usize::MAX
}

#[export]
pub fn huge() -> (Vec<usize>, [usize; 2], Option<usize>, Duration) {
    (vec![usize::MAX, 1], [usize::MAX; 2], Some(usize::MAX), Duration::MAX)
}

#[export]
pub fn increment(counter: Option<&mut u64>, by: Option<u8>) -> bool {
    counter.map(|counter| *counter += u64::from(by.unwrap_or(1))).is_some()
}

#[export]
pub fn upper(c: char) -> char {
    count();
    c.to_ascii_uppercase()
}

#[export]
pub fn collect_chars(chars: &[char]) -> String {
    count();
    chars.iter().collect()
}

#[export]
pub fn repeat(text: &str, times: usize) -> String {
    count();
    text.repeat(times)
}

#[export]
pub fn zeros(length: usize) -> Vec<u8> {
    vec![0; length]
}

#[export]
pub fn trim(text: &str) -> &str {
    text.trim()
}

#[export]
pub fn first_half(bytes: &[u8; 8]) -> &[u8; 4] {
    bytes.first_chunk().unwrap()
}

#[export]
pub fn numbers(count: u32) -> Vec<String> {
    (0..count).map(|number| format!("number {number}")).collect()
}

#[export]
pub fn nine(n: u8) -> (u8, u8, u8, u8, u8, u8, u8, u8, u8) {
    (n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7, n + 8)
}

#[export]
pub fn four_arrays(n: u8) -> ([u8; 1], [u8; 2], [u8; 3], [u8; 4]) {
    ([n], [n + 1; 2], [n + 2; 3], [n + 3; 4])
}

#[export]
pub fn split_three(text: &str) -> Option<(String, &str, Vec<u8>)> {
    let mut parts = text.split(',');
    Some((parts.next()?.into(), parts.next()?, parts.next()?.into()))
}

/// Measures nested brackets by recursion.
#[export]
pub fn nesting(text: &[u8]) -> u32 {
    match text {
        [b'(', rest @ ..] => std::hint::black_box(nesting(rest)) + 1,
        _ => 0,
    }
}

#[export]
pub fn lengths(a: &[u8], b: &[u8], c: &[u8], d: &str, e: &mut [u8]) -> usize {
    a.len() ^ b.len() ^ c.len() ^ d.len() ^ e.len()
}
