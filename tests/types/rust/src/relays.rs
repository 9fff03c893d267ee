//! Ways for a value to cross that are no plain argument or result.

use crate::more::{Assorted, Even};
use crate::values::Everything;
use rustgo::export;
use std::num::NonZero;

#[export]
pub struct Cargo {
    pub everything: Everything,
    pub assorted: Assorted,
    pub even: Vec<Even>,
    pub count: Option<Count>,
}

#[export]
pub struct Count(pub NonZero<u32>);

#[export]
pub trait Ferry: Send {
    fn carry(&self, cargo: Cargo) -> Cargo;
}

impl Ferry for () {
    fn carry(&self, cargo: Cargo) -> Cargo {
        cargo
    }
}

#[export]
pub fn rust_ferry() -> Box<dyn Ferry> {
    Box::new(())
}

/// Takes each item from Go, and through a func and a method, before it goes back.
#[export]
pub fn relay_cargo(
    items: impl Iterator<Item = Cargo>,
    change: impl Fn(Cargo) -> Cargo,
    ferry: &dyn Ferry,
) -> impl Iterator<Item = Cargo> {
    items.map(move |cargo| ferry.carry(change(cargo)))
}
