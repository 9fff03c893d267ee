//! Maps and sets.

use super::Type;
use crate::record::Node;
use crate::wire::{Decoder, Encoder};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, Hash};

/// Ends the shape, and says whether the hasher has a destructor, which may mind where it runs.
const fn hasher<S>() -> Node {
    Node::Pair("hasher", std::mem::needs_drop::<S>() as u64)
}

macro_rules! map {
    ($type:ty, $hasher:ty, $($generics:tt)*) => {
        // SAFETY: it travels as a length and that many pairs.
        unsafe impl<'go, $($generics)*> Type<'go> for $type {
            const SHAPE: Node = Node::List(&[Node::Text("map"), K::SHAPE, V::SHAPE, hasher::<$hasher>()]);

            unsafe fn decode(decoder: &mut Decoder) -> Self {
                // SAFETY: the caller's promise.
                unsafe { (0..decoder.length()).map(|_| <(K, V)>::decode(decoder)).collect() }
            }

            fn encode(&self, encoder: &mut Encoder) {
                encoder.length(self.len());
                for (key, value) in self {
                    key.encode(encoder);
                    value.encode(encoder);
                }
            }

            fn give(self, encoder: &mut Encoder) {
                encoder.length(self.len());
                self.into_iter().for_each(|pair| pair.give(encoder));
            }
        }
    };
}

macro_rules! set {
    ($type:ty, $hasher:ty, $($generics:tt)*) => {
        // SAFETY: it travels as a map whose values take no bytes.
        unsafe impl<'go, $($generics)*> Type<'go> for $type {
            const SHAPE: Node = Node::List(&[Node::Text("map"), K::SHAPE, <()>::SHAPE, hasher::<$hasher>()]);

            unsafe fn decode(decoder: &mut Decoder) -> Self {
                // SAFETY: the caller's promise.
                unsafe { (0..decoder.length()).map(|_| K::decode(decoder)).collect() }
            }

            fn encode(&self, encoder: &mut Encoder) {
                encoder.length(self.len());
                self.iter().for_each(|key| key.encode(encoder));
            }
        }
    };
}

// The generator does not see the hasher, so that must not borrow another argument.
map!(HashMap<K, V, S>, S, K: Type<'go> + Eq + Hash, V: Type<'go>, S: BuildHasher + Default + 'static);
map!(BTreeMap<K, V>, (), K: Type<'go> + Ord, V: Type<'go>);
set!(HashSet<K, S>, S, K: Type<'go> + Eq + Hash, S: BuildHasher + Default + 'static);
set!(BTreeSet<K>, (), K: Type<'go> + Ord);
