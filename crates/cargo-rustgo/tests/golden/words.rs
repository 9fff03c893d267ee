//! What travels in words and in Go's own memory.

use rustgo::export;
use std::time::Duration;

#[export]
pub const LIMIT: usize = 64;

#[export]
#[repr(u8)]
pub enum Mode {
    Fast = 1,
    Small,
}

#[export]
pub struct Celsius(pub f32);

/// Returns the sum.
#[export]
pub fn add(a: u64, b: u64) -> u64 {
    a + b
}

#[export(blocking)]
pub fn heat(by: Celsius, _mode: Mode, _time: Duration) -> Celsius {
    by
}

#[export]
pub fn hash(out: &mut [u8; 4], text: &str) -> Option<(bool, [u8; 2])> {
    Some((text.is_empty(), [out[0]; 2]))
}

#[export]
pub fn repeat(text: &str, count: usize) -> Result<String, String> {
    Ok(text.repeat(count))
}
