//! Tuples of up to twelve elements.

use super::{Leaf, Type};
use crate::record::Node;
use crate::shim::Output;
use crate::wire::{Decoder, Encoder};

macro_rules! tuple {
    ($($type:ident $index:tt)*) => {
        // SAFETY: the elements travel one after the other.
        #[allow(unused_variables, unused_unsafe, clippy::unused_unit)] // for `()`
        unsafe impl<'go, $($type: Type<'go>),*> Type<'go> for ($($type,)*) {
            const SHAPE: Node = Node::List(&[Node::Text("tuple"), $($type::SHAPE),*]);
            const LEAVES: &'static [Leaf] = &[$($type::LEAF),*];

            unsafe fn decode(decoder: &mut Decoder) -> Self {
                // SAFETY: the caller's promise.
                unsafe { ($($type::decode(decoder),)*) }
            }

            fn encode(&self, encoder: &mut Encoder) {
                $(self.$index.encode(encoder);)*
            }

            fn give(self, encoder: &mut Encoder) {
                $(self.$index.give(encoder);)*
            }

            #[inline(always)]
            fn put_leaves<const WIRE: bool>(self, output: &mut Output) {
                $(if WIRE { self.$index.give(output.wire()) } else { self.$index.put(output) })*
            }
        }
    };
}

/// Invokes a macro with the type parameters and indices of each size of tuple.
macro_rules! for_each_tuple {
    ($macro:ident) => {
        $macro!();
        $macro!(A 0);
        $macro!(A 0 B 1);
        $macro!(A 0 B 1 C 2);
        $macro!(A 0 B 1 C 2 D 3);
        $macro!(A 0 B 1 C 2 D 3 E 4);
        $macro!(A 0 B 1 C 2 D 3 E 4 F 5);
        $macro!(A 0 B 1 C 2 D 3 E 4 F 5 G 6);
        $macro!(A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7);
        $macro!(A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8);
        $macro!(A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9);
        $macro!(A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10);
        $macro!(A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);
    };
}
pub(crate) use for_each_tuple;

for_each_tuple!(tuple);
