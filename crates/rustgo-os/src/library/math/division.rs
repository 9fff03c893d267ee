//! 128-bit division for arm64. Rust's own is precompiled, and uses x18 and x28.

const HALF: u32 = 32;

/// Divides `high:low` by `divisor`, which exceeds `high`. It is long division with 32-bit digits
/// (Knuth's algorithm D).
#[inline(always)]
fn divide_wide(high: u64, low: u64, divisor: u64) -> u64 {
    let shift = divisor.leading_zeros();
    let divisor = divisor << shift;
    let dividend = (u128::from(high) << 64 | u128::from(low)) << shift;
    let mut remainder = (dividend >> 64) as u64;
    let mut quotient = 0;
    for digit in [(dividend >> HALF) as u32, dividend as u32] {
        let part = u128::from(remainder) << HALF | u128::from(digit);
        // With the divisor's top bit set, the guess is at most a few too large.
        let mut guess = remainder / (divisor >> HALF | 1 << (HALF - 1));
        let mut product = u128::from(guess) * u128::from(divisor);
        while product > part {
            guess -= 1;
            product -= u128::from(divisor);
        }
        remainder = (part - product) as u64;
        quotient = quotient << HALF | guess;
    }
    quotient
}

/// Callers have ruled out a divisor of zero.
#[inline(never)]
fn divide(dividend: u128, divisor: u128) -> u128 {
    let (high, low) = ((dividend >> 64) as u64, dividend as u64);
    if let Ok(divisor) = u64::try_from(divisor) {
        let divisor = divisor.max(1);
        if high == 0 {
            return (low / divisor).into();
        }
        return u128::from(high / divisor) << 64
            | u128::from(divide_wide(high % divisor, low, divisor));
    }
    // The divisor's top 64 bits give the quotient, or one more.
    let shift = divisor.leading_zeros();
    let halved = dividend >> 1;
    let guess = divide_wide((halved >> 64) as u64, halved as u64, (divisor << shift >> 64) as u64);
    let quotient = u128::from((guess >> (63 - shift)).saturating_sub(1));
    quotient + u128::from(dividend - quotient * divisor >= divisor)
}

#[unsafe(no_mangle)]
extern "C" fn __udivti3(dividend: u128, divisor: u128) -> u128 {
    divide(dividend, divisor)
}

#[unsafe(no_mangle)]
extern "C" fn __umodti3(dividend: u128, divisor: u128) -> u128 {
    dividend - divide(dividend, divisor) * divisor
}

#[unsafe(no_mangle)]
extern "C" fn __divti3(dividend: i128, divisor: i128) -> i128 {
    let size = divide(dividend.unsigned_abs(), divisor.unsigned_abs()) as i128;
    if (dividend < 0) == (divisor < 0) { size } else { size.wrapping_neg() }
}

#[unsafe(no_mangle)]
extern "C" fn __modti3(dividend: i128, divisor: i128) -> i128 {
    dividend.wrapping_sub(__divti3(dividend, divisor).wrapping_mul(divisor))
}
