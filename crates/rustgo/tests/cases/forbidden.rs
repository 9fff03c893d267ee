//! A crate of edition 2021 that forbids lints, so that an `#[allow]` in generated code is an error.

#![forbid(deprecated, dead_code, unreachable_code, improper_ctypes_definitions)]
#![forbid(unused, nonstandard_style, rust_2018_idioms, non_local_definitions, warnings)]

#[rustgo::export]
fn private_and_unused(_: u8) {}

#[rustgo::export]
fn never_returns() -> ! {
    panic!()
}

#[rustgo::export]
#[deprecated]
fn gen() {}

#[rustgo::export]
#[deprecated]
const OLD_SIZE: usize = 4;

#[rustgo::export]
#[deprecated]
pub struct OldPoint(pub u8);

#[rustgo::export]
pub struct Point {
    #[deprecated]
    pub x: u8,
}

#[rustgo::export]
pub enum Mode {
    #[deprecated]
    Old,
    New,
}

#[rustgo::export]
pub enum Shape {
    #[deprecated]
    Old(u8),
}

pub struct Machine;

pub trait Start {
    #[deprecated]
    fn crank(&self);
}

#[rustgo::export]
impl Start for Machine {
    fn crank(&self) {}
}

macro_rules! old_methods {
    () => {
        #[rustgo::export]
        impl $crate::Machine {
            #[deprecated]
            pub fn step(&mut self, _: $crate::Mode, _: impl Fn(u8)) {}
        }
    };
}
old_methods!();
