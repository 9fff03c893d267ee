//! A crate of edition 2021 without `std` or `unsafe`, which hides the names that macros lean on.

#![no_std]
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, unused_qualifications, unused_results, unreachable_pub)]

#[allow(dead_code)]
struct Result;
#[allow(dead_code)]
struct Ok;
#[allow(dead_code)]
struct Option;

#[rustgo::export]
const SIZE: usize = 4;

#[rustgo::export]
fn private_and_unused(bytes: &mut [u8; SIZE], visit: &mut impl FnMut(u8) -> u8) {
    bytes[0] = visit(bytes[1]);
}

#[rustgo::export]
#[deprecated]
fn old() {}

#[rustgo::export]
struct Pair<'a> {
    pub name: &'a str,
    pub kind: Kind,
}

#[rustgo::export]
impl<'a> Pair<'a> {
    #[rustgo::export]
    fn name(&self) -> &'a str {
        self.name
    }
}

#[rustgo::export]
enum Kind {
    Only,
}

struct Machine;

#[rustgo::export(brief)]
impl Machine {
    const WORDS: usize = 2;

    #[rustgo::export(name = "Run")]
    fn step(self: &mut Self, _: [u32; Self::WORDS]) {}
}
