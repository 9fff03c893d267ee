//! Traits that Go cannot implement.

pub trait Unmarked {}

#[rustgo::export]
pub fn unmarked(_: impl Unmarked) {} //~ put `#[rustgo::export]` on it

#[rustgo::export]
pub trait Generic<T> {} //~ a generic trait cannot be exported

#[rustgo::export]
pub trait Derived: Unmarked {} //~ supertraits can be

#[rustgo::export]
pub trait Maker {
    fn make() -> u8; //~ takes `&self` or `&mut self`
}

#[rustgo::export]
pub trait Typed {
    type Item; //~ can have only methods
}

#[rustgo::export]
pub trait Fine {
    fn call(&self);
}

type Forever = &'static dyn Fine;

#[rustgo::export] //~ dropped while borrowed
pub fn kept(_: Forever) {}
