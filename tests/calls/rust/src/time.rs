//! Calls that last as long as a test wants.

use std::hint::{black_box, spin_loop};
use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU32, AtomicU64, Ordering::SeqCst};

static RUNNING: AtomicU64 = AtomicU64::new(0);
static RELEASED: AtomicBool = AtomicBool::new(false);
static SIGNALS: AtomicPtr<AtomicU32> = AtomicPtr::new(ptr::null_mut());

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

/// Makes the unpredictable calls long, or short if `signals` is 0. It is the address of
/// Go's count of preemption signals for the thread that will make them.
#[rustgo::export]
pub fn set_long(signals: u64) {
    SIGNALS.store(signals as *mut AtomicU32, SeqCst);
}

/// How many signals the manual says it takes to notice a long call.
const LATE: u32 = 4;

/// Is `hold`, but gives up once it has been late, however slow or busy the machine is.
#[inline(always)]
fn hold_until_late() -> bool {
    // SAFETY: the counter belongs to a thread that outlives the call, and Go updates it atomically.
    let Some(signals) = (unsafe { SIGNALS.load(SeqCst).as_ref() }) else { return false };
    let before = signals.load(SeqCst);
    RUNNING.fetch_add(1, SeqCst);
    while !RELEASED.load(SeqCst) && signals.load(SeqCst).wrapping_sub(before) < LATE {
        spin_loop();
    }
    RUNNING.fetch_sub(1, SeqCst);
    RELEASED.load(SeqCst)
}

/// Is long when `set_long` says so.
#[rustgo::export]
pub fn hold_unpredictably() -> bool {
    hold_until_late()
}

/// Is `hold_unpredictably` on a Rust stack.
#[rustgo::export]
pub fn hold_unpredictably_switched() -> bool {
    black_box(hold_until_late as fn() -> bool)()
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
