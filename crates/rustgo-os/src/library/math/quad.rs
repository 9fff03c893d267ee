//! The arithmetic of arm64's `long double`, which has 113 bits. Rust's own is precompiled, and uses
//! x18. Like that, this always rounds to nearest and raises no exception.

use core::arch::aarch64::uint64x2_t;
use core::mem::transmute;

const SIGN: u128 = 1 << 127;
const INFINITY: u128 = 0x7fff << FRACTION;
const QUIET: u128 = 1 << (FRACTION - 1);
const FRACTION: i32 = 112;
/// The power of two that the last bit of a subnormal number stands for.
const LOWEST: i32 = -16382 - FRACTION;

/// Splits a finite magnitude that is not 0 into 113 bits and the power of two of the last.
fn unpack(magnitude: u128) -> (u128, i32) {
    let field = ((magnitude >> FRACTION) as i32 - 1).max(0);
    let bits = magnitude - ((field as u128) << FRACTION);
    let shift = bits.leading_zeros() as i32 - (127 - FRACTION);
    (bits << shift, LOWEST + field - shift)
}

/// Rounds `bits` times two to the `power`. Unless they are exact, there are 115 to 127 of them,
/// and the last is set.
fn pack(bits: u128, power: i32) -> u128 {
    let excess = (bits.ilog2() as i32 - FRACTION).max(LOWEST - power);
    let rounded = match excess {
        ..=0 => bits << -excess,
        128.. => 0,
        _ => (bits + (1 << (excess - 1)) - 1 + (bits >> excess & 1)) >> excess,
    };
    // The leading bit, and a carry out of it, add to the exponent.
    let field = (power + excess - LOWEST).min(0x7ffe) as u128;
    ((field << FRACTION) + rounded).min(INFINITY)
}

fn add(a: u128, b: u128) -> u128 {
    let (a, b) = if a & !SIGN < b & !SIGN { (b, a) } else { (a, b) };
    match (a & !SIGN, b & !SIGN) {
        (INFINITY, _) if a ^ b == SIGN => INFINITY | QUIET,
        (0, _) => a & b,
        (INFINITY, _) | (_, 0) => a,
        _ if a ^ b == SIGN => 0,
        (large, small) => {
            let [(large, power), (small, lower)] = [unpack(large), unpack(small)];
            let (large, small, gap) = (large << 8, small << 8, (power - lower).min(127));
            let small = small >> gap | u128::from(small >> gap << gap != small);
            let bits = if (a ^ b) & SIGN == 0 { large + small } else { large - small };
            a & SIGN | pack(bits, power - 8)
        }
    }
}

fn multiply(a: u128, b: u128) -> u128 {
    let magnitude = match (a & !SIGN, b & !SIGN) {
        (0, INFINITY) | (INFINITY, 0) => return INFINITY | QUIET,
        (INFINITY, _) | (_, INFINITY) => INFINITY,
        (0, _) | (_, 0) => 0,
        (a, b) => {
            let [(a, first), (b, second)] = [unpack(a), unpack(b)];
            let (low, high) = (a << 14).carrying_mul(b << 14, 0);
            pack(high | u128::from(low != 0), first + second + 128 - 28)
        }
    };
    (a ^ b) & SIGN | magnitude
}

fn divide(a: u128, b: u128) -> u128 {
    let magnitude = match (a & !SIGN, b & !SIGN) {
        (0, 0) | (INFINITY, INFINITY) => return INFINITY | QUIET,
        (INFINITY, _) | (_, 0) => INFINITY,
        (0, _) | (_, INFINITY) => 0,
        (a, b) => {
            let [(mut rest, first), (b, second)] = [unpack(a), unpack(b)];
            let mut quotient = 0;
            for _ in 0..=116 {
                quotient = quotient << 1 | u128::from(rest >= b);
                rest = if rest >= b { rest - b } else { rest } << 1;
            }
            pack(quotient | u128::from(rest != 0), first - second - 116)
        }
    };
    (a ^ b) & SIGN | magnitude
}

/// A vector travels in the register that a `long double` does.
macro_rules! operations {
    ($($name:ident = $operation:expr;)*) => {$(
        #[unsafe(no_mangle)]
        #[allow(improper_ctypes_definitions)]
        extern "C" fn $name(a: uint64x2_t, b: uint64x2_t) -> uint64x2_t {
            // SAFETY: every pattern of 128 bits is a value of both types.
            unsafe {
                let [a, b] = transmute::<[uint64x2_t; 2], [u128; 2]>([a, b]);
                let nan = [a, b].into_iter().find(|operand| operand & !SIGN > INFINITY);
                transmute::<u128, uint64x2_t>(nan.map_or_else(|| $operation(a, b), |nan| nan | QUIET))
            }
        }
    )*};
}

operations! {
    __addtf3 = add;
    __subtf3 = |a, b: u128| add(a, b ^ SIGN);
    __multf3 = multiply;
    __divtf3 = divide;
}
