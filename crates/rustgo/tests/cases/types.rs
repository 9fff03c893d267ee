//! Types without a Go counterpart. The error is at the type, not at the attribute.

use std::collections::HashSet;

pub struct Plain;

#[rustgo::export]
pub fn wide(
    _: u8,
    _: u128, //~ `u128` cannot be passed between Go and Rust
) {
}

#[rustgo::export]
pub fn pointer(_: *const u8) {} //~ use numbers up to 64 bits

#[rustgo::export]
pub fn nested(_: Vec<Option<HashSet<u8>>>) {} //~ `HashSet<u8>` cannot be passed

#[rustgo::export]
pub fn unmarked() -> Plain { Plain } //~ put `#[rustgo::export]` on its `struct`

#[rustgo::export]
pub fn inner_result() -> Vec<Result<u8, String>> { Vec::new() } //~ cannot be passed

#[rustgo::export]
pub fn no_display() -> Result<u8, Plain> { Ok(1) } //~ whose error implements `Display`

#[rustgo::export]
pub struct Holder {
    pub fine: u8,
    pub set: HashSet<u8>, //~ cannot be passed
}

#[rustgo::export]
pub fn callback(_: impl Fn(u128)) {} //~ `u128` cannot be passed

#[rustgo::export]
pub fn callback_result(_: impl Fn() -> Result<u8, String>) {} //~ `Result<T, rustgo::Error>`

#[rustgo::export]
pub fn own_context(_: rustgo::Context) {} //~ cannot be passed

#[rustgo::export]
pub const TABLE: [u8; 2] = [1, 2]; //~ export a function that returns this value

pub struct Local(pub std::rc::Rc<u8>);

#[rustgo::export]
impl Local {} //~ cannot be sent between threads safely
