//! Deep values on a stack that is too small to drop them. Outside an image that has 2 MiB.

use rustgo::__private::{Decoder, Type};
use std::panic::{AssertUnwindSafe, catch_unwind};

#[rustgo::export]
pub struct Fork {
    pub left: Option<Box<Fork>>,
    pub right: Option<Box<Fork>>,
    pub bytes: [u8; 2000],
}

/// A fork with a chain of each length.
fn decode(left: usize, right: usize) -> Result<Fork, String> {
    let chain = |length| [vec![1; length], vec![0; 1 + length * 2001]].concat();
    let message = [vec![0; 32], chain(left), chain(right), vec![0; 2000]].concat();
    // SAFETY: the message is a header and a `Fork`, which borrows nothing.
    let decode = || unsafe { Fork::decode(&mut Decoder::new(message.as_ptr())) };
    catch_unwind(AssertUnwindSafe(decode)).map_err(|payload| *payload.downcast().unwrap())
}

fn length(chain: &Option<Box<Fork>>) -> usize {
    std::iter::successors(chain.as_deref(), |fork| fork.left.as_deref()).count()
}

#[test]
fn a_value_larger_than_the_stack_is_decoded() {
    let fork = decode(2500, 2400).unwrap();
    assert_eq!((length(&fork.left), length(&fork.right)), (2500, 2400));
}

#[test]
fn one_too_deep_to_drop_panics_and_its_decoded_half_is_dropped() {
    let text = decode(2500, 9999).err().unwrap();
    assert!(text.contains("too deep to drop on a stack of 2048 KiB: raise the `stack`"), "{text}");
}
