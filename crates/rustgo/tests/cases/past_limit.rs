//! Passes a limit of 3 exports. They share a line, since rustc may expand them in any order.

#[rustgo::export] pub fn a() {} #[rustgo::export] pub fn b() {} #[rustgo::export] pub fn c() {} #[rustgo::export] pub fn d() {} //~ more than the 3 exports that a package may have: split
