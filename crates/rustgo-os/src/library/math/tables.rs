//! The tables behind [`super::powers`], which the compiler works out with 106-bit arithmetic.

/// A number that is the sum of a `f64` and a much smaller one.
#[derive(Clone, Copy)]
pub struct Wide(pub f64, pub f64);

/// Clears the low `bits` of `x`, so that short multiples of it are exact.
pub const fn shorten(x: f64, bits: u32) -> f64 {
    f64::from_bits(x.to_bits() >> bits << bits)
}

/// What rounding `a * b` loses (Dekker's product).
#[inline(always)]
pub const fn product_error(a: f64, b: f64) -> f64 {
    let (a_high, b_high) = (shorten(a, 27), shorten(b, 27));
    let (a_low, b_low) = (a - a_high, b - b_high);
    a_high * b_high - a * b + a_high * b_low + a_low * b_high + a_low * b_low
}

impl Wide {
    const ONE: Self = Self(1.0, 0.0);

    /// Adds `small` to `large` without error.
    #[inline(always)]
    pub const fn sum(large: f64, small: f64) -> Self {
        let sum = large + small;
        Self(sum, large - sum + small)
    }

    /// `other` must be the smaller, or nearly cancel.
    const fn plus(self, other: Self) -> Self {
        let Self(sum, error) = Self::sum(self.0, other.0);
        Self::sum(sum, error + self.1 + other.1)
    }

    const fn times(self, other: Self) -> Self {
        let error = product_error(self.0, other.0) + self.0 * other.1 + self.1 * other.0;
        Self::sum(self.0 * other.0, error)
    }

    const fn over(self, other: Self) -> Self {
        let guess = self.0 / other.0;
        Self::sum(guess, self.plus(other.times(Self(-guess, 0.0))).0 / other.0)
    }

    /// For a size below 1.
    const fn exp(self) -> Self {
        let (mut sum, mut n) = (Self::ONE, 30.0);
        while n > 0.0 {
            sum = Self::ONE.plus(sum.times(self).over(Self(n, 0.0)));
            n -= 1.0;
        }
        sum
    }

    /// For `x` from 1/2 to 2 with few bits, as twice the atanh of `(x - 1) / (x + 1)`.
    const fn ln(x: f64) -> Self {
        let ratio = Self(x - 1.0, 0.0).over(Self(x + 1.0, 0.0));
        let (mut sum, mut n) = (Self(0.0, 0.0), 71.0);
        while n > 0.0 {
            sum = Self(2.0, 0.0).over(Self(n, 0.0)).plus(sum.times(ratio).times(ratio));
            n -= 2.0;
        }
        sum.times(ratio)
    }

    /// Moves all that lies below 2^-`bits` to the second part.
    const fn cut(self, bits: u32) -> Self {
        let shift = 1.5 * (1u64 << (52 - bits)) as f64;
        let high = self.0 + shift - shift;
        Self(high, self.0 - high + self.1)
    }
}

/// Both tables divide a factor of two into this many steps.
pub const STEPS: usize = 1 << STEP_BITS;
pub const STEP_BITS: u32 = 7;

const LN_2: Wide = Wide::ln(2.0);
/// Its first part times any exponent, or any number of steps, is exact.
pub const SHORT_LN_2: Wide = LN_2.cut(35);
pub const LOG2_E: Wide = Wide::ONE.over(LN_2);
pub const LOG10_E: Wide = Wide::ONE.over(LN_2.times(Wide(3.0, 0.0)).plus(Wide::ln(1.25)));

/// 2^(i / STEPS).
pub struct Power {
    /// Its bits, less `i` in the place where adding a number of steps sets the exponent.
    pub bits: u64,
    /// The relative error of that rounded value.
    pub tail: f64,
}

pub static POWERS: [Power; STEPS] = {
    let mut table = [const { Power { bits: 0, tail: 0.0 } }; STEPS];
    let mut i = 0;
    while i < STEPS {
        let Wide(high, low) = LN_2.times(Wide(i as f64 / STEPS as f64, 0.0)).exp();
        table[i] =
            Power { bits: high.to_bits() - ((i as u64) << (52 - STEP_BITS)), tail: low / high };
        i += 1;
    }
    table
};

/// The bits of the least significand, about 0.705, chosen so that 1 is in the middle of a step.
pub const LEAST: u64 = 0x3fe6_9000_0000_0000;

/// One step's worth of significands.
#[repr(align(32))]
pub struct Logarithm {
    /// Near their reciprocal, and so short that their product with it, less 1, is a `f64`. That
    /// is below 2^-7 in size.
    pub inverse: f64,
    /// Minus the logarithm of `inverse`. Its first part adds to that of [`SHORT_LN_2`] exactly.
    pub ln: Wide,
}

pub static LOGARITHMS: [Logarithm; STEPS] = {
    let mut table = [const { Logarithm { inverse: 0.0, ln: Wide::ONE } }; STEPS];
    let mut i = 0;
    while i < STEPS {
        let middle = f64::from_bits(LEAST + ((2 * i as u64 + 1) << (51 - STEP_BITS)));
        let inverse = Wide(1.0 / middle, 0.0).cut(if middle < 1.0 { 7 } else { 8 }).0;
        let Wide(high, low) = Wide::ln(inverse).cut(42);
        table[i] = Logarithm { inverse, ln: Wide(0.0 - high, 0.0 - low) };
        i += 1;
    }
    table
};
