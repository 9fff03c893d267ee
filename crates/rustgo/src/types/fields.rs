//! Small structs that travel as their fields would, and so need no message.

use super::flat::{self, Flat};
use super::{Access, Leaf, Pass, Type};
use crate::shim::{Output, Refusal};

/// The most words that such a result may take, which leaves some for an `Option` and an error.
const MAX_RESULT_WORDS: usize = 6;

/// How the fields of a struct travel, if each is a word or a buffer.
#[derive(Clone, Copy)]
pub struct Fields {
    /// How many there are. 0 stands for a type that cannot travel so.
    pub(crate) count: usize,
    /// A bit for each that is a buffer.
    buffers: u32,
}

impl Fields {
    /// For any other type.
    pub const NONE: Fields = Fields { count: 0, buffers: 0 };

    /// For an argument, given how each of its few fields would be passed.
    pub const fn passed(flat: Option<Flat>, mut passes: &[Pass]) -> Fields {
        let mut fields = Fields::NONE;
        while let [pass, rest @ ..] = passes {
            fields = match pass {
                Pass::Word { .. } => fields.and(false),
                // The refusal of a wider element could not say which one it was.
                Pass::Slice(1, Access::Copied) => fields.and(true),
                _ => return Fields::NONE,
            };
            passes = rest;
        }
        if flat.is_some() { Fields::NONE } else { fields }
    }

    /// The [`Type::LEAF`] of a struct `T`, given the ways of its few fields and whether it implements `Drop`.
    pub const fn leaf<T>(flat: Option<Flat>, drops: bool, mut ways: &[(Pass, Leaf)]) -> Leaf {
        let mut fields = Fields::NONE;
        while let [way, rest @ ..] = ways {
            fields = match way {
                (Pass::Word { .. }, Leaf::Word) => fields.and(false),
                // There is one tray. A second buffer would take a call to free, unlike a message.
                (_, Leaf::Buffer) if fields.buffers == 0 => fields.and(true),
                _ => return Flat::leaf::<T>(flat),
            };
            ways = rest;
        }
        match fields.result_words() {
            1..=MAX_RESULT_WORDS if flat.is_none() && !drops => Leaf::Fields(fields),
            _ => Flat::leaf::<T>(flat),
        }
    }

    /// Returns a struct whose leaf is any other.
    #[inline(always)]
    pub fn put_whole<'go, T: Type<'go>>(value: T, output: &mut Output) {
        flat::put(value, output);
    }

    const fn and(self, is_buffer: bool) -> Fields {
        Fields { count: self.count + 1, buffers: self.buffers | (is_buffer as u32) << self.count }
    }

    pub(crate) const fn argument_words(self) -> usize {
        self.count + self.buffers.count_ones() as usize
    }

    pub(crate) const fn result_words(self) -> usize {
        self.count + 2 * self.buffers.count_ones() as usize
    }

    /// For a record: the bits of the buffers, below a 1.
    pub(crate) const fn describe(self) -> u64 {
        1 << self.count | self.buffers as u64
    }
}

/// The words of an argument that travels as its fields, which are read in order.
pub struct FieldWords<'a> {
    words: &'a [u64],
    next: usize,
    /// How many fields have been read.
    pub(crate) count: usize,
}

impl<'a> FieldWords<'a> {
    /// `words` go on for at least one beyond the fields'.
    #[inline(always)]
    pub(crate) fn new(words: &'a [u64], first: usize) -> Self {
        FieldWords { words, next: first, count: 0 }
    }

    #[inline(always)]
    fn advance<T: Type<'static>>(&mut self) -> [u64; 2] {
        let words = [self.words[self.next], self.words[self.next + 1]];
        self.next += 1 + usize::from(matches!(T::PASS, Pass::Slice(..)));
        self.count += 1;
        words
    }

    /// # Safety
    ///
    /// The next field has type `T`.
    #[inline(always)]
    pub unsafe fn check<T: Type<'static>>(&mut self) -> Result<(), Refusal> {
        // SAFETY: Go passed the field as it would an argument.
        unsafe { T::check(self.advance::<T>()) }
    }

    /// # Safety
    ///
    /// The next field has type `T`, and passed its check.
    #[inline(always)]
    pub unsafe fn take<T: Type<'static>>(&mut self) -> T {
        // SAFETY: the caller's promise, and such a field is a word or a copy, so it borrows nothing.
        unsafe { T::from_words(self.advance::<T>()) }
    }
}
