//! Items and options that the macro refuses.

#[rustgo::export(blocing)] //~ unknown option
pub fn misspelt() {}

#[rustgo::export(blocking, brief)] //~ only one of
pub fn both() {}

#[rustgo::export] //~ only a function, constant, struct, enum, trait or `impl` block
pub static COUNT: u8 = 0;

#[rustgo::export]
pub unsafe fn risky() {} //~ Go cannot keep its contract

#[rustgo::export]
pub fn generic<T>() {} //~ a generic function cannot be exported

#[rustgo::export]
pub fn any_text(_: impl AsRef<str>) {} //~ otherwise name a type

#[rustgo::export]
pub fn both_ways(_: impl std::io::Read + Fn()) {} //~ no Go type for this

#[rustgo::export]
pub fn in_tuple(_: (u8, impl Fn())) {} //~ must be an argument of its own

#[rustgo::export]
pub fn opaque() -> impl std::fmt::Display { 0 } //~ a named type such as

#[rustgo::export]
pub struct Private {
    pub open: u8,
    _hidden: u8, //~ every field must be `pub`
}

#[rustgo::export]
pub struct Generic<T>(pub T); //~ a generic type cannot be exported

#[rustgo::export(brief)] //~ only functions can be `brief`
pub struct Scheduled;

#[rustgo::export]
pub enum Never {} //~ without variants

#[rustgo::export]
#[repr(u128)] //~ no 128-bit integers
pub enum Wide {
    One,
}

pub struct Thing;

impl Thing {
    #[rustgo::export]
    pub fn alone(&self) {} //~ on its `impl` block
}

#[rustgo::export]
impl<T> Generic<T> {} //~ a generic `impl` cannot be exported
