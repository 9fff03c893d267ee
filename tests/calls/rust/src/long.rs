//! Calls that last until Go opens a gate, in each shape that a stub can have.
//!
//! tests/stored builds this file with earlier generators too, so it stands alone.

use std::hint::black_box;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::Instant;

/// Many seconds' worth of rounds, so that only a call that holds up its opener gets to the end.
const PATIENCE: u64 = 1 << 34;

#[repr(C)]
struct Gate {
    reached: AtomicU32,
    open: AtomicU32,
}

#[inline(always)]
fn gate_at(address: u64) -> &'static Gate {
    // SAFETY: the tests pass the address of two words that are never freed or moved.
    unsafe { &*(address as *const Gate) }
}

#[inline(always)]
fn reach(gate: u64) -> &'static AtomicU32 {
    gate_at(gate).reached.store(1, SeqCst);
    &gate_at(gate).open
}

/// Spins, without calling anything, until the gate opens. Returns whether it did.
#[inline(always)]
pub(crate) fn pass(gate: u64) -> bool {
    let open = reach(gate);
    (0..PATIENCE).any(|_| open.load(SeqCst) != 0)
}

#[inline(always)]
fn pass_in_callee(gate: u64) -> bool {
    black_box(pass as fn(u64) -> bool)(gate)
}

/// Needs no stack. Returns the last byte.
#[rustgo::export]
pub fn long_inline(gate: u64, bytes: &[u8]) -> u8 {
    if pass(gate) { bytes.last().copied().unwrap_or(0) } else { 0 }
}

/// Needs no stack, and its shim loops before it can refuse.
#[rustgo::export]
pub fn long_check(chars: &[char]) -> usize {
    chars.len()
}

/// Is short enough to copy, but can panic.
#[rustgo::export]
pub fn long_copied(gate: u64, bytes: &[u8], index: u32) -> u8 {
    if pass(gate) { bytes[index as usize] } else { 0 }
}

/// Has a bounded stack, and no panic.
#[rustgo::export]
pub fn long_bounded(gate: u64, bytes: &[u8]) -> (u8, u8) {
    let opened = pass(gate);
    (black_box([bytes.last().copied().unwrap_or(0); 64])[7], opened.into())
}

/// Has arguments on Go's stack, and many results.
#[rustgo::export]
#[allow(clippy::too_many_arguments)]
#[rustfmt::skip]
pub fn long_wide(
    first: &[u8], gate: u64, c: u64, d: u64, e: u64, f: u64, g: u64, h: u64, i: u64, j: u64,
    k: u64, l: u64, m: u64, n: u64, o: u64, last: &mut [u8],
) -> (bool, u64, u64, u64, u64, u64, u64, u64) {
    let opened = pass_in_callee(gate);
    last.copy_from_slice(first);
    (opened, c + d, e + f, g + h, i + j, k + l, m + n, o)
}

/// Is long before and after it calls out.
#[rustgo::export]
pub fn long_around_pause(before: u64, after: u64, bytes: &mut [u8]) -> bool {
    let opened = pass(before);
    std::thread::yield_now();
    let both = opened && pass(after);
    bytes.fill(1);
    both
}

/// Is long after a callback.
#[rustgo::export]
pub fn long_after_callback(gate: u64, mut callback: impl FnMut()) -> bool {
    callback();
    pass(gate)
}

/// Spends its time in the host's clock.
#[rustgo::export]
pub fn long_on_the_clock(gate: u64) -> bool {
    let (open, began) = (reach(gate), Instant::now());
    while open.load(SeqCst) == 0 && began.elapsed().as_secs() < 60 {}
    open.load(SeqCst) != 0
}

/// Is long on a thread of Rust's own.
#[rustgo::export]
pub fn long_on_a_thread(gate: u64) -> bool {
    std::thread::spawn(move || pass(gate)).join().unwrap_or(false)
}

/// Says how long a call is.
#[rustgo::export]
pub struct LongParams {
    /// Not used.
    pub name: String,
    /// The gate, if any.
    pub gate: Option<u64>,
}

/// Has its cost in a message, and a result that overwrites its arguments.
#[rustgo::export]
pub fn long_by_params(params: &LongParams) -> Result<Vec<u64>, String> {
    if params.gate.is_none_or(pass) { Ok(vec![7]) } else { Err("held up".into()) }
}

/// Is long in its method, and again when it is dropped.
pub struct LongLived {
    solving: u64,
    dropping: u64,
}

#[rustgo::export]
impl LongLived {
    /// Takes the two gates.
    pub fn new(solving: u64, dropping: u64) -> Self {
        Self { solving, dropping }
    }

    /// Lasts until `interrupt`.
    pub fn solve(&self) -> bool {
        pass(self.solving)
    }

    /// Opens the gate from Rust.
    pub fn interrupt(&self) {
        reach(self.solving).store(1, SeqCst);
    }
}

impl Drop for LongLived {
    fn drop(&mut self) {
        if !pass(self.dropping) {
            gate_at(self.dropping).reached.store(2, SeqCst);
        }
    }
}

/// Keeps a value in each of many vector registers while it waits, and reports whether all are whole.
#[rustgo::export]
pub fn long_with_vectors(gate: u64) -> bool {
    let given: [[u64; 4]; 14] =
        black_box(std::array::from_fn(|i| std::array::from_fn(|j| !(4 * i + j) as u64)));
    keep_vectors(reach(gate), given) == Some(given)
}

/// Runs `$spin` with each of `$values` in a register of `$class`, and returns them unless it gave up.
macro_rules! spin_with {
    ($spin:literal, $open:ident, $values:ident, $class:ident $size:literal, $vector:ty, $($index:literal)*) => {{
        let mut vectors: [$vector; 14] = std::mem::transmute($values);
        let mut rounds = PATIENCE;
        std::arch::asm!(
            $spin, $(concat!("/* {", $index, ":", $size, "} */"),)*
            $(inout($class) vectors[$index],)*
            open = in(reg) $open, rounds = inout(reg) rounds, scratch = out(reg) _, options(nostack),
        );
        (rounds != 0).then(|| std::mem::transmute::<[$vector; 14], _>(vectors))
    }};
}

#[cfg(target_arch = "x86_64")]
fn keep_vectors(open: &AtomicU32, values: [[u64; 4]; 14]) -> Option<[[u64; 4]; 14]> {
    #[target_feature(enable = "avx")]
    fn with_avx(open: &AtomicU32, values: [[u64; 4]; 14]) -> Option<[[u64; 4]; 14]> {
        // SAFETY: the vectors are plain bits, and the loop only reads `open`.
        unsafe {
            spin_with!(
                "2: mov {scratch:e}, [{open}]; test {scratch:e}, {scratch:e}; jnz 3f; dec {rounds}; jnz 2b; 3:",
                open, values, ymm_reg "y", std::arch::x86_64::__m256i, 0 1 2 3 4 5 6 7 8 9 10 11 12 13
            )
        }
    }
    if is_x86_feature_detected!("avx") {
        // SAFETY: the processor has AVX.
        return unsafe { with_avx(open, values) };
    }
    (0..PATIENCE).any(|_| open.load(SeqCst) != 0).then_some(values)
}

#[cfg(target_arch = "aarch64")]
fn keep_vectors(open: &AtomicU32, values: [[u64; 4]; 14]) -> Option<[[u64; 4]; 14]> {
    let halves = values.map(|[a, b, _, _]| [a, b]);
    // SAFETY: the vectors are plain bits, and the loop only reads `open`.
    let kept: [[u64; 2]; 14] = unsafe {
        spin_with!(
            "2: ldar {scratch:w}, [{open}]; cbnz {scratch:w}, 3f; subs {rounds}, {rounds}, 1; b.ne 2b; 3:",
            open, halves, vreg "q", std::arch::aarch64::uint64x2_t, 0 1 2 3 4 5 6 7 8 9 10 11 12 13
        )
    }?;
    Some(std::array::from_fn(|i| [kept[i][0], kept[i][1], values[i][2], values[i][3]]))
}
