//! Things in an image that refer to one another.

use std::fmt::Display;
use std::hint::black_box;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Looks up a constant table.
#[rustgo::export]
pub fn square(index: u8) -> u32 {
    static SQUARES: [u32; 256] = {
        let mut table = [0; 256];
        let mut index = 0;
        while index < 256 {
            table[index] = (index * index) as u32;
            index += 1;
        }
        table
    };
    SQUARES[usize::from(index)]
}

/// Goes through a jump table.
#[rustgo::export]
pub fn operate(operation: u8, a: u64, b: u64) -> u64 {
    match operation {
        0 => a.wrapping_add(b),
        1 => a.wrapping_sub(b),
        2 => a.wrapping_mul(b),
        3 => a.checked_div(b).unwrap_or(0),
        4 => a ^ b,
        5 => a.rotate_left(b as u32),
        6 => a.max(b),
        _ => 0,
    }
}

/// Goes through vtables and strings in a static.
#[rustgo::export]
pub fn display(index: usize) -> String {
    static VALUES: [&(dyn Display + Sync); 4] = [&7, &"seven", &7.5, &'七'];
    black_box(&VALUES)[index].to_string()
}

/// Counts in a static that starts at zero, and in one that does not.
#[rustgo::export]
pub fn count() -> (u64, u64) {
    static FROM_ZERO: AtomicU64 = AtomicU64::new(0);
    static FROM_HUNDRED: AtomicU64 = AtomicU64::new(100);
    (FROM_ZERO.fetch_add(1, Relaxed), FROM_HUNDRED.fetch_add(1, Relaxed))
}

#[repr(align(128))]
struct Line(AtomicU64, &'static Page);
#[repr(align(8192))]
struct Page(u64);

static PAGE: Page = Page(42);
static LINE: Line = Line(AtomicU64::new(5), &PAGE);

/// Returns how far over-aligned statics are from their alignment, and what they hold.
#[rustgo::export]
pub fn aligned_statics() -> (usize, u64, u64) {
    static TO_LINE: &Line = &LINE;
    let line = *black_box(&TO_LINE);
    let offset =
        black_box(&raw const LINE) as usize % 128 + black_box(&raw const PAGE) as usize % 8192;
    let before = LINE.0.fetch_add(1, Relaxed);
    (offset, line.0.load(Relaxed) - before, line.1.0 + black_box(&PAGE).0)
}

/// Reads a pointer that a packed static holds at an odd address.
#[rustgo::export]
pub fn packed_pointer() -> u64 {
    #[repr(C, packed)]
    struct Packed(u8, &'static u64, u8);
    static PACKED: Packed = Packed(1, &40, 2);
    let packed = black_box(&PACKED);
    u64::from(packed.0) + *packed.1 + u64::from(packed.2)
}

/// Runs hand-written assembly that reaches statics in every way it can. Returns 0 if all went well.
#[rustgo::export]
pub fn assembly_failures() -> u64 {
    crate::assembly::reach_statics()
}

/// Runs hand-written sums in the register that holds Go's goroutine, and in another. `rounds` is not 0.
#[rustgo::export]
pub fn juggle(rounds: u64) -> (u64, u64) {
    crate::assembly::juggle(rounds)
}

/// Returns the CPU level that this image was built for, and whether Rust detects AVX2 or NEON.
#[rustgo::export]
pub fn cpu() -> (u8, bool) {
    (if cfg!(target_feature = "avx2") { 3 } else { 1 }, crate::assembly::has_vectors())
}
