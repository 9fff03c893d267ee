//! The maths library, and the compiler's helpers that the OS layer replaces.

macro_rules! by_name {
    ($name:ident, $x:ident, $y:ident, $z:ident) => {
        by_name!($name, $x, $y, $z: sin cos tan asin acos atan sinh cosh tanh exp exp2 exp_m1 ln log2
            log10 ln_1p cbrt floor ceil trunc round round_ties_even)
    };
    ($name:ident, $x:ident, $y:ident, $z:ident: $($unary:ident)*) => {
        match $name {
            $(stringify!($unary) => $x.$unary(),)*
            "sin_cos.0" => std::hint::black_box($x.sin_cos()).0,
            "sin_cos.1" => std::hint::black_box($x.sin_cos()).1,
            "powf" => $x.powf($y),
            "atan2" => $x.atan2($y),
            "hypot" => $x.hypot($y),
            "rem" => $x % $y,
            "mul_add" => $x.mul_add($y, $z),
            other => panic!("no function {other}"),
        }
    };
}

/// Calls the method of `f64` with that name.
#[rustgo::export]
pub fn maths(name: &str, x: f64, y: f64, z: f64) -> f64 {
    by_name!(name, x, y, z)
}

/// Calls the method of `f32` with that name.
#[rustgo::export]
pub fn maths32(name: &str, x: f32, y: f32, z: f32) -> f32 {
    by_name!(name, x, y, z)
}

/// Divides 128-bit numbers, low word first: unsigned quotient and remainder, then signed ones.
#[rustgo::export]
pub fn divide(a: [u64; 2], b: [u64; 2]) -> [[u64; 2]; 4] {
    let [a, b] = [a, b].map(|[low, high]| u128::from(high) << 64 | u128::from(low));
    let hidden = || std::hint::black_box(b);
    let signed =
        [(a as i128).wrapping_div(hidden() as i128), (a as i128).wrapping_rem(hidden() as i128)];
    [a / hidden(), a % hidden(), signed[0] as u128, signed[1] as u128]
        .map(|n| [n as u64, (n >> 64) as u64])
}

/// Uses the maths library and `memmove`, neither of which keeps a call off the goroutine's stack.
#[rustgo::export]
pub fn direct_maths(x: f64, bytes: &mut [u8]) -> f64 {
    if !bytes.is_empty() {
        bytes.copy_within(1.., 0);
    }
    x.sin().mul_add(x.exp(), x.ln().floor()) + x.powf(x)
}
