//! No export can keep what Go has lent it, however the lifetime is hidden.

type Forever = &'static str;

#[rustgo::export]
pub fn written(_: &'static str) {} //~ Go lends an argument only for the call

#[rustgo::export] //~ dropped while borrowed
pub fn aliased(_: Forever) {}

#[rustgo::export] //~ dropped while borrowed
pub fn nested(_: Vec<Option<&'static [u8]>>) {}

#[rustgo::export] //~ dropped while borrowed
pub fn bounded<'a: 'static>(_: &'a u64) {}

#[rustgo::export]
pub struct Word<'a> {
    pub text: &'a str,
}

#[rustgo::export] //~ dropped while borrowed
pub fn in_struct(_: Word<'static>) {}

#[rustgo::export] //~ must outlive `'static`
pub struct Mixed<'a> {
    pub text: &'a str,
    pub hidden: Forever,
}

#[rustgo::export] //~ dropped while borrowed
pub fn func<'a: 'static>(_: impl Fn() + Send + 'a) {}

#[rustgo::export] //~ dropped while borrowed
pub fn reader<'a: 'static>(_: impl std::io::Read + 'a) {}

#[derive(Default)]
pub struct Seeded<'a>(pub Option<&'a Vec<u64>>);

impl std::hash::BuildHasher for Seeded<'_> {
    type Hasher = std::hash::DefaultHasher;

    fn build_hasher(&self) -> Self::Hasher {
        Self::Hasher::new()
    }
}

#[rustgo::export] //~ dropped while borrowed
pub fn hasher<'a>(_: &mut std::collections::HashMap<u8, u8, Seeded<'a>>, _: &'a Vec<u64>) {}
