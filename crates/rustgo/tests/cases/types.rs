//! Types without a Go counterpart. The error is at the type, not at the attribute.

use std::collections::LinkedList;

pub struct Plain;

#[rustgo::export]
pub fn second(
    _: u8,
    _: fn(), //~ `fn()` cannot be passed between Go and Rust
) {
}

#[rustgo::export]
pub fn pointer(_: *const u8) {} //~ use numbers, `bool`

#[rustgo::export]
pub fn nested(_: Vec<Option<LinkedList<u8>>>) {} //~ `LinkedList<u8>` cannot be passed

#[rustgo::export]
pub fn unmarked() -> Plain { Plain } //~ put `#[rustgo::export]` on its `struct`

#[rustgo::export]
pub fn inner_result() -> Vec<Result<u8, String>> { Vec::new() } //~ cannot be passed

#[rustgo::export]
pub fn inside_out() -> Option<Result<u8, String>> { None } //~ `transpose`

#[rustgo::export(via = String)] //~ `From<String>`
#[derive(Clone)]
pub struct Unconverted; //~ `Into<String>`

#[rustgo::export(Ord)] //~ `Ord`
pub struct Unordered;

#[rustgo::export(Display)] //~ goes on a struct, an enum or an `impl` block
pub fn shown() {}

#[rustgo::export]
pub fn buffered(_: impl std::io::BufRead + std::io::Write) {} //~ `BufRead` without `Write`

#[rustgo::export]
pub fn no_display() -> Result<u8, Plain> { Ok(1) } //~ whose error implements `Display`

#[rustgo::export]
pub struct Holder {
    pub fine: u8,
    pub set: LinkedList<u8>, //~ cannot be passed
}

#[rustgo::export]
pub fn callback(_: impl Fn(Plain)) {} //~ `Plain` cannot be passed

#[rustgo::export]
pub fn callback_result(_: impl Fn() -> Result<u8, String>) {} //~ `Result<T, rustgo::Error>`

#[rustgo::export]
pub fn own_context(_: rustgo::Context) {} //~ cannot be passed

#[rustgo::export]
pub const TABLE: [u8; 2] = [1, 2]; //~ export a function that returns this value

#[rustgo::export]
pub fn foreign(_: std::fs::File) {} //~ has a feature for it; or with the feature `serde` use `rustgo::Serde<T>`
