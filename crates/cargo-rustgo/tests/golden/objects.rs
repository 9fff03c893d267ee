//! Rust values that Go holds, and Go values that Rust calls.

use rustgo::{Context, Error, export};
use std::io::{Read, Write};

pub struct Counter(u64);

/// Counts things.
#[export]
impl Counter {
    pub fn new() -> Self {
        Counter(0)
    }

    pub fn add(&mut self, others: &[&Counter]) {
        self.0 += others.len() as u64;
    }

    pub fn finish(self) -> u64 {
        self.0
    }
}

#[export]
pub fn search(
    _ctx: &Context,
    _keep: impl Fn(u32) -> bool,
    _name: impl Fn(&str) -> Result<Option<String>, Error>,
) {
}

#[export]
pub fn copy(_to: impl Write + 'static, _from: impl Read) {}
