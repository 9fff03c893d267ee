//! Crashes, for the tests of how they are reported.

use std::hint::black_box;

#[inline(never)]
fn read_wild_pointer(address: u64) -> u64 {
    // SAFETY: none; the caller wants a fault.
    unsafe { (address as *const u64).read_volatile() }
}

/// Reads `address` on the goroutine's stack.
#[rustgo::export]
pub fn read_direct(address: u64) -> u64 {
    read_wild_pointer(address) ^ 1
}

/// Reads `address` on a Rust stack.
#[rustgo::export(brief)]
pub fn read_switched(address: u64) -> u64 {
    black_box(read_wild_pointer as fn(u64) -> u64)(address) ^ 1
}

/// Reads `address` inside a system call.
#[rustgo::export(blocking)]
pub fn read_blocking(address: u64) -> u64 {
    read_wild_pointer(address) ^ 1
}

/// Reads `address` in its stub, which is all that it has.
#[rustgo::export]
pub fn read_in_place(address: u64) -> u64 {
    // SAFETY: none; the caller wants a fault.
    unsafe { (address as *const u64).read_volatile() }
}

/// Reads `address` in an attempt.
#[rustgo::export]
pub fn read_attempted(address: u64) -> u64 {
    assert!(address != 0, "the address is null");
    read_in_place(address)
}
