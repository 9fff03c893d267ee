//! One export for each thing that a platform, a Go release or a build mode could break.

use std::cell::Cell;
use std::collections::HashMap;
use std::fmt::Display;
use std::hint::black_box;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::time::{Duration, Instant, SystemTime};

/// A leaf, which runs on the goroutine's stack.
#[rustgo::export]
pub fn add(a: u64, b: u64) -> u64 {
    a.wrapping_add(b)
}

/// Needs a frame of its own.
#[rustgo::export]
pub fn reverse(dst: &mut [u8; 32], src: &[u8; 32]) {
    let mut room = [0; 2048];
    room[..32].copy_from_slice(src);
    black_box(&mut room);
    for (to, from) in dst.iter_mut().zip(room[..32].iter().rev()) {
        *to = *from;
    }
}

/// Passes floats, which Go and Windows keep in other registers than Rust does.
#[rustgo::export]
pub fn hypotenuse(a: f64, b: f32) -> f64 {
    a.hypot(b.into())
}

/// Recurses `depth` times, so it needs a Rust stack, and may overflow it.
#[rustgo::export]
pub fn descend(depth: u64) -> u64 {
    if depth == 0 { 0 } else { black_box(descend(depth - 1)) + 1 }
}

/// Reads constants that hold pointers to data and to code.
#[rustgo::export]
pub fn show(index: usize) -> String {
    static VALUES: [&(dyn Display + Sync); 3] = [&"text", &42, &1.5];
    black_box(&VALUES)[index].to_string()
}

/// Returns how far three constants are from the alignment of their types, and their sum.
#[rustgo::export]
pub fn aligned_constants() -> (usize, u64) {
    #[repr(align(64))]
    struct Line(u64);
    #[repr(align(256))]
    struct Block(u64);
    #[repr(align(2048))]
    struct Page(u64);
    let (line, block, page) = black_box((&Line(1), &Block(20), &Page(300)));
    let address = |value: &u64| black_box(std::ptr::from_ref(value)).addr();
    let offset = address(&line.0) % 64 + address(&block.0) % 256 + address(&page.0) % 2048;
    (offset, line.0 + block.0 + page.0)
}

/// Writes a static, and returns how often it has.
#[rustgo::export]
pub fn count() -> u64 {
    static CALLS: AtomicU64 = AtomicU64::new(0);
    CALLS.fetch_add(1, Ordering::Relaxed) + 1
}

/// Needs the heap, and the OS's random numbers for the hash keys.
#[rustgo::export]
pub fn distinct(text: &str) -> usize {
    text.split(' ').map(|word| (word.to_owned(), ())).collect::<HashMap<_, _>>().len()
}

/// Grows a vector to `size` ones, which maps memory, and adds them up.
#[rustgo::export]
pub fn fill(size: usize) -> usize {
    let mut bytes = Vec::new();
    while bytes.len() < size {
        bytes.resize(size.min(bytes.len() * 2 + 1), 1u8);
    }
    black_box(bytes).into_iter().map(usize::from).sum()
}

/// Reads the wall clock.
#[rustgo::export]
pub fn now() -> SystemTime {
    SystemTime::now()
}

/// Keeps the processor busy, by the monotonic clock, and keeps it from Go.
#[rustgo::export(brief)]
pub fn spin_brief(nanoseconds: u64) {
    spin(nanoseconds);
}

/// Keeps the processor busy inside a syscall state.
#[rustgo::export(blocking)]
pub fn spin_blocking(nanoseconds: u64) {
    spin(nanoseconds);
}

fn spin(nanoseconds: u64) {
    let start = Instant::now();
    while start.elapsed() < Duration::from_nanos(nanoseconds) {
        descend(black_box(500));
    }
}

/// Sleeps while it holds a buffer that may lie on the goroutine's stack.
#[rustgo::export(brief)]
pub fn sleep_and_set(buffer: &mut [u8; 32], value: u8) {
    std::thread::sleep(Duration::from_micros(10));
    buffer.fill(value);
}

/// Returns `f(x) + x`, with `x` in a thread-local meanwhile.
#[rustgo::export]
pub fn apply(x: u64, f: impl Fn(u64) -> u64) -> u64 {
    thread_local!(static KEPT: Cell<u64> = const { Cell::new(0) });
    KEPT.set(x);
    f(x) + KEPT.get()
}

/// Adds up the numbers below `threads`, each on a thread of its own.
#[rustgo::export]
pub fn gather(threads: u64) -> u64 {
    let total = &Mutex::new(0);
    std::thread::scope(|scope| {
        for i in 0..threads {
            scope.spawn(move || *total.lock().unwrap() += i);
        }
    });
    *total.lock().unwrap()
}

#[derive(Default)]
pub struct Tally(u64);

/// An object, which has a lock.
#[rustgo::export]
impl Tally {
    /// Starts at zero.
    pub fn new() -> Self {
        Self(0)
    }

    /// Adds a decimal number, and returns the total.
    pub fn add(&mut self, number: &str) -> Result<u64, std::num::ParseIntError> {
        self.0 += number.parse::<u64>()?;
        Ok(self.0)
    }
}

/// Panics, which unwinds.
#[rustgo::export]
pub fn fail(message: &str) {
    panic!("{message}");
}

/// Reads a wild address.
#[rustgo::export]
pub fn read_wild(address: u64) -> u64 {
    let _heap = black_box(Box::new(address));
    // SAFETY: none. The fault is what is tested.
    unsafe { (address as *const u64).read_volatile() }
}

/// Sets the first of two words, and spins until the second is set. It gives up after many seconds.
#[rustgo::export]
pub fn outlast(words: u64) -> bool {
    // SAFETY: the caller passes the address of two aligned words that never move.
    let [reached, open] = unsafe { &*(words as usize as *const [AtomicU32; 2]) };
    reached.store(1, Ordering::SeqCst);
    (0..1_u64 << 34).any(|_| open.load(Ordering::SeqCst) != 0)
}

/// Is `outlast` on a Rust stack.
#[rustgo::export]
pub fn outlast_switched(words: u64) -> bool {
    black_box(outlast as fn(u64) -> bool)(words)
}
