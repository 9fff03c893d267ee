//! Integers of more than 64 bits, which are Go's `*big.Int`.

use super::Type;
use crate::record::Node;
use crate::wire::{Decoder, Encoder};
use std::num::NonZero;

/// Implements [`Type`] from conversions from and to a sign and a big-endian `$magnitude`.
macro_rules! big {
    ($type:ty, [$($flag:expr),*], $magnitude:ty, $join:expr, $split:expr) => {
        // SAFETY: the flags are the generator's `signed`, `bounded` and `nonzero`, by which Go refuses
        // what the type cannot hold.
        unsafe impl Type<'_> for $type {
            const SHAPE: Node = Node::List(&[Node::Text("big"), $(Node::Int($flag as u64)),*]);

            unsafe fn decode(decoder: &mut Decoder) -> Self {
                // SAFETY: the caller's promise.
                let (negative, magnitude) = unsafe { <(bool, $magnitude)>::decode(decoder) };
                $join(negative, magnitude)
            }

            fn encode(&self, encoder: &mut Encoder) {
                <(bool, $magnitude)>::encode(&$split(self), encoder);
            }
        }
    };
}

fn unsigned(_: bool, magnitude: [u8; 16]) -> u128 {
    u128::from_be_bytes(magnitude)
}

fn signed(negative: bool, magnitude: [u8; 16]) -> i128 {
    let value = i128::from_be_bytes(magnitude);
    if negative { value.wrapping_neg() } else { value }
}

fn nonzero<T, N: TryFrom<T>>(value: T) -> N {
    value.try_into().ok().expect("Go refuses zero")
}

big!(u128, [false, true, false], [u8; 16], unsigned, |n: &Self| (false, n.to_be_bytes()));
big!(i128, [true, true, false], [u8; 16], signed, |n: &Self| (
    *n < 0,
    n.unsigned_abs().to_be_bytes()
));
big!(
    NonZero<u128>,
    [false, true, true],
    [u8; 16],
    |negative, magnitude| nonzero(unsigned(negative, magnitude)),
    |n: &Self| (false, n.get().to_be_bytes())
);
big!(
    NonZero<i128>,
    [true, true, true],
    [u8; 16],
    |negative, magnitude| nonzero(signed(negative, magnitude)),
    |n: &Self| (n.is_negative(), n.get().unsigned_abs().to_be_bytes())
);

#[cfg(feature = "num-bigint")]
mod unbounded {
    use super::*;
    use num_bigint::{BigInt, BigUint, Sign};

    fn join(negative: bool, magnitude: Vec<u8>) -> BigInt {
        BigInt::from_bytes_be(if negative { Sign::Minus } else { Sign::Plus }, &magnitude)
    }

    big!(BigInt, [true, false, false], Vec<u8>, join, |n: &Self| (
        n.sign() == Sign::Minus,
        n.magnitude().to_bytes_be()
    ));
    big!(
        BigUint,
        [false, false, false],
        Vec<u8>,
        |_, magnitude: Vec<u8>| BigUint::from_bytes_be(&magnitude),
        |n: &Self| (false, n.to_bytes_be())
    );
}
