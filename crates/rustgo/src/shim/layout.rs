//! Where each argument and result of a shim lies, worked out at compile time.
//!
//! The words that go in are the arguments that do not travel by wire, pointers to results, the
//! message with the other arguments, and `out`. Those that come back are the results, then whichever
//! of these are needed: whether an `Option` is `Some`, a message, and a failure.

use crate::object::{Threads, holds_borrower};
use crate::record::Node;
use crate::types::{Access, Fields, Leaf, Pass};

/// The limit of `docs/contract.md` on result words.
pub(super) const MAX_RESULTS: usize = 8;
/// The macro leaves room for this many pointers to results.
pub(super) const MAX_RESULT_POINTERS: usize = 3;

/// Beyond two words for each argument, the macro leaves this many for the fields of structs.
const SPARE_WORDS: usize = 6;
/// Fields take no call beyond this many words, so that it stays far from the limits of an entry.
const MAX_SPREAD_WORDS: usize = 16;

/// Names one export's layout, so that generic code can use it as a constant.
pub trait Signature {
    /// The layout.
    const LAYOUT: Layout;
    /// Whether it runs a Go loop over an iterator.
    const LOOPS: bool = false;
    /// The shapes of its result, its exported error type and its arguments.
    const SHAPES: &'static [Node];
    /// The Rust threads that it can run on.
    const THREADS: Threads = Threads::of(Self::SHAPES);
    /// Whether its result holds an object that borrows.
    const LENDS: bool = holds_borrower(Self::SHAPES.split_at(1).0);
}

/// The layout of one shim's words. Its record tells the generator, which works out none of this.
pub struct Layout {
    pub(super) passes: &'static [Pass],
    /// Each argument's fields, if those that would need a message are *spread* into theirs. Else empty.
    fields: &'static [Fields],
    leaves: &'static [Leaf],
    /// Whether the results are too many for words, and all go by wire.
    pub(super) all_by_wire: bool,
    pub(super) takes_message: bool,
    pub(super) has_objects: bool,
    /// Whether it is a method `close(self)` of an object.
    pub(super) closes: bool,
    pub(super) has_exclusive_memory: bool,
    /// Whether some Go arguments are refused, or must be waited for or copied.
    can_refuse: bool,
    result_pointers: usize,
    /// The result word that says whether an `Option` is `Some`.
    pub(super) some: Option<usize>,
    /// The one for a message.
    pub(super) reply: Option<usize>,
    /// The one for Go's `error` result.
    pub(super) failure: Option<usize>,
    /// The number of result words.
    pub(super) results: usize,
    /// The number of words that the shim takes.
    pub words: usize,
}

impl Layout {
    /// Lays out a function, given the constants of its arguments and of its [`Outcome`](super::Outcome).
    /// `closes` is for a method `close(self)`.
    pub const fn new(
        passes: &'static [Pass],
        fields: &'static [Fields],
        leaves: &'static [Leaf],
        optional: bool,
        fallible: bool,
        closes: bool,
    ) -> Layout {
        let mut layout = Layout {
            passes,
            fields,
            leaves,
            all_by_wire: false,
            takes_message: false,
            has_objects: false,
            closes: closes && matches!(passes, [Pass::Object(_)]),
            has_exclusive_memory: false,
            can_refuse: false,
            result_pointers: 0,
            some: None,
            reply: None,
            failure: None,
            results: 0,
            words: 0,
        };
        let mut index = 0;
        while index < passes.len() {
            layout.can_refuse |= !matches!(passes[index], Pass::Word { checked: false });
            match passes[index] {
                Pass::Word { .. } => {}
                Pass::Pointer(_, access) | Pass::Slice(_, access) => {
                    layout.has_exclusive_memory |= matches!(access, Access::Exclusive)
                }
                Pass::Object(_) => layout.has_objects = true,
                Pass::Wire => layout.takes_message = true,
            }
            index += 1;
        }
        if layout.can_spread() {
            layout.takes_message = false;
        } else {
            layout.fields = &[];
        }
        let fallible = fallible || layout.closes;
        layout.place_results(optional, fallible);
        if layout.results > MAX_RESULTS || layout.result_pointers > MAX_RESULT_POINTERS {
            layout.all_by_wire = true;
            layout.place_results(optional, fallible);
        }
        layout.words = layout.message_word()
            + 2 * layout.takes_message as usize
            + (layout.results > 1) as usize;
        layout
    }

    const fn can_spread(&self) -> bool {
        let mut index = 0;
        while index < self.passes.len() {
            if matches!(self.passes[index], Pass::Wire) && self.fields[index].count == 0 {
                return false;
            }
            index += 1;
        }
        let words = self.word_of(index);
        // Only whole arguments are compared with a `&mut`.
        !self.has_exclusive_memory && words <= 2 * index + SPARE_WORDS && words <= MAX_SPREAD_WORDS
    }

    /// Whether an argument travels as its fields.
    pub(super) const fn is_spread(&self, argument: usize) -> bool {
        !self.fields.is_empty() && matches!(self.passes[argument], Pass::Wire)
    }

    const fn leaf(&self, index: usize) -> Leaf {
        if self.all_by_wire { Leaf::Wire } else { self.leaves[index] }
    }

    /// The first result word after those of the leaves before `leaf`. `Output` fills them in order.
    const fn word_of_leaf(&self, leaf: usize) -> usize {
        let (mut word, mut index) = (0, 0);
        while index < leaf {
            word += match self.leaf(index) {
                Leaf::Word | Leaf::Reference { .. } => 1,
                Leaf::Buffer => 3,
                Leaf::Fields(fields) => fields.result_words(),
                Leaf::Pointer(_) | Leaf::Wire => 0,
            };
            index += 1;
        }
        word
    }

    const fn place_results(&mut self, optional: bool, fallible: bool) {
        let (mut replies, mut index) = (self.takes_message, 0);
        self.result_pointers = 0;
        while index < self.leaves.len() {
            replies |= matches!(self.leaf(index), Leaf::Wire | Leaf::Reference { copied: true });
            self.result_pointers += matches!(self.leaf(index), Leaf::Pointer(_)) as usize;
            index += 1;
        }
        self.results = self.word_of_leaf(self.leaves.len());
        self.some = self.add_result(optional);
        self.reply = self.add_result(replies);
        self.failure = self.add_result(fallible);
    }

    const fn add_result(&mut self, needed: bool) -> Option<usize> {
        self.results += needed as usize;
        if needed { Some(self.results - 1) } else { None }
    }

    /// The index of the argument that is the call's only object, if it cannot have others.
    pub(super) const fn only_object(&self) -> Option<usize> {
        let (mut found, mut index) = (None, 0);
        while index < self.passes.len() {
            match self.passes[index] {
                Pass::Object(_) if found.is_none() => found = Some(index),
                Pass::Wire if self.is_spread(index) => {}
                Pass::Object(_) | Pass::Wire => return None,
                Pass::Word { .. } | Pass::Pointer(..) | Pass::Slice(..) => {}
            }
            index += 1;
        }
        found
    }

    /// Whether every argument is a word, from which no result can borrow.
    pub(super) const fn lends_nothing(&self) -> bool {
        let mut passes = self.passes;
        while let [Pass::Word { .. }, rest @ ..] = passes {
            passes = rest;
        }
        passes.is_empty()
    }

    /// Whether some result travels by wire.
    pub(super) const fn returns_by_wire(&self) -> bool {
        let mut index = 0;
        while index < self.leaves.len() && !matches!(self.leaf(index), Leaf::Wire) {
            index += 1;
        }
        index < self.leaves.len()
    }

    /// Whether a call can do without the heap. Only then is its shim worth a second copy for an attempt.
    pub(crate) const fn may_be_brief(&self) -> bool {
        let mut index = 0;
        while index < self.leaves.len() && !matches!(self.leaf(index), Leaf::Wire | Leaf::Buffer) {
            index += 1;
        }
        index == self.leaves.len() && !self.takes_message && !self.consumes_objects()
    }

    /// Whether an object is a direct argument by value.
    pub(super) const fn consumes_objects(&self) -> bool {
        let mut passes = self.passes;
        while let [first, rest @ ..] = passes {
            if matches!(first, Pass::Object(Access::Copied)) {
                return true;
            }
            passes = rest;
        }
        false
    }

    /// The index of an argument's first word.
    pub(super) const fn word_of(&self, argument: usize) -> usize {
        let (mut word, mut index) = (0, 0);
        while index < argument {
            word += match self.passes[index] {
                Pass::Wire if self.is_spread(index) => self.fields[index].argument_words(),
                Pass::Wire => 0,
                Pass::Slice(..) => 2,
                Pass::Word { .. } | Pass::Pointer(..) | Pass::Object(_) => 1,
            };
            index += 1;
        }
        word
    }

    /// The index of an argument among the entry's parameters.
    pub(super) const fn parameter_of(&self, argument: usize) -> usize {
        let (mut parameter, mut index) = (0, 0);
        while index < argument {
            parameter += match self.passes[index] {
                Pass::Wire if self.is_spread(index) => self.fields[index].count,
                Pass::Wire => 0,
                _ => 1,
            };
            index += 1;
        }
        parameter
    }

    pub(super) const fn first_result_pointer(&self) -> usize {
        self.word_of(self.passes.len())
    }

    pub(super) const fn message_word(&self) -> usize {
        self.first_result_pointer() + self.result_pointers
    }

    /// Describes how an argument travels, and the size of what it points to.
    pub const fn describe_argument(&self, argument: usize) -> Node {
        let (way, size) = match self.passes[argument] {
            Pass::Word { .. } => ("word", 0),
            Pass::Pointer(size, Access::Exclusive) => ("mut pointer", size),
            Pass::Pointer(size, Access::Copied | Access::Shared) => ("pointer", size),
            Pass::Slice(size, Access::Exclusive) => ("mut slice", size),
            Pass::Slice(size, Access::Copied | Access::Shared) => ("slice", size),
            Pass::Object(_) => ("pointer", 0),
            Pass::Wire if self.is_spread(argument) => {
                return Node::Pair("fields", self.fields[argument].describe());
            }
            Pass::Wire => ("wire", 0),
        };
        Node::Pair(way, size as u64)
    }

    /// The number of Go results, `bool` and `error` aside.
    pub const fn leaf_count(&self) -> usize {
        self.leaves.len()
    }

    /// Describes how each of those travels, with its first word or the size of its variable.
    pub const fn describe_leaves<const N: usize>(&self) -> [Node; N] {
        let mut nodes = [Node::NONE; N];
        let mut index = 0;
        while index < N {
            nodes[index] = match self.leaf(index) {
                Leaf::Word => Node::Pair("word", self.word_of_leaf(index) as u64),
                Leaf::Buffer => Node::Pair("buffer", self.word_of_leaf(index) as u64),
                Leaf::Fields(fields) => {
                    Node::Pair("fields", fields.describe() << 8 | self.word_of_leaf(index) as u64)
                }
                Leaf::Reference { .. } => Node::Pair("reference", self.word_of_leaf(index) as u64),
                Leaf::Pointer(size) => Node::Pair("pointer", size as u64),
                Leaf::Wire => Node::Pair("wire", 0),
            };
            index += 1;
        }
        nodes
    }

    /// Describes whether it can refuse, the number of result words, and the last three of those.
    pub const fn describe(&self) -> [Node; 5] {
        const fn word(index: Option<usize>) -> Node {
            if let Some(index) = index { Node::Int(index as u64) } else { Node::NONE }
        }
        let (can_refuse, results) = (Node::Int(self.can_refuse as u64), self.results as u64);
        [can_refuse, Node::Int(results), word(self.some), word(self.reply), word(self.failure)]
    }
}

/// A shim's parameter: `u64` if it is used, and otherwise `()`, which takes no place.
///
/// The macro cannot see types, so it declares as many parameters as there could be.
pub type Word<const USED: bool> = <Used<USED> as Select>::Word;

/// Chooses a [`Word`].
pub struct Used<const USED: bool>;

/// The type that [`Used`] chooses.
pub trait Select {
    /// That type.
    type Word;
}

impl Select for Used<true> {
    type Word = u64;
}

impl Select for Used<false> {
    type Word = ();
}

/// `T`, unless `WORDS` is an error because a type in the signature is not supported. rustc then says
/// nothing more about the uses of `T`, so the user sees one error rather than several.
pub type Supported<const WORDS: usize, T> = <Given<WORDS> as Identity<T>>::Type;

/// See [`Supported`].
pub struct Given<const WORDS: usize>;

/// See [`Supported`].
pub trait Identity<T> {
    /// `T`.
    type Type;
}

impl<const WORDS: usize, T> Identity<T> for Given<WORDS> {
    type Type = T;
}

/// Reads a [`Word`].
pub trait WordValue {
    /// The word, or zero if it is not used.
    fn value(self) -> u64;
}

impl WordValue for u64 {
    #[inline(always)]
    fn value(self) -> u64 {
        self
    }
}

impl WordValue for () {
    #[inline(always)]
    fn value(self) -> u64 {
        0
    }
}
