//! Traits and iterators.

use rustgo::export;

#[export]
pub trait Store: Send + Sync {
    fn len(&self) -> usize;

    fn flush(&self) {}
}

#[export]
pub fn open(like: &dyn Store, _keys: impl Iterator<Item = u8>) -> Option<Box<dyn Store>> {
    like.flush();
    None
}

#[export]
pub fn numbers(text: &str) -> impl Iterator<Item = Result<u8, std::num::ParseIntError>> {
    text.split(' ').map(str::parse)
}
