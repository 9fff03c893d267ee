//! An object can borrow only other objects, and only when it is made.

#![allow(dead_code)]

use std::sync::Mutex;

pub struct Book(String);

#[rustgo::export]
impl Book {}

pub struct Reader<'a>(&'a str);

#[rustgo::export]
impl<'a> Reader<'a> {
    pub fn new(book: &'a Book, _: &str) -> Self {
        Reader(&book.0)
    }

    pub fn longer(&self, other: &Self) -> Self {
        Reader(if self.0.len() > other.0.len() { self.0 } else { other.0 })
    }

    pub fn tied(&'a self) -> Self {
        Reader(self.0)
    }

    pub fn rest(&self) -> &'a str {
        self.0
    }
}

#[rustgo::export] //~ lasts for `'result`
pub fn over_go_memory(text: &str) -> Reader<'_> {
    Reader(text)
}

#[rustgo::export] //~ lasts for `'result`
pub fn over_decoded_memory<'a>(books: Vec<&'a Book>) -> Option<Reader<'a>> {
    Some(Reader(&books[0].0))
}

#[rustgo::export] //~ lasts for `'borrowed_by_argument1`
pub fn stores_go_memory<'a>(reader: &mut Reader<'a>, text: &'a str) {
    reader.0 = text;
}

#[rustgo::export] //~ lasts for `'borrowed_by_argument1`
pub fn stores_an_object<'a>(reader: &mut Reader<'a>, book: &'a Book) {
    reader.0 = &book.0;
}

#[rustgo::export] //~ live long enough
pub fn stores_and_returns<'a>(reader: &mut Reader<'a>, book: &'a Book) -> Reader<'a> {
    Reader(std::mem::replace(&mut reader.0, &book.0))
}

#[rustgo::export] //~ live long enough
pub fn swaps<'a>(first: &mut Reader<'a>, second: &mut Reader<'a>) {
    std::mem::swap(first, second);
}

#[rustgo::export] //~ live long enough
pub fn moves_between<'a>(first: &mut Reader<'a>, second: Reader<'a>) {
    *first = second;
}

#[rustgo::export] //~ dropped while borrowed
pub fn keeps(_: Reader<'static>) {}

#[rustgo::export] //~ dropped while borrowed
pub fn keeps_the_lender<'a: 'static>(book: &'a Book) -> Reader<'a> {
    Reader(&book.0)
}

pub struct Shelf<'a>(Mutex<&'a str>, String);

#[rustgo::export]
impl Shelf<'_> {}

#[rustgo::export] //~ lasts for `'borrowed_by_argument1`
pub fn stores_through_a_lock<'a>(shelf: &Shelf<'a>, book: &'a Book) {
    *shelf.0.lock().unwrap() = &book.0;
}

#[rustgo::export] //~ live long enough
pub fn borrows_itself<'a>(shelf: &'a Shelf<'a>) -> Reader<'a> {
    *shelf.0.lock().unwrap() = &shelf.1;
    Reader("")
}

pub struct Visitor<'a>(Box<dyn Fn() + Send + 'a>);

#[rustgo::export]
impl Visitor<'_> {}

#[rustgo::export] //~ lasts for `'result`
pub fn holds_a_lent_func<'a>(visit: impl Fn() + Send + 'a) -> Visitor<'a> {
    Visitor(Box::new(visit))
}

/// A block for `'static` alone makes an ordinary object, whichever block comes first.
pub struct Constant<'a>(&'a str);

#[rustgo::export]
impl Constant<'_> {
    pub fn size(&self) -> usize {
        self.0.len()
    }
}

#[rustgo::export]
impl Constant<'static> {
    pub fn text(&self) -> &'static str {
        self.0
    }
}
