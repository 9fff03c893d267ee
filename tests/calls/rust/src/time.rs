//! Calls that last as long as a test wants.

use std::hint::black_box;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};

static RUNNING: AtomicU64 = AtomicU64::new(0);
static RELEASED: AtomicBool = AtomicBool::new(false);
static LONG: AtomicBool = AtomicBool::new(false);

/// Spins, without calling out, until `release` or for `rounds` rounds. Returns whether it was released.
#[inline(always)]
fn hold(rounds: u64) -> bool {
    RUNNING.fetch_add(1, SeqCst);
    let released = (0..rounds).any(|_| RELEASED.load(SeqCst));
    RUNNING.fetch_sub(1, SeqCst);
    released
}

/// Many seconds' worth, so that only a call that holds up its releaser gets to the end.
const PATIENCE: u64 = 30_000_000_000;

/// Returns how many calls are spinning.
#[rustgo::export]
pub fn running() -> u64 {
    RUNNING.load(SeqCst)
}

/// Ends the spinning calls, or lets new ones spin.
#[rustgo::export]
pub fn release(released: bool) {
    RELEASED.store(released, SeqCst);
}

/// Is always long.
#[rustgo::export]
pub fn hold_always() -> bool {
    hold(PATIENCE)
}

/// Is always long, and says so.
#[rustgo::export(blocking)]
pub fn hold_blocking() -> bool {
    black_box(hold as fn(u64) -> bool)(PATIENCE)
}

/// Is long if its input is.
#[rustgo::export]
pub fn hold_if_large(input: &[u8]) -> bool {
    input.len() > 1000 && black_box(hold as fn(u64) -> bool)(PATIENCE)
}

/// Is long if its argument is large.
#[rustgo::export]
pub fn hold_if_many(count: u32) -> bool {
    count > 1000 && hold(PATIENCE)
}

/// Sets whether the unpredictable calls are long.
#[rustgo::export]
pub fn set_long(long: bool) {
    LONG.store(long, SeqCst);
}

/// Is long, if not for ever, when `set_long` says so.
#[rustgo::export]
pub fn hold_unpredictably() -> bool {
    LONG.load(SeqCst) && hold(PATIENCE / 20)
}

/// Is `hold_unpredictably` on a Rust stack.
#[rustgo::export]
pub fn hold_unpredictably_switched() -> bool {
    LONG.load(SeqCst) && black_box(hold as fn(u64) -> bool)(PATIENCE / 20)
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
