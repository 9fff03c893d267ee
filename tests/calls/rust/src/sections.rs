//! Over-aligned items in sections that the crate names itself.

use std::hint::black_box;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

#[repr(align(64))]
struct Line(u64);

// A constant and a static share each section, in either order.
#[unsafe(link_section = ".first")]
static A_COUNT: AtomicU64 = AtomicU64::new(0);
#[unsafe(link_section = ".first")]
static B_LINE: Line = Line(1);
#[unsafe(link_section = ".second")]
static C_LINE: Line = Line(1);
#[unsafe(link_section = ".second")]
static D_COUNT: AtomicU64 = AtomicU64::new(0);

/// Adds one to each of two statics through a pointer, and returns what they then hold.
#[rustgo::export]
pub fn count_beside_constants() -> (u64, u64) {
    black_box(&A_COUNT).fetch_add(black_box(&B_LINE).0, Relaxed);
    black_box(&D_COUNT).fetch_add(black_box(&C_LINE).0, Relaxed);
    (A_COUNT.load(Relaxed), D_COUNT.load(Relaxed))
}

#[used]
#[unsafe(link_section = "plugins")]
static PLUGINS: [Line; 2] = [Line(20), Line(3)];

/// Adds up a section that it finds by its bounds, as the linkme crate does.
#[rustgo::export]
pub fn sum_of_plugins() -> u64 {
    unsafe extern "C" {
        static __start_plugins: [u64; 0];
        static __stop_plugins: [u64; 0];
    }
    let (start, stop) = black_box((&raw const __start_plugins, &raw const __stop_plugins));
    let count = (stop.addr() - start.addr()) / size_of::<Line>();
    // SAFETY: the section holds nothing but `PLUGINS`.
    unsafe { std::slice::from_raw_parts(start.cast::<Line>(), count) }.iter().map(|l| l.0).sum()
}
