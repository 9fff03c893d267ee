//! Calls that last as long as a test wants.

use std::hint::black_box;

use crate::long::pass;

/// Waits for the gate, and says so.
#[rustgo::export(blocking)]
pub fn hold_blocking(gate: u64) -> bool {
    black_box(pass as fn(u64) -> bool)(gate)
}

/// Waits for the gate, and then reads a word.
#[rustgo::export]
pub fn hold_then_read(gate: u64, address: u64) -> u64 {
    pass(gate);
    crate::faults::read_switched(address)
}

#[inline(never)]
fn burn(rounds: u64) -> u64 {
    (0..rounds).fold(1, |value: u64, round| black_box(value.wrapping_mul(31) ^ round))
}

/// Uses the processor without leaving the goroutine's stack.
#[rustgo::export(brief)]
pub fn burn_direct(rounds: u64) -> u64 {
    burn(rounds) ^ 1
}

/// Uses the processor on a Rust stack.
#[rustgo::export(brief)]
pub fn burn_switched(rounds: u64) -> u64 {
    black_box(burn as fn(u64) -> u64)(rounds)
}

/// Uses the processor inside a system call.
#[rustgo::export(blocking)]
pub fn burn_blocking(rounds: u64) -> u64 {
    burn(rounds) ^ 1
}

/// Uses the processor on a Rust stack, until Go asks for it.
#[rustgo::export]
pub fn burn_auto(rounds: u64) -> u64 {
    black_box(burn as fn(u64) -> u64)(rounds)
}

#[inline(always)]
fn churn(rounds: u64, seed: u8) -> u64 {
    (0..rounds)
        .fold(seed.into(), |value: u64, round| (value ^ round).rotate_left(9).wrapping_mul(31))
}

/// Is the same with no stack at all.
#[rustgo::export]
pub fn burn_inline(rounds: u64, seed: &[u8; 1], result: &mut [u8; 8]) {
    *result = churn(rounds, seed[0]).to_le_bytes();
}

/// Is the same in a stub's copy, on a Rust stack.
#[rustgo::export]
pub fn burn_copied(rounds: u64, seed: &[u8]) -> (u64, u8) {
    (churn(rounds, seed[0]), seed[1])
}
