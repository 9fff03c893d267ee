//! Lets rustc check that an object which borrows can never outlive what it borrows.
//!
//! For each export the macro writes a function that never runs. That calls the export with:
//!
//! - each borrowing object at a lifetime of its own, which is unrelated to any other. So no call
//!   can store a new borrow in an object, or move one between two objects;
//! - references that last for `'result` to the objects that the result is tied to;
//! - everything else for less than that.
//!
//! A result that holds a borrowing object must last for `'result`. So it borrows only what its
//! ties name, and those become its [`Loans`](super::Loans).

use super::export::If;
use crate::record::Node;
use crate::shim::Scope;
use crate::types::{Pass, Type};

/// What a result may borrow of one argument.
#[derive(Clone, Copy)]
pub struct Tie {
    /// The object that it refers to.
    pub object: bool,
    /// What that object borrows.
    pub inner: bool,
}

/// How an export deals with borrowing objects.
#[derive(Clone, Copy)]
pub struct Ties {
    pub(crate) arguments: &'static [Tie],
    /// Whether its result holds one.
    pub lends: bool,
    /// Whether an argument does.
    pub(crate) takes: bool,
}

// The ways in which an argument is supplied.
const PLAIN: u8 = 0;
const OBJECT: u8 = 1;
const TIED_OBJECT: u8 = 2;

impl Ties {
    /// Takes the shapes of the arguments and of the result.
    pub const fn new(arguments: &'static [Tie], shapes: &[Node], result: Node) -> Ties {
        Ties { arguments, lends: holds_borrower(&[result]), takes: holds_borrower(shapes) }
    }

    /// Whether the export deals with borrowing objects at all.
    pub const fn matter(&self) -> bool {
        self.lends || self.takes
    }

    /// The number of the [`Way`] for an argument.
    pub const fn way(&self, argument: usize, pass: Pass) -> u8 {
        match matches!(pass, Pass::Object(_)) && (self.lends || self.takes) {
            true if self.lends && self.arguments[argument].object => TIED_OBJECT,
            true => OBJECT,
            false => PLAIN,
        }
    }
}

pub(super) const fn is_borrower(shape: &Node) -> bool {
    matches!(shape, Node::List([Node::Text(tag), ..]) if matches!(tag.as_bytes(), b"borrower"))
}

/// It cannot see into an exported struct or enum, so the generator allows none there.
pub(crate) const fn holds_borrower(mut shapes: &[Node]) -> bool {
    while let [shape, rest @ ..] = shapes {
        match shape {
            Node::List(parts) if is_borrower(shape) || holds_borrower(parts) => return true,
            _ => shapes = rest,
        }
    }
    false
}

/// An object, or a reference to one that lasts at most `'outer`. If the object borrows, that is for
/// exactly `'inner`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be passed beside an object that borrows",
    note = "take the object itself or a reference to it, or either in an `Option`"
)]
pub trait Argument<'outer, 'inner> {}

impl<'outer: 'a, 'a, 'inner, T: Argument<'outer, 'inner>> Argument<'outer, 'inner> for &'a T {}

impl<'outer: 'a, 'a, 'inner, T: Argument<'outer, 'inner>> Argument<'outer, 'inner> for &'a mut T {}

impl<'outer, 'inner, T: Argument<'outer, 'inner>> Argument<'outer, 'inner> for Option<T> {}

/// Chooses how an argument is supplied.
pub struct Way<const NUMBER: u8>;

/// Stands for Go's passing a `T`.
pub trait Supply<'call, 'result, 'inner, T> {
    /// Only its signature matters.
    fn supply(_: &'call Scope) -> T {
        unreachable!("a proof never runs")
    }
}

impl<'call, T: Type<'call>> Supply<'call, '_, '_, T> for Way<PLAIN> {}

impl<'call, 'inner, T: Argument<'call, 'inner>> Supply<'call, '_, 'inner, T> for Way<OBJECT> {}

impl<'result, 'inner, T: Argument<'result, 'inner>> Supply<'_, 'result, 'inner, T>
    for Way<TIED_OBJECT>
{
}

/// Stands for Go's keeping a result, if that holds a borrowing object.
pub trait Keep<'result, T> {
    /// Only its signature matters.
    fn keep(_: T) {}
}

impl<'result, T: 'result> Keep<'result, T> for If<true> {}

impl<T> Keep<'_, T> for If<false> {}
