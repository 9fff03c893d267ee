//! Numbers, `bool` and `char`.

use super::{Flat, Leaf, Literal, Pass, Type};
use crate::record::Node;
use crate::shim::{Output, Reason, Refusal};
use crate::wire::{Decoder, Encoder};
use std::num::NonZero;

/// Values of a Go number that its Rust type forbids.
///
/// A scalar lists its checks once. The shim makes them of words and of Go's memory, and the record
/// names them so that Go makes them of messages.
#[derive(Clone, Copy)]
enum Check {
    Negative,
    Char,
    Zero,
}

impl Check {
    const fn name(self) -> Node {
        Node::Text(match self {
            Check::Negative => "negative",
            Check::Char => "char",
            Check::Zero => "zero",
        })
    }

    /// `word` is the Go value, with its sign extended.
    #[inline(always)]
    fn apply(self, word: u64) -> Result<(), Refusal> {
        let (is_forbidden, reason) = match self {
            Check::Negative => ((word as i64) < 0, Reason::Negative),
            Check::Char => (char::from_u32(word as u32).is_none(), Reason::Char),
            Check::Zero => (word == 0, Reason::Zero),
        };
        if is_forbidden { Err(reason.with(word)) } else { Ok(()) }
    }
}

/// Implements [`Type`] for a scalar that the generator knows as `$name`. Its Go type has the layout
/// of `$go`, which takes `$size` bytes with 32-bit and with 64-bit words.
macro_rules! scalar {
    (
        $type:ty, $name:ident as $go:ty, $size:expr, $literal:ident, [$($check:ident),*],
        $from:expr, $into:expr $(, $saturate:expr)?
    ) => {
        // SAFETY: the Go type has the same layout, and the checks refuse its other values.
        unsafe impl Type<'_> for $type {
            const SHAPE: Node =
                Node::List(&[Node::Text(stringify!($name)), $(Check::$check.name()),*]);
            const FLAT: Option<Flat> = Flat::scalar($size, any(&[$(Check::$check),*]));
            const PASS: Pass = Pass::Word {
                checked: any(&[$(Check::$check),*]),
            };
            const LEAF: Leaf = Leaf::Word;
            const LITERAL: Literal = Literal::$literal;

            #[inline(always)]
            unsafe fn check_flat(value: *const Self) -> Result<(), Refusal> {
                // SAFETY: it points to the Go value.
                unsafe { Self::check([value.cast::<$go>().read_unaligned() as u64, 0]) }
            }

            #[inline(always)]
            fn saturate(&mut self) {
                $(*self = (*self).min($saturate);)?
            }

            #[inline(always)]
            unsafe fn check(_words: [u64; 2]) -> Result<(), Refusal> {
                $(Check::$check.apply(_words[0])?;)*
                Ok(())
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
        }
    };
}

const fn any(checks: &[Check]) -> bool {
    !checks.is_empty()
}

/// Implements [`Type`] for an integer, and for `NonZero` of it.
macro_rules! integer {
    ($type:ident as $go:ty, $size:expr, $literal:ident, [$($check:ident)?] $(, $most:expr)?) => {
        scalar!(
            $type, $type as $go, $size, $literal, [$($check)?],
            |word| word as $type, |value| value as u64 $(, $most)?
        );
        scalar!(
            NonZero<$type>, $type as $go, $size, $literal, [$($check,)? Zero],
            // SAFETY: Go extends the value to a word, and the check refuses zero.
            |word| unsafe { NonZero::new_unchecked(word as $type) },
            |value: Self| value.get() as u64 $(, const { NonZero::new($most).unwrap() })?
        );
    };
}

integer!(u8 as u8, [1; 2], Unsigned, []);
integer!(u16 as u16, [2; 2], Unsigned, []);
integer!(u32 as u32, [4; 2], Unsigned, []);
integer!(u64 as u64, [8; 2], Unsigned, []);
integer!(usize as isize, [4, 8], Size, [Negative], isize::MAX as usize);
integer!(i8 as i8, [1; 2], Signed, []);
integer!(i16 as i16, [2; 2], Signed, []);
integer!(i32 as i32, [4; 2], Signed, []);
integer!(i64 as i64, [8; 2], Signed, []);
integer!(isize as isize, [4, 8], Signed, []);
scalar!(f32, f32 as u32, [4; 2], Unsigned, [], |word| f32::from_bits(word as u32), |value: f32| {
    value.to_bits().into()
});
scalar!(f64, f64 as u64, [8; 2], Unsigned, [], f64::from_bits, f64::to_bits);
scalar!(bool, bool as u8, [1; 2], Unsigned, [], |word| word != 0, u64::from);
scalar!(
    char,
    char as i32,
    [4; 2],
    Unsigned,
    [Char],
    // SAFETY: the check accepted the word.
    |word| unsafe { char::from_u32_unchecked(word as u32) },
    u64::from
);
