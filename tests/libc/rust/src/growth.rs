//! Recursion that needs many times the stack.

use std::cell::Cell;
use std::hint::black_box;
use std::panic::{AssertUnwindSafe, catch_unwind};

thread_local!(static VISITS: Cell<u64> = const { Cell::new(0) });

/// Takes over 1 KiB for each level.
fn descend(levels: u64, step: usize, bottom: &mut dyn FnMut() -> u64) -> u64 {
    stacker::maybe_grow(64 << 10, step, || {
        let frame = black_box([1u8; 1024]);
        VISITS.set(VISITS.get() + 1);
        let below = if levels == 1 { bottom() } else { descend(levels - 1, step, bottom) };
        below + u64::from(black_box(&frame)[0])
    })
}

/// Recurses, growing the stack by `step` bytes at a time, and calls `bottom` from the last level.
/// Returns its result plus the levels, and how many of those the caller's thread-local counted.
#[rustgo::export]
pub fn grow(levels: u64, step: usize, buffer: &mut [u8], bottom: impl Fn() -> u64) -> (u64, u64) {
    let (thread, room) = (std::thread::current().id(), stacker::remaining_stack());
    VISITS.set(0);
    let sum = descend(levels, step, &mut || {
        assert_eq!(std::thread::current().id(), thread);
        let result = bottom();
        buffer.fill(7);
        result
    });
    assert_eq!(stacker::remaining_stack(), room);
    (sum, VISITS.get())
}

/// Panics from the last level.
#[rustgo::export]
pub fn grow_and_panic(levels: u64) -> u64 {
    descend(levels, 1 << 20, &mut || panic!("at the bottom"))
}

/// Calls `body` two new stacks down, and panics if it returns. With `catches`, Rust catches that.
#[rustgo::export]
pub fn panic_on_new_stacks(catches: bool, body: impl Fn()) {
    let inner = || {
        stacker::grow(1 << 20, || {
            body();
            panic!("after the body")
        })
    };
    stacker::grow(1 << 20, || match catches {
        true => drop(catch_unwind(AssertUnwindSafe(inner))),
        false => inner(),
    });
}

/// Asks for one stack of `size` bytes, and uses about `used` of them. Returns the room that stacker
/// reported at the start.
#[rustgo::export]
pub fn grow_once(size: usize, used: usize) -> usize {
    fn dig(levels: usize) -> u8 {
        let frame = black_box([0u8; 4096]);
        if levels == 0 { 0 } else { dig(levels - 1) + black_box(&frame)[0] }
    }
    stacker::grow(size, || stacker::remaining_stack().unwrap() + usize::from(dig(used / 4096)))
}
