//! The maths library. It never sets `errno`, and so runs on any stack.

#[cfg(target_arch = "aarch64")]
mod division;
#[cfg(target_arch = "x86_64")]
mod fused;
mod powers;
#[cfg(target_arch = "aarch64")]
mod quad;
#[cfg_attr(target_arch = "aarch64", path = "rounding_arm64.rs")]
mod rounding;
mod tables;

use core::ffi::c_int;

/// Exports functions of the `libm` crate, for `f64` and for `f32`.
macro_rules! from_libm {
    ($args:tt: $($double:ident $single:ident),*) => {$(
        from_libm!(@one $double f64 $args);
        from_libm!(@one $single f32 $args);
    )*};
    (@one $name:ident $type:ident ($($arg:ident),*)) => {
        #[unsafe(no_mangle)]
        extern "C" fn $name($($arg: $type),*) -> $type {
            libm::$name($($arg),*)
        }
    };
}

from_libm! { (x):
    sin sinf, cos cosf, tan tanf, asin asinf, acos acosf, atan atanf,
    sinh sinhf, cosh coshf, tanh tanhf, asinh asinhf, acosh acoshf, atanh atanhf,
    exp10 exp10f, expm1 expm1f, log1p log1pf,
    erf erff, erfc erfcf, tgamma tgammaf, lgamma lgammaf, j0 j0f, j1 j1f, y0 y0f, y1 y1f
}

from_libm! { (x, y):
    atan2 atan2f, hypot hypotf, remainder remainderf, nextafter nextafterf
}

// Rust's own is precompiled, and uses x18 and x28.
#[cfg(target_arch = "aarch64")]
from_libm! { (x, y): fmod fmodf }

/// Exports the functions that have an integer argument or a second result.
macro_rules! mixed {
    ($type:ident: $ldexp:ident $scalbn:ident $frexp:ident $modf:ident $sincos:ident $lgamma:ident $ilogb:ident) => {
        #[unsafe(no_mangle)]
        extern "C" fn $ldexp(x: $type, exponent: c_int) -> $type {
            libm::$scalbn(x, exponent)
        }

        #[unsafe(no_mangle)]
        extern "C" fn $scalbn(x: $type, exponent: c_int) -> $type {
            libm::$scalbn(x, exponent)
        }

        #[unsafe(no_mangle)]
        extern "C" fn $ilogb(x: $type) -> c_int {
            libm::$ilogb(x)
        }

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $sincos(x: $type, sine: *mut $type, cosine: *mut $type) {
            (*sine, *cosine) = libm::$sincos(x);
        }

        mixed!(@second $frexp $type c_int);
        mixed!(@second $lgamma $type c_int);
        mixed!(@second $modf $type $type);
    };
    (@second $name:ident $type:ident $second:ident) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name(x: $type, out: *mut $second) -> $type {
            let (first, second) = libm::$name(x);
            *out = second;
            first
        }
    };
}

mixed!(f64: ldexp scalbn frexp modf sincos lgamma_r ilogb);
mixed!(f32: ldexpf scalbnf frexpf modff sincosf lgammaf_r ilogbf);
