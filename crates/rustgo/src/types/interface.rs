//! Exported traits. A Go value implements one through a proxy, and a Rust value goes to Go as an object.

use super::Type;
use crate::callback::GoValue;
use crate::object::{Cell, Threads};
use crate::record::Node;
use crate::wire::{Decoder, Encoder};
use std::ops::{Deref, DerefMut};
use std::ptr;
use std::sync::Arc;

// The first byte of a value, which says where it came from.
const FROM_GO: u8 = 0;
const BOXED: u8 = 1;
const COUNTED: u8 = 2;

/// Implemented for `dyn Trait`, with and without `Send` and `Sync`.
///
/// # Safety
///
/// `erase`, `unmark` and `mark` only coerce. If `HAS_OBJECTS`, `give` makes an object whose value has
/// the layout of a [`Held`], and `IS_SEND` is true of `Plain`. If `HAS_COUNTED`, that is `Sync` or
/// not `Send`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be passed between Go and Rust",
    label = "no Go type for this",
    note = "for a trait of your own, put `#[rustgo::export]` on it; otherwise name a type, such as `&str` or `Vec<T>`"
)]
pub unsafe trait Interface: 'static {
    /// The trait's path.
    const ID: Node;
    /// Whether a `Box` of it can go to Go.
    const HAS_OBJECTS: bool = false;
    /// Whether an `Arc` can.
    const HAS_COUNTED: bool = false;
    /// Whether Go's objects of it are `Send`, or it has none.
    const IS_SEND: bool = true;
    /// Implements the trait by calling Go.
    type Proxy;
    /// The same without `Send` and `Sync`, which is what objects hold.
    type Plain: ?Sized;

    /// Makes one.
    fn proxy(value: Implementor) -> Self::Proxy;

    /// Erases its type.
    fn erase(proxy: *mut Self::Proxy) -> *mut Self;

    /// Drops `Send` and `Sync`.
    fn unmark(value: *mut Self) -> *mut Self::Plain;

    /// Adds them again. Only a type whose trait implies them has objects.
    fn mark(_: *mut Self::Plain) -> *mut Self {
        unreachable!("Go has no objects of this trait")
    }

    /// Implements the trait by calling what is held.
    fn forward(_: Held<Self::Plain>) -> Box<Self> {
        unreachable!("Go has no objects of this trait")
    }

    /// Makes an object, and writes it.
    fn give(_: Held<Self::Plain>, _: &mut Encoder) {
        unreachable!("the generator lets this trait object travel only to Rust")
    }
}

/// A Go value that has a trait's methods.
pub struct Implementor {
    /// Serves each method by its place in the trait.
    pub value: GoValue,
    /// A bit for each method with a default, set if the value has it.
    pub optional: u64,
}

impl Implementor {
    /// # Safety
    ///
    /// As for [`GoValue::decode`], and the bits come first.
    #[inline(always)]
    unsafe fn decode(decoder: &mut Decoder, kept: bool) -> Self {
        // SAFETY: the caller's promise.
        unsafe { Implementor { optional: decoder.read(), value: GoValue::decode(decoder, kept) } }
    }
}

/// A Rust value that Go holds. Only one that is `Sync`, or not `Send`, is ever counted.
pub struct Held<D: ?Sized>(Holder<D>);

enum Holder<D: ?Sized> {
    Boxed(Box<D>),
    Counted(Arc<D>),
}

impl<D: ?Sized> Holder<D> {
    /// # Safety
    ///
    /// `coerce` only coerces.
    unsafe fn cast<E: ?Sized>(self, coerce: fn(*mut D) -> *mut E) -> Holder<E> {
        // SAFETY: the caller's promise, so the pointer is to the same value.
        unsafe {
            match self {
                Holder::Boxed(value) => Holder::Boxed(Box::from_raw(coerce(Box::into_raw(value)))),
                Holder::Counted(value) => {
                    Holder::Counted(Arc::from_raw(coerce(Arc::into_raw(value).cast_mut())))
                }
            }
        }
    }
}

/// The value as an object holds it.
fn hold<D: Interface + ?Sized>(value: Holder<D>) -> Held<D::Plain> {
    // SAFETY: the trait's promise.
    Held(unsafe { value.cast(D::unmark) })
}

// SAFETY: it holds an `Arc` only if `HAS_COUNTED`, which means that a `D` that is `Send` is `Sync`.
unsafe impl<D: ?Sized + Send> Send for Held<D> {}

impl<D: ?Sized> Deref for Held<D> {
    type Target = D;

    fn deref(&self) -> &D {
        match &self.0 {
            Holder::Boxed(value) => value,
            Holder::Counted(value) => value,
        }
    }
}

impl<D: ?Sized> DerefMut for Held<D> {
    fn deref_mut(&mut self) -> &mut D {
        match &mut self.0 {
            Holder::Boxed(value) => value,
            Holder::Counted(value) => Arc::get_mut(value)
                .expect("this needs `&mut`, but the value is in an `Arc` that has other owners"),
        }
    }
}

/// Ends the shape of a pointer to `D`. If its objects are not `Send`, one that is `owned` may be
/// made by the call, which then needs a home. A reference only leads to the home that it has.
pub const fn trait_threads<D: Interface + ?Sized>(owned: bool) -> Node {
    Threads::describe(D::IS_SEND || !owned, D::IS_SEND)
}

/// The shape of a pointer to `$trait`, which is `$hold`, and whether it can be one of Rust's objects.
#[doc(hidden)]
#[macro_export]
macro_rules! __trait_shape {
    ($hold:literal, $trait:ty, $objects:ident) => {
        $crate::__private::Node::List(&[
            $crate::__private::Node::Text($hold),
            <$trait as $crate::__private::Interface>::ID,
            $crate::__private::Node::Int(<$trait as $crate::__private::Interface>::$objects as u64),
            $crate::__private::trait_threads::<$trait>(::core::matches!(
                $hold.as_bytes(),
                b"owned trait"
            )),
        ])
    };
}

/// Reads a value that Rust will own. It takes a boxed object's value, and clones a counted one's.
///
/// # Safety
///
/// An "owned trait" of `D` is next.
unsafe fn decode_owned<D: Interface + ?Sized>(decoder: &mut Decoder) -> Holder<D> {
    // SAFETY: the caller's promise. Go has claimed a boxed object alone, and a counted one shared.
    unsafe {
        match decoder.read() {
            FROM_GO => {
                let proxy = Box::new(D::proxy(Implementor::decode(decoder, true)));
                Holder::Boxed(Box::from_raw(D::erase(Box::into_raw(proxy))))
            }
            BOXED => Cell::at(decoder.read()).take::<Held<D::Plain>>().0.cast(D::mark),
            _ => match &(*Cell::at(decoder.read()).value::<Held<D::Plain>>()).0 {
                Holder::Counted(value) => Holder::Counted(value.clone()).cast(D::mark),
                Holder::Boxed(_) => unreachable!("Go marks only an `Arc` as counted"),
            },
        }
    }
}

/// What the macro's impls of [`Type`] for `Box<dyn Trait>` and references to it call.
pub mod pointers {
    use super::*;

    /// # Safety
    ///
    /// See [`Type::decode`].
    pub unsafe fn decode_box<D: Interface + ?Sized>(decoder: &mut Decoder) -> Box<D> {
        // SAFETY: the caller's promise.
        match unsafe { decode_owned::<D>(decoder) } {
            Holder::Boxed(value) => value,
            counted => D::forward(hold(counted)),
        }
    }

    /// See [`Type::give`].
    pub fn give_box<D: Interface + ?Sized>(value: Box<D>, encoder: &mut Encoder) {
        BOXED.encode(encoder);
        D::give(hold(Holder::Boxed(value)), encoder);
    }

    /// Returns what a reference refers to, which may be changed only if it is `exclusive`.
    ///
    /// # Safety
    ///
    /// See [`Type::decode`]. The reference is a `&mut` if it is `exclusive`.
    #[inline(always)]
    pub unsafe fn decode_reference<D: Interface + ?Sized>(
        decoder: &mut Decoder,
        exclusive: bool,
    ) -> *mut D {
        // SAFETY: a proxy lasts as long as the decoder, and an object is locked for this use.
        unsafe {
            // Where only a proxy can come, LLVM knows the vtable, and inlines its methods.
            if decoder.read::<u8>() == FROM_GO || !D::HAS_OBJECTS {
                let proxy = D::proxy(Implementor::decode(decoder, false));
                return D::erase(decoder.keep(proxy, None));
            }
            let held = Cell::at(decoder.read()).value::<Held<D::Plain>>();
            D::mark(if exclusive {
                ptr::from_mut(Held::deref_mut(&mut *held))
            } else {
                ptr::from_ref(Held::deref(&*held)).cast_mut()
            })
        }
    }
}

// SAFETY: it travels as an owned value of the trait.
#[diagnostic::do_not_recommend]
unsafe impl<D: Interface + ?Sized> Type<'_> for Arc<D> {
    const SHAPE: Node = __trait_shape!("owned trait", D, HAS_COUNTED);

    unsafe fn decode(decoder: &mut Decoder) -> Self {
        // SAFETY: the caller's promise.
        match unsafe { decode_owned::<D>(decoder) } {
            Holder::Boxed(value) => value.into(),
            Holder::Counted(value) => value,
        }
    }

    fn encode(&self, encoder: &mut Encoder) {
        assert!(D::HAS_COUNTED, "the generator lets this `Arc` travel only to Rust");
        COUNTED.encode(encoder);
        D::give(hold(Holder::Counted(self.clone())), encoder);
    }
}

/// What an `impl Trait` argument is taken as. It is always a proxy.
pub struct Implements<D: Interface + ?Sized>(pub D::Proxy);

// SAFETY: it travels as an owned value of the trait, which can only be a Go value.
unsafe impl<D: Interface + ?Sized> Type<'_> for Implements<D> {
    const SHAPE: Node = Node::List(&[Node::Text("owned trait"), D::ID, Node::Int(0)]);

    unsafe fn decode(decoder: &mut Decoder) -> Self {
        decoder.advance(size_of_val(&FROM_GO));
        // SAFETY: the caller's promise.
        Implements(D::proxy(unsafe { Implementor::decode(decoder, true) }))
    }

    fn encode(&self, _: &mut Encoder) {
        unreachable!("the macro names this type only for arguments")
    }
}
