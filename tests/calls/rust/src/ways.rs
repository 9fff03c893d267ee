//! The same work by each way of calling.

use std::hint::black_box;

/// Combines words so that a lost or swapped one shows.
#[inline(always)]
pub fn mix<const N: usize>(words: [u64; N]) -> u64 {
    words.into_iter().fold(0, |sum: u64, word| sum.rotate_left(7).wrapping_mul(31) ^ word)
}

/// Makes its caller direct, but not a leaf.
#[inline(never)]
fn callee(value: u64) -> u64 {
    black_box(value)
}

/// Makes its caller switched.
#[inline(always)]
pub(crate) fn through_pointer(value: u64) -> u64 {
    black_box(callee as fn(u64) -> u64)(value)
}

/// Makes its caller pause.
#[inline(always)]
fn after_pause(value: u64) -> u64 {
    std::thread::yield_now();
    value
}

macro_rules! each_way {
    ($($way:ident $(($attribute:ident))?: $pass:path => $add:ident $wide:ident $many:ident $fill:ident $copy:ident;)*) => {$(
        #[rustgo::export$(($attribute))?]
        pub fn $add(a: u64, b: u64) -> u64 {
            $pass(a.wrapping_add(b))
        }

        #[rustgo::export$(($attribute))?]
        #[allow(clippy::too_many_arguments)]
        pub fn $wide(
            a: u64, b: u64, c: u64, d: u64, e: u64, f: u64, g: u64, h: u64, i: u64, j: &[u8; 1],
            k: u64, l: u64, m: u64, n: u64, o: u64, p: u64, q: &[u8], r: f64, s: i8,
        ) -> (u64, u64) {
            let rest = mix([j[0].into(), k, l, m, n, o, p, q.len() as u64, r.to_bits(), s as u64]);
            ($pass(mix([a, b, c, d, e, f, g, h, i])), rest)
        }

        #[rustgo::export$(($attribute))?]
        pub fn $many(a: u64) -> (u64, u64, u64, u64, u64, u64, u64, u64) {
            let next = |n: u64| a.wrapping_add(n);
            ($pass(a), next(1), next(2), next(3), next(4), next(5), next(6), next(7))
        }

        #[rustgo::export$(($attribute))?]
        pub fn $fill(buffer: &mut [u8; 32], value: u8) {
            *buffer = [$pass(value.into()) as u8; 32];
        }

        #[rustgo::export$(($attribute))?]
        pub fn $copy(to: &mut [u8], from: &[u8]) {
            for (to, from) in to.iter_mut().zip(from) {
                *to = $pass((*from).into()) as u8;
            }
        }
    )*};
}

each_way! {
    leaf: std::convert::identity::<u64> => add_leaf wide_leaf many_leaf fill_leaf copy_leaf;
    direct: callee => add_direct wide_direct many_direct fill_direct copy_direct;
    switched(brief): through_pointer => add_switched wide_switched many_switched fill_switched copy_switched;
    auto: through_pointer => add_auto wide_auto many_auto fill_auto copy_auto;
    blocking(blocking): through_pointer => add_blocking wide_blocking many_blocking fill_blocking copy_blocking;
    paused(brief): after_pause => add_paused wide_paused many_paused fill_paused copy_paused;
}

/// Swaps two buffers, which must not overlap.
#[rustgo::export(blocking)]
pub fn swap_blocking(a: &mut [u8], b: &mut [u8]) {
    a.iter_mut().zip(b).for_each(|(a, b)| std::mem::swap(a, b));
}

/// Keeps many integers and floats in registers while it pauses.
#[rustgo::export(brief)]
pub fn keep_registers(seed: u64, pauses: u32) -> u64 {
    let mut integers: [u64; 10] = std::array::from_fn(|index| seed.wrapping_add(index as u64));
    let mut floats = integers.map(|integer| (integer % 1000) as f64);
    for _ in 0..pauses {
        std::thread::yield_now();
        for index in 0..10 {
            integers[index] = integers[index].wrapping_mul(3) ^ integers[(index + 1) % 10];
            floats[index] += floats[(index + 1) % 10];
        }
    }
    mix(integers) ^ mix(floats.map(f64::to_bits))
}

/// Overwrites every register that C lets it, and returns `value`.
#[rustgo::export]
pub fn clobber_direct(value: u64) -> u64 {
    crate::assembly::clobber();
    value
}

/// Is `clobber_direct` on a Rust stack.
#[rustgo::export(brief)]
pub fn clobber_switched(value: u64) -> u64 {
    crate::assembly::clobber();
    through_pointer(value)
}

/// Returns `value`, unless it is odd.
#[rustgo::export]
pub fn even_or_panic(value: u64) -> u64 {
    require_even(value)
}

#[inline(never)]
fn require_even(value: u64) -> u64 {
    assert!(value.is_multiple_of(2), "{value} is odd");
    value
}

/// Fills `buffer` with what `next` returns.
#[rustgo::export]
pub fn fill_from(buffer: &mut [u8], mut next: impl FnMut() -> u8) {
    buffer.fill_with(&mut next);
}

type Kept = Box<dyn FnMut() -> u8 + Send>;
static KEPT: std::sync::Mutex<Option<Kept>> = std::sync::Mutex::new(None);

/// Keeps `next` for `fill_from_kept`.
#[rustgo::export]
pub fn keep(next: impl FnMut() -> u8 + Send + 'static) {
    KEPT.clear_poison();
    *KEPT.lock().expect("it is not poisoned") = Some(Box::new(next));
}

/// Is `fill_from` with nothing in its signature to say that it calls Go.
#[rustgo::export(brief)]
pub fn fill_from_kept(buffer: &mut [u8]) {
    buffer.fill_with(KEPT.lock().expect("it is not poisoned").as_mut().expect("one is kept"));
}

/// Is switched only when it panics.
#[rustgo::export]
pub fn add_checked(a: u64, b: u64) -> u64 {
    a.checked_add(b).expect("overflow")
}

/// Is always switched, as it may loop and panic, and its stub holds a copy of it.
#[rustgo::export]
pub fn add_counted(a: u64, b: u64) -> u64 {
    (a..).find(|&n| black_box(n) == a).and_then(|a| a.checked_add(b)).expect("overflow")
}

/// Is `add_checked`, but always switched: a stub attempts no export with a loop so near its start.
#[rustgo::export(brief)]
pub fn add_copied(a: u64, b: u64) -> u64 {
    a.checked_add(b).unwrap_or_else(|| {
        while crate::attempts::tally() == u64::MAX {}
        panic!("overflow")
    })
}
