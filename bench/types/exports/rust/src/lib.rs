//! Exports that do next to nothing, so that only the crossing is measured.

use rustgo::export;

pub mod dynamic;
pub mod futures;
pub mod waits;

pub struct Counter(u64);

#[export]
impl Counter {
    pub fn new(start: u64) -> Self {
        Counter(start)
    }

    pub fn plus(&self, amount: u64) -> u64 {
        self.0.wrapping_add(amount)
    }

    pub fn add(&mut self, amount: u64) {
        self.0 = self.plus(amount);
    }
}

#[export]
pub struct User {
    pub id: u32,
    pub name: String,
}

#[export]
pub fn greeting() -> String {
    "sixteen bytes...".into()
}

#[export]
pub fn zeros(length: usize) -> Vec<u8> {
    vec![0; length]
}

#[export]
pub fn words(count: usize) -> Vec<String> {
    vec!["short".into(); count]
}

#[export]
pub fn total_length(words: &[&str]) -> usize {
    words.iter().map(|word| word.len()).sum()
}

#[export]
pub fn echo(user: User) -> User {
    user
}

#[export]
pub fn fail() -> Result<(), &'static str> {
    Err("failed")
}

#[export]
pub fn repeat(count: u64, step: impl Fn(u64) -> u64) -> u64 {
    (0..count).fold(0, |value, _| step(value))
}

#[export]
pub fn upto(count: u64) -> impl Iterator<Item = u64> {
    0..count
}

#[export]
pub trait Stepper {
    fn step(&self, value: u64) -> u64;
}

#[export]
pub fn repeat_method(count: u64, stepper: &dyn Stepper) -> u64 {
    (0..count).fold(0, |value, _| stepper.step(value))
}
