//! The values of exported constants.

use super::Type;
use crate::record::Node;
use std::mem::ManuallyDrop;
use std::time::Duration;

/// How to read a type's values at compile time, when no trait method can be called.
#[derive(Clone, Copy)]
pub enum Literal {
    /// Go has no constants of the type.
    None,
    /// As bits.
    Unsigned,
    /// As a `usize`. From the largest `int` up it is all ones, whatever the target.
    Size,
    /// As bits, extending the sign.
    Signed,
    /// As a `&str`.
    Text,
    /// As a `Duration`.
    Duration,
    /// As the index of its bits among these.
    Variant(&'static [u64]),
}

impl Literal {
    /// The way for a struct `N` around a `T`.
    pub const fn wrapping<'go, N, T: Type<'go>>() -> Literal {
        if size_of::<N>() == size_of::<T>() { T::LITERAL } else { Literal::None }
    }

    /// The bits of a value of at most eight bytes.
    ///
    /// # Safety
    ///
    /// It holds neither padding nor a pointer.
    pub const unsafe fn bits<T>(value: &T) -> u64 {
        let value = std::ptr::from_ref(value);
        // SAFETY: the caller's promise.
        unsafe {
            match size_of::<T>() {
                1 => value.cast::<u8>().read() as u64,
                2 => value.cast::<u16>().read_unaligned() as u64,
                4 => value.cast::<u32>().read_unaligned() as u64,
                8 => value.cast::<u64>().read_unaligned(),
                _ => 0,
            }
        }
    }

    /// Describes a constant's value.
    pub const fn describe<T: Type<'static>>(value: T) -> Node {
        let value = ManuallyDrop::new(value);
        let address = &raw const value;
        // SAFETY: `LITERAL` says what the type is.
        unsafe {
            match T::LITERAL {
                Literal::None => panic!(
                    "a Go constant is a number, `bool`, `char`, `&str`, `Duration`, or an enum without fields: \
                     export a function that returns this value"
                ),
                Literal::Size if Self::bits(&value) >= isize::MAX as u64 => Node::Int(u64::MAX),
                Literal::Unsigned | Literal::Size => Node::Int(Self::bits(&value)),
                Literal::Signed => {
                    let unused = 64 - 8 * size_of::<T>();
                    Node::Int(((Self::bits(&value) << unused) as i64 >> unused) as u64)
                }
                Literal::Text => Node::Text(address.cast::<&str>().read()),
                Literal::Duration => {
                    Node::Int(super::time::nanoseconds(address.cast::<Duration>().read()) as u64)
                }
                Literal::Variant(all) => {
                    let mut index = 0;
                    while all[index] != Self::bits(&value) {
                        index += 1;
                    }
                    Node::Int(index as u64)
                }
            }
        }
    }
}
