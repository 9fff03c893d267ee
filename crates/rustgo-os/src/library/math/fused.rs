//! Fused multiply-add for amd64. Rust's own picks its routine through a function pointer.

use core::arch::asm;

use crate::cpu;

#[unsafe(no_mangle)]
extern "C" fn fma(mut x: f64, y: f64, z: f64) -> f64 {
    if !cpu::has(cpu::FMA) {
        return in_integers(x, y, z);
    }
    // SAFETY: the processor has the instruction.
    unsafe {
        asm!("vfmadd213sd {}, {}, {}", inout(xmm_reg) x, in(xmm_reg) y, in(xmm_reg) z, options(pure, nomem, nostack))
    };
    x
}

#[unsafe(no_mangle)]
extern "C" fn fmaf(mut x: f32, y: f32, z: f32) -> f32 {
    if !cpu::has(cpu::FMA) {
        return in_doubles(x.into(), y.into(), z.into());
    }
    // SAFETY: the processor has the instruction.
    unsafe {
        asm!("vfmadd213ss {}, {}, {}", inout(xmm_reg) x, in(xmm_reg) y, in(xmm_reg) z, options(pure, nomem, nostack))
    };
    x
}

/// The product is exact. An inexact sum is made odd, so that rounding it again does no harm.
fn in_doubles(x: f64, y: f64, z: f64) -> f32 {
    let product = x * y;
    let sum = product + z;
    let from_z = sum - product;
    let error = (product - (sum - from_z)) + (z - from_z);
    if !sum.is_finite() || error == 0.0 || sum.to_bits() & 1 == 1 {
        return sum as f32;
    }
    (if error > 0.0 { sum.next_up() } else { sum.next_down() }) as f32
}

/// Splits a finite number other than zero into an integer and a power of two.
fn split(x: f64) -> (u128, i32) {
    let (fraction, exponent) = (x.to_bits() & ((1 << 52) - 1), (x.to_bits() >> 52 & 0x7ff) as i32);
    if exponent == 0 {
        (fraction.into(), -1074)
    } else {
        ((fraction | 1 << 52).into(), exponent - 1075)
    }
}

/// Shifts right, leaving the lowest bit set if any that was lost was.
fn shift_sticky(value: u128, by: i32) -> u128 {
    let kept = value.unbounded_shr(by as u32);
    kept | u128::from(kept.unbounded_shl(by as u32) != value)
}

#[cold]
fn in_integers(x: f64, y: f64, z: f64) -> f64 {
    if x == 0.0 || y == 0.0 || !x.is_finite() || !y.is_finite() {
        return x * y + z;
    } else if z == 0.0 {
        return x * y;
    } else if !z.is_finite() {
        return z;
    }

    // Both terms get their top bit at 125, which leaves room for a carry and 20 zeros below.
    let term = |(size, exponent): (u128, i32), negative: bool| {
        let shift = size.leading_zeros() - 2;
        (exponent - shift as i32, size << shift, negative)
    };
    let ((a, p), (b, q)) = (split(x), split(y));
    let (product, addend) = (term((a * b, p + q), (x < 0.0) != (y < 0.0)), term(split(z), z < 0.0));
    let (exponent, large, negative) = product.max(addend);
    let (lower, small, other) = product.min(addend);
    let small = shift_sticky(small, exponent - lower);
    let sum = if negative == other { large + small } else { large - small };
    if sum == 0 {
        return 0.0;
    }

    // Keep the result's bits and two more, then round to even.
    let last = (exponent + (128 - sum.leading_zeros() as i32) - 53).max(-1074);
    let bits = match last - 2 - exponent {
        by @ 0.. => shift_sticky(sum, by),
        by => sum << -by,
    } as u64;
    let rounded = (bits + 1 + (bits >> 2 & 1)) >> 2;
    let size = libm::scalbn(rounded as f64, last);
    if negative { -size } else { size }
}
