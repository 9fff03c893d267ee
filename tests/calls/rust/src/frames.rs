//! Frames of many shapes, to compare proved stack bounds with the truth.

use std::hint::black_box;

#[repr(align(64))]
struct Aligned([u8; 200]);

#[inline(never)]
fn buffer<const N: usize>(seed: u64) -> u64 {
    let mut bytes = [seed as u8 | 1; N];
    u64::from(black_box(&mut bytes)[N - 1])
}

#[inline(never)]
fn aligned(seed: u64) -> u64 {
    let mut value = Aligned([seed as u8 | 1; 200]);
    u64::from(black_box(&mut value).0[0]) + buffer::<100>(seed)
}

#[inline(never)]
fn nested<const N: usize>(seed: u64, inner: impl Fn(u64) -> u64) -> u64 {
    let mut bytes = [seed as u8 | 1; N];
    black_box(&mut bytes);
    inner(seed).wrapping_add(black_box(&bytes)[0].into())
}

#[inline(never)]
#[allow(clippy::too_many_arguments)]
fn twelve(
    a: u64,
    b: u64,
    c: u64,
    d: u64,
    e: u64,
    f: u64,
    g: u64,
    h: u64,
    i: u64,
    j: u64,
    k: u64,
    l: u64,
) -> u64 {
    buffer::<64>(crate::ways::mix([a, b, c, d, e, f, g, h, i, j, k, l])) + 1
}

#[inline(never)]
fn recursive(depth: u64) -> u64 {
    if depth == 0 { 0 } else { black_box(recursive(depth - 1)) + 1 }
}

/// What the hand-written functions that mislead the analysis seem to call.
pub extern "C" fn shallow(seed: u64) -> u64 {
    buffer::<200>(seed)
}

/// What they can also call.
pub extern "C" fn deep(seed: u64) -> u64 {
    buffer::<3000>(seed)
}

// Each architecture's assembly defines these.
unsafe extern "C" {
    safe fn calls_outlined(seed: u64) -> u64;
    safe fn calls_table_cut_by_code(seed: u64) -> u64;
    safe fn calls_table_cut_by_data(seed: u64) -> u64;
    safe fn calls_table_with_cold_case(seed: u64) -> u64;
    safe fn calls_table_from_middle(seed: u64) -> u64;
}

macro_rules! frames {
    ($($name:ident($seed:ident) $body:block)*) => {$(
        #[rustgo::export(brief)]
        pub fn $name($seed: u64) -> u64 $body
    )*};
}

frames! {
    frame_red_zone(seed) { buffer::<96>(seed) + 1 }
    frame_small(seed) { buffer::<300>(seed) + 1 }
    frame_page(seed) { buffer::<4096>(seed) + 1 }
    frame_probed(seed) { buffer::<12000>(seed) + 1 }
    frame_tail_call(seed) { buffer::<700>(seed) }
    frame_aligned(seed) { aligned(seed) + 1 }
    frame_nested(seed) { nested::<500>(seed, |seed| nested::<900>(seed, |seed| nested::<33>(seed, aligned))) }
    frame_siblings(seed) { buffer::<2000>(seed) + buffer::<100>(seed) + buffer::<1000>(seed) }
    frame_stack_arguments(seed) {
        let n = |n: u64| black_box(seed ^ n);
        twelve(n(0), n(1), n(2), n(3), n(4), n(5), n(6), n(7), n(8), n(9), n(10), n(11)) + 1
    }
    frame_jump_table(seed) {
        1 + match seed % 8 {
            0 => buffer::<200>(seed),
            1 => buffer::<400>(seed),
            2 => buffer::<600>(seed),
            3 => aligned(seed),
            4 => buffer::<800>(seed),
            5 => buffer::<1000>(seed),
            6 => buffer::<1200>(seed),
            _ => buffer::<3000>(seed),
        }
    }
    frame_loop(seed) { (0..seed % 8).map(buffer::<1500>).sum() }
    frame_maths(seed) { (seed as f64).exp().ln().sin().to_bits() ^ buffer::<2500>(seed) }
    frame_division(seed) { (u128::MAX / (u128::from(seed) << 40 | 3)) as u64 ^ buffer::<500>(seed) }
    frame_huge(seed) { buffer::<100_000>(seed) + 1 }
    frame_recursive(seed) { recursive(seed % 8 + 100) }
    frame_indirect(seed) { black_box(buffer::<300> as fn(u64) -> u64)(seed) }
    frame_heap(seed) { *black_box(Box::new(seed)) }
    frame_attempted(seed) { black_box([1, 2, 3, 4, 5, 6, 7, 8].as_slice())[seed as usize % 8] }
    frame_panicking(seed) { black_box([1, 2, 3, 4, 5, 6, 7, 8].as_slice())[buffer::<8>(seed) as usize % 8] }
    frame_outlined(seed) { calls_outlined(seed) + 1 }
    frame_table_cut_by_code(seed) { calls_table_cut_by_code(seed) + 1 }
    frame_table_cut_by_data(seed) { calls_table_cut_by_data(seed) + 1 }
    frame_table_with_cold_case(seed) { calls_table_with_cold_case(seed) + 1 }
    frame_table_from_middle(seed) { calls_table_from_middle(seed) + 1 }
    frame_two_tables(seed) {
        let first = match seed % 5 {
            0 => buffer::<200>(seed),
            1 => buffer::<400>(seed),
            2 => buffer::<600>(seed),
            3 => buffer::<800>(seed),
            _ => buffer::<1000>(seed),
        };
        1 + match black_box(seed) % 6 {
            0 => buffer::<300>(first),
            1 => buffer::<700>(first),
            2 => buffer::<1200>(first),
            3 => buffer::<1500>(first),
            4 => buffer::<2000>(first),
            _ => buffer::<3000>(first),
        }
    }
    frame_variable(seed) { crate::assembly::allocate_on_stack(seed % 8 * 1024) }
}
