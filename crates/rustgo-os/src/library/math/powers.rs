//! Exponentials, logarithms and powers of ordinary numbers, by table and Taylor series.
//!
//! The `libm` crate's take up to five times as long as glibc's, so they get only the rare cases:
//! zeros, negative and subnormal numbers, infinities, NaNs, and results near the ends of the range.
//! The error here is little over half a unit in the last place, so exact results are exact.

use core::f64::consts::{LN_2, LOG2_E, LOG10_E};

use super::tables::{self, LEAST, LOGARITHMS, POWERS, SHORT_LN_2, STEP_BITS, STEPS, Wide};

/// The functions, for a processor with or without fused multiply-add.
struct With<const FMA: bool>;

const STEP: f64 = LN_2 / STEPS as f64;

/// Rounds to a whole number, and also returns that in the low bits of an integer.
#[inline(always)]
fn round(x: f64) -> (f64, u64) {
    const SHIFT: f64 = 1.5 * (1u64 << 52) as f64;
    (x + SHIFT - SHIFT, (x + SHIFT).to_bits())
}

/// Returns 2^(steps / STEPS), and its relative error.
#[inline(always)]
fn power(steps: u64) -> (f64, f64) {
    let entry = &POWERS[steps as usize % STEPS];
    (f64::from_bits(entry.bits.wrapping_add(steps << (52 - STEP_BITS))), entry.tail)
}

/// Whether `x` is above zero, finite and not subnormal.
#[inline(always)]
fn ordinary(x: f64) -> bool {
    (x.to_bits() >> 52).wrapping_sub(1) < 0x7fe
}

impl<const FMA: bool> With<FMA> {
    /// `a * b + c`.
    #[inline(always)]
    fn mad(a: f64, b: f64, c: f64) -> f64 {
        if !FMA {
            return a * b + c;
        }
        // SAFETY: `FMA` is set only where the processor has the instruction.
        unsafe {
            #[cfg(target_arch = "x86_64")]
            {
                use core::arch::x86_64::{_mm_cvtsd_f64, _mm_fmadd_sd, _mm_set_sd};
                _mm_cvtsd_f64(_mm_fmadd_sd(_mm_set_sd(a), _mm_set_sd(b), _mm_set_sd(c)))
            }
            #[cfg(target_arch = "aarch64")]
            {
                use core::arch::aarch64::{vdup_n_f64, vfma_f64, vget_lane_f64};
                vget_lane_f64(vfma_f64(vdup_n_f64(c), vdup_n_f64(a), vdup_n_f64(b)), 0)
            }
        }
    }

    #[inline(always)]
    fn product_error(a: f64, b: f64) -> f64 {
        if FMA { Self::mad(a, b, -(a * b)) } else { tables::product_error(a, b) }
    }

    /// The polynomial in `r` with these coefficients, lowest first, in pairs that run side by side.
    #[inline(always)]
    fn series<const N: usize>(r: f64, terms: [f64; N]) -> f64 {
        let pair =
            |i: usize| if i + 1 < N { Self::mad(r, terms[i + 1], terms[i]) } else { terms[i] };
        let mut i = (N - 1) & !1;
        let mut sum = pair(i);
        while i > 0 {
            i -= 2;
            sum = Self::mad(r * r, sum, pair(i));
        }
        sum
    }

    /// 2^(steps / STEPS) * e^r, for `r` of at most half a step.
    #[inline(always)]
    fn exp_reduced(steps: u64, r: f64) -> f64 {
        let (scale, tail) = power(steps);
        let rest = Self::series(r, [1.0 / 2.0, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0]);
        Self::mad(scale, Self::mad(r * r, rest, tail + r), scale)
    }

    /// Splits `x` into steps and a remainder, if neither e^x nor its last term leaves the range.
    #[inline(always)]
    fn exp_split(x: f64) -> Option<(u64, f64)> {
        let (whole, steps) = round(x * (1.0 / STEP));
        let r = Self::mad(whole, -SHORT_LN_2.0 / STEPS as f64, x);
        (x.abs() < 690.0).then_some((steps, Self::mad(whole, -SHORT_LN_2.1 / STEPS as f64, r)))
    }

    #[inline(always)]
    fn exp(x: f64) -> Option<f64> {
        let (steps, r) = Self::exp_split(x)?;
        Some(Self::exp_reduced(steps, r))
    }

    #[inline(always)]
    fn exp2(x: f64) -> Option<f64> {
        let (whole, steps) = round(x * STEPS as f64);
        let y = Self::exp_reduced(steps, Self::mad(x, STEPS as f64, -whole) * STEP);
        (x.abs() < 1000.0).then_some(y)
    }

    /// Returns `w` and `r` such that ln x = w + ln(1 + r). `r` is exact, and below 2^-7 in size.
    #[inline(always)]
    fn ln_split(x: f64) -> (Wide, f64) {
        let above = x.to_bits().wrapping_sub(LEAST);
        let entry = &LOGARITHMS[(above >> (52 - STEP_BITS)) as usize % STEPS];
        let exponent = f64::from((above as i64 >> 52) as i32);
        let z = f64::from_bits(x.to_bits().wrapping_sub(above >> 52 << 52));
        let r = if FMA {
            Self::mad(z, entry.inverse, -1.0)
        } else {
            let high = tables::shorten(z, 27);
            (high * entry.inverse - 1.0) + (z - high) * entry.inverse
        };
        (
            Wide(
                Self::mad(exponent, SHORT_LN_2.0, entry.ln.0),
                Self::mad(exponent, SHORT_LN_2.1, entry.ln.1),
            ),
            r,
        )
    }

    /// ln x to 60 bits.
    #[inline(always)]
    fn ln(x: f64) -> Option<Wide> {
        let (w, r) = Self::ln_split(x);
        let Wide(high, low) = Wide::sum(w.0, r);
        let rest = Self::series(
            r,
            [-1.0 / 2.0, 1.0 / 3.0, -1.0 / 4.0, 1.0 / 5.0, -1.0 / 6.0, 1.0 / 7.0, -1.0 / 8.0],
        );
        ordinary(x).then_some(Wide(high, Self::mad(r * r, rest, low + w.1)))
    }

    #[inline(always)]
    fn log(x: f64) -> Option<f64> {
        let Wide(high, low) = Self::ln(x)?;
        Some(high + low)
    }

    #[inline(always)]
    fn scaled_ln(x: f64, by: Wide) -> Option<f64> {
        let Wide(high, low) = Self::ln(x)?;
        Some(
            high * by.0
                + Self::mad(low, by.0, Self::mad(high, by.1, Self::product_error(high, by.0))),
        )
    }

    #[inline(always)]
    fn log2(x: f64) -> Option<f64> {
        Self::scaled_ln(x, tables::LOG2_E)
    }

    #[inline(always)]
    fn log10(x: f64) -> Option<f64> {
        Self::scaled_ln(x, tables::LOG10_E)
    }

    /// The exponential magnifies the logarithm's error up to 700 times, so this one has 68 bits.
    #[inline(always)]
    fn pow(x: f64, y: f64) -> Option<f64> {
        if !ordinary(x) {
            return None;
        }
        let (w, r) = Self::ln_split(x);
        let linear = Wide::sum(w.0, r);
        let square = Wide::sum(linear.0, -0.5 * r * r);
        let rest = Self::series(
            r,
            [1.0 / 3.0, -1.0 / 4.0, 1.0 / 5.0, -1.0 / 6.0, 1.0 / 7.0, -1.0 / 8.0, 1.0 / 9.0],
        );
        let errors = w.1 + linear.1 + Self::product_error(-0.5 * r, r) + square.1;
        let Wide(high, low) = Wide::sum(square.0, Self::mad(r * r * r, rest, errors));
        let (steps, r) = Self::exp_split(y * high)?;
        Some(Self::exp_reduced(steps, r + Self::mad(y, low, Self::product_error(y, high))))
    }

    /// 2^(x / STEPS), to 38 bits, as a `f32`.
    #[inline(always)]
    fn exp_steps(x: f64) -> Option<f32> {
        let (whole, steps) = round(x);
        let terms = [1.0, STEP, STEP * STEP / 2.0, STEP * STEP * STEP / 6.0];
        let y = power(steps).0 * Self::series(x - whole, terms);
        (x.abs() < 1000.0 * STEPS as f64).then_some(y as f32)
    }

    #[inline(always)]
    fn expf(x: f32) -> Option<f32> {
        Self::exp_steps(f64::from(x) * (1.0 / STEP))
    }

    #[inline(always)]
    fn exp2f(x: f32) -> Option<f32> {
        Self::exp_steps(f64::from(x) * STEPS as f64)
    }

    /// ln x to 38 bits.
    #[inline(always)]
    fn short_ln(x: f32) -> Option<f64> {
        let (w, r) = Self::ln_split(x.into());
        let rest = Self::series(r, [-1.0 / 2.0, 1.0 / 3.0, -1.0 / 4.0, 1.0 / 5.0]);
        ordinary(x.into()).then_some(Self::mad(r * r, rest, w.0 + w.1 + r))
    }

    #[inline(always)]
    fn logf(x: f32) -> Option<f32> {
        Some(Self::short_ln(x)? as f32)
    }

    #[inline(always)]
    fn log2f(x: f32) -> Option<f32> {
        Some((Self::short_ln(x)? * LOG2_E) as f32)
    }

    #[inline(always)]
    fn log10f(x: f32) -> Option<f32> {
        Some((Self::short_ln(x)? * LOG10_E) as f32)
    }

    #[inline(always)]
    fn powf(x: f32, y: f32) -> Option<f32> {
        Self::exp_steps(Self::short_ln(x)? * (f64::from(y) * (1.0 / STEP)))
    }
}

macro_rules! export {
    ($type:ident: $($name:ident($($arg:ident),*))*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name($($arg: $type),*) -> $type {
            #[cold]
            #[inline(never)]
            extern "C" fn rare($($arg: $type),*) -> $type {
                libm::$name($($arg),*)
            }

            #[cfg(target_arch = "x86_64")]
            if crate::cpu::has(crate::cpu::FMA) {
                #[target_feature(enable = "fma")]
                extern "C" fn fused($($arg: $type),*) -> $type {
                    With::<true>::$name($($arg),*).unwrap_or_else(|| rare($($arg),*))
                }
                // SAFETY: the processor has the feature.
                return unsafe { fused($($arg),*) };
            }
            With::<{ cfg!(target_arch = "aarch64") }>::$name($($arg),*).unwrap_or_else(|| rare($($arg),*))
        }
    )*};
}

export!(f64: exp(x) exp2(x) log(x) log2(x) log10(x) pow(x, y));
export!(f32: expf(x) exp2f(x) logf(x) log2f(x) log10f(x) powf(x, y));
