//! Numbers, `bool` and `char`.

use super::{Flat, Leaf, Pass, Type};
use crate::record::Node;
use crate::shim::{Output, Reason, Refusal};
use crate::wire::{Decoder, Encoder};

/// Implements [`Type`] for a scalar, from its conversions and any further methods.
macro_rules! scalar {
    ($type:ident, $pass:ident, $flat:expr, $check:expr, $from:expr, $into:expr $(, $method:item)*) => {
        // SAFETY: the Go type has the same layout, and `$check` refuses its other values.
        unsafe impl Type<'_> for $type {
            const SHAPE: Node = Node::Text(stringify!($type));
            const FLAT: Option<Flat> = $flat;
            const PASS: Pass = Pass::$pass;
            const LEAF: Leaf = Leaf::Word;

            #[inline(always)]
            unsafe fn check(words: [u64; 2]) -> Result<(), Refusal> {
                $check(words[0])
            }

            #[inline(always)]
            unsafe fn from_words(words: [u64; 2]) -> Self {
                $from(words[0])
            }

            #[inline(always)]
            unsafe fn decode(decoder: &mut Decoder) -> Self {
                // SAFETY: Go wrote a value that it had checked.
                unsafe { decoder.read() }
            }

            #[inline(always)]
            fn encode(&self, encoder: &mut Encoder) {
                let mut value = *self;
                value.saturate();
                // SAFETY: a scalar has no padding.
                unsafe { encoder.write_raw(&[value]) };
            }

            #[inline(always)]
            fn put(mut self, output: &mut Output) {
                self.saturate();
                output.word($into(self));
            }

            $(#[inline(always)] $method)*
        }
    };
}

macro_rules! integers {
    ($($type:ident)*) => {
        $(scalar!($type, Count, sized::<$type>(false), any, |word| word as $type, |value| value as u64);)*
    };
}

const fn sized<T>(checked: bool) -> Option<Flat> {
    Flat::scalar([size_of::<T>(); 2], checked)
}

#[inline(always)]
fn any(_: u64) -> Result<(), Refusal> {
    Ok(())
}

#[inline(always)]
fn check_size(word: u64) -> Result<(), Refusal> {
    if (word as i64) < 0 { Err(Reason::Negative.with(word)) } else { Ok(()) }
}

#[inline(always)]
fn check_char(word: u64) -> Result<(), Refusal> {
    if char::from_u32(word as u32).is_none() { Err(Reason::Char.with(word)) } else { Ok(()) }
}

integers!(u8 u16 u32 u64 i8 i16 i32 i64);
scalar!(isize, Count, Flat::scalar([4, 8], false), any, |word| word as isize, |value| value as u64);
scalar!(f32, Bits, sized::<f32>(false), any, |word| f32::from_bits(word as u32), |value: f32| {
    value.to_bits().into()
});
scalar!(f64, Bits, sized::<f64>(false), any, f64::from_bits, f64::to_bits);
scalar!(bool, Bits, sized::<bool>(false), any, |word| word != 0, u64::from);

scalar!(
    usize,
    Count,
    Flat::scalar([4, 8], true),
    check_size,
    |word| word as usize,
    |value| value as u64,
    unsafe fn check_flat(value: *const Self) -> Result<(), Refusal> {
        // SAFETY: it points to a Go `int`.
        check_size(unsafe { *value.cast::<isize>() } as u64)
    },
    fn saturate(&mut self) {
        *self = (*self).min(isize::MAX as usize);
    }
);

scalar!(
    char,
    Bits,
    sized::<char>(true),
    check_char,
    // SAFETY: `check_char` accepted the word.
    |word| unsafe { char::from_u32_unchecked(word as u32) },
    u64::from,
    unsafe fn check_flat(value: *const Self) -> Result<(), Refusal> {
        // SAFETY: it points to a Go `rune`.
        check_char(unsafe { *value.cast::<i32>() } as u64)
    }
);
