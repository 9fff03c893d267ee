//! Each function is exported to rustgo and, where a peer needs it, to C.

use std::hint::black_box;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use curve25519_dalek::{EdwardsPoint, Scalar};

/// Is direct, with no frame.
#[rustgo::export]
pub fn add(a: u64, b: u64) -> u64 {
    a.wrapping_add(b)
}

#[inline(never)]
fn add_pair(pair: &[u64; 2]) -> u64 {
    pair[0].wrapping_add(pair[1])
}

/// Is direct, with a frame and a callee.
#[rustgo::export]
pub fn add_with_callee(a: u64, b: u64) -> u64 {
    add_pair(black_box(&[a, b])) ^ 1
}

/// Can panic, and is switched only then.
#[rustgo::export]
pub fn add_checked(a: u64, b: u64) -> u64 {
    a.checked_add(b).expect("overflow")
}

/// Is switched and may be long, because it can loop and then call through a pointer.
#[rustgo::export]
pub fn add_or_ask(a: u64, b: u64) -> u64 {
    a.checked_add(b).unwrap_or_else(|| {
        while black_box(false) {}
        black_box(add as fn(u64, u64) -> u64)(a, b)
    })
}

/// Is `add_checked` with a loop that it never enters, so it is switched and its stub holds a copy.
#[rustgo::export]
pub fn add_or_count(a: u64, b: u64) -> u64 {
    a.checked_add(b).unwrap_or_else(|| (a..).find(|&n| black_box(n) == b).expect("overflow"))
}

/// Has a call whose length no argument shows.
#[derive(Default)]
pub struct Solver {
    solving: AtomicBool,
    interrupted: AtomicBool,
}

#[rustgo::export]
impl Solver {
    /// Returns one that is not interrupted.
    pub fn new() -> Self {
        Self::default()
    }

    /// Loops until `interrupt`.
    pub fn solve(&self) {
        self.solving.store(true, SeqCst);
        while !self.interrupted.load(SeqCst) {
            std::hint::spin_loop();
        }
    }

    /// Reports whether `solve` has begun.
    pub fn solving(&self) -> bool {
        self.solving.load(SeqCst)
    }

    /// Ends `solve`.
    pub fn interrupt(&self) {
        self.interrupted.store(true, SeqCst);
    }
}

/// Is blocking.
#[rustgo::export(blocking)]
pub fn add_blocking(a: u64, b: u64) -> u64 {
    a.wrapping_add(b)
}

/// Does next to nothing with 16 bytes, and goes through all of a larger input.
#[rustgo::export]
pub fn digest(input: &[u8]) -> u64 {
    match input {
        [first, .., last] if input.len() <= 16 => u64::from(first ^ last),
        _ => black_box(input.to_vec()).iter().map(|&byte| u64::from(byte)).sum(),
    }
}

/// Writes through a reference.
#[rustgo::export]
pub fn fill(buffer: &mut [u8; 32], value: u8) {
    *buffer = [value; 32];
}

/// Calls back `times` times.
#[rustgo::export]
pub fn call_back(times: u64, callback: impl Fn(u64) -> u64) -> u64 {
    (0..times).fold(0, |value, _| callback(value))
}

/// Keeps a processor busy for 200 ms.
#[rustgo::export]
pub fn spin() {
    let began = Instant::now();
    while began.elapsed() < Duration::from_millis(200) {}
}

/// Multiplies the Ed25519 base point.
#[rustgo::export]
pub fn scalar_base_mult(dst: &mut [u8; 32], scalar: &[u8; 32]) {
    *dst = EdwardsPoint::mul_base(&Scalar::from_bytes_mod_order(*scalar)).compress().to_bytes();
}

#[unsafe(no_mangle)]
extern "C" fn c_add(a: u64, b: u64) -> u64 {
    add(a, b)
}

#[unsafe(no_mangle)]
extern "C" fn c_call_back(times: u64, callback: extern "C" fn(u64) -> u64) -> u64 {
    call_back(times, |value| callback(value))
}

#[unsafe(no_mangle)]
extern "C" fn c_spin() {
    spin();
}

#[unsafe(no_mangle)]
extern "C" fn c_scalar_base_mult(dst: &mut [u8; 32], scalar: &[u8; 32]) {
    scalar_base_mult(dst, scalar);
}
