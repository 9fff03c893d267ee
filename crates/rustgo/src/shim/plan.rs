//! Where each argument and result of a shim lies, worked out at compile time.
//!
//! The words that go in are the arguments that do not travel by wire, pointers to results, the
//! message with the other arguments, and `out`. Those that come back are the results, then whichever
//! of these are needed: whether an `Option` is `Some`, a message, and a failure.

use crate::record::Node;
use crate::types::{Access, Leaf, Pass};

/// The limit of `docs/contract.md` on result words.
pub(super) const MAX_RESULTS: usize = 8;
/// The macro leaves room for this many pointers to results.
pub(super) const MAX_POINTERS: usize = 3;

/// Names one export's plan, so that generic code can use it as a constant.
pub trait Signature {
    /// The plan.
    const PLAN: Plan;
}

/// The layout of one shim's words.
pub struct Plan {
    pub(super) passes: &'static [Pass],
    leaves: &'static [Leaf],
    /// Whether the results are too many for words, and all go by wire.
    pub(super) all_by_wire: bool,
    pub(super) optional: bool,
    /// Whether Go's function has an `error` result.
    pub(super) fallible: bool,
    pub(super) takes_message: bool,
    pub(super) returns_message: bool,
    pub(super) has_objects: bool,
    pub(super) has_exclusive_memory: bool,
    pub(super) result_pointers: usize,
    /// The number of words that the results proper take.
    pub(super) leaf_words: usize,
    pub(super) results: usize,
    /// The number of words that the shim takes.
    pub words: usize,
}

impl Plan {
    /// Lays out a function, given the constants of its arguments and of its [`Outcome`](super::Outcome).
    /// `closes` is for a method `close(self)`.
    pub const fn new(
        passes: &'static [Pass],
        leaves: &'static [Leaf],
        optional: bool,
        fallible: bool,
        closes: bool,
    ) -> Plan {
        let mut plan = Plan {
            passes,
            leaves,
            all_by_wire: false,
            optional,
            fallible: fallible || closes && matches!(passes, [Pass::Object(_)]),
            takes_message: false,
            returns_message: false,
            has_objects: false,
            has_exclusive_memory: false,
            result_pointers: 0,
            leaf_words: 0,
            results: 0,
            words: 0,
        };
        let mut index = 0;
        while index < passes.len() {
            match passes[index] {
                Pass::Wire => (plan.takes_message, plan.returns_message) = (true, true),
                Pass::Object(_) => plan.has_objects = true,
                Pass::Pointer(_, Access::Exclusive) | Pass::Slice(_, Access::Exclusive) => {
                    plan.has_exclusive_memory = true
                }
                _ => {}
            }
            index += 1;
        }
        let mut leaves = leaves;
        while let [leaf, rest @ ..] = leaves {
            match leaf {
                Leaf::Word => plan.leaf_words += 1,
                Leaf::Buffer => plan.leaf_words += 3,
                Leaf::Pointer(_) => plan.result_pointers += 1,
                Leaf::Wire => plan.returns_message = true,
            }
            leaves = rest;
        }
        if plan.count_results() > MAX_RESULTS || plan.result_pointers > MAX_POINTERS {
            (plan.all_by_wire, plan.returns_message, plan.leaf_words, plan.result_pointers) =
                (true, true, 0, 0);
        }
        plan.results = plan.count_results();
        plan.words =
            plan.message_word() + 2 * plan.takes_message as usize + (plan.results > 1) as usize;
        plan
    }

    const fn count_results(&self) -> usize {
        self.leaf_words
            + self.optional as usize
            + self.returns_message as usize
            + self.fallible as usize
    }

    /// The index of the argument that is the call's only object, if it cannot have others.
    pub(super) const fn only_object(&self) -> Option<usize> {
        let (mut found, mut index) = (None, 0);
        while index < self.passes.len() {
            match self.passes[index] {
                Pass::Object(_) if found.is_none() => found = Some(index),
                Pass::Object(_) | Pass::Wire => return None,
                _ => {}
            }
            index += 1;
        }
        found
    }

    /// The index of an argument's first word.
    pub(super) const fn word_of(&self, argument: usize) -> usize {
        let (mut word, mut index) = (0, 0);
        while index < argument {
            word += match self.passes[index] {
                Pass::Wire => 0,
                Pass::Slice(..) => 2,
                _ => 1,
            };
            index += 1;
        }
        word
    }

    /// The index of an argument among the entry's parameters.
    pub(super) const fn parameter_of(&self, argument: usize) -> usize {
        let (mut parameter, mut index) = (0, 0);
        while index < argument {
            parameter += !matches!(self.passes[index], Pass::Wire) as usize;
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

    /// Describes how an argument travels: its kind, then its size above a bit that says `&mut`.
    pub const fn describe_argument(&self, argument: usize) -> [Node; 2] {
        let (kind, size, access) = match self.passes[argument] {
            Pass::Bits => ("bits", 0, Access::Copied),
            Pass::Count => ("count", 0, Access::Copied),
            Pass::Pointer(size, access) => ("pointer", size, access),
            Pass::Slice(size, access) => ("slice", size, access),
            Pass::Object(_) => ("object", 0, Access::Copied),
            Pass::Wire => ("wire", 0, Access::Copied),
        };
        [
            Node::Text(kind),
            Node::Int((size as u64) << 1 | matches!(access, Access::Exclusive) as u64),
        ]
    }

    /// The number of Go results, `bool` and `error` aside.
    pub const fn leaf_count(&self) -> usize {
        self.leaves.len()
    }

    /// Describes how each of those travels: its size above two bits for its kind.
    pub const fn describe_leaves<const N: usize>(&self) -> [Node; N] {
        let mut nodes = [Node::Int(3); N];
        let mut index = 0;
        while index < N && !self.all_by_wire {
            nodes[index] = Node::Int(match self.leaves[index] {
                Leaf::Word => 0,
                Leaf::Pointer(size) => (size as u64) << 2 | 1,
                Leaf::Buffer => 2,
                Leaf::Wire => 3,
            });
            index += 1;
        }
        nodes
    }

    /// Describes whether Go's function has an `error` result.
    pub const fn describe_fallible(&self) -> Node {
        Node::Int(self.fallible as u64)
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
