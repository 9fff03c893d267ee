//! Exports as people write them: none has an attribute, and none is shaped to be cheap.

use rustgo::export;
use std::cell::Cell;
use std::rc::Rc;

static TABLE: [u64; 8] = [2, 3, 5, 7, 11, 13, 17, 19];
const TEXT: &str = "nineteen bytes long";

#[export]
pub fn lookup(index: usize) -> u64 {
    TABLE[index]
}

#[export]
pub fn hash(input: &[u8]) -> u64 {
    input.iter().fold(0, |hash: u64, &byte| hash.wrapping_mul(31) ^ u64::from(byte))
}

#[export]
pub fn subtract(a: u64, b: u64) -> Result<u64, String> {
    a.checked_sub(b).ok_or_else(|| format!("{b} is more than {a}"))
}

#[export]
pub fn borrowed_text() -> &'static str {
    TEXT
}

#[export]
pub fn owned_text() -> String {
    TEXT.to_string()
}

#[export]
pub struct User {
    pub id: u32,
    pub name: String,
}

#[export]
pub fn echo(user: User) -> User {
    user
}

#[export]
pub fn repeat(count: u64, step: impl Fn(u64) -> u64) -> u64 {
    (0..count).fold(0, |value, _| step(value))
}

/// Has a `&mut self` method, so its getter must keep writers out.
pub struct Counter(u64);

#[export]
impl Counter {
    pub fn new(start: u64) -> Self {
        Counter(start)
    }

    pub fn get(&self) -> u64 {
        self.0
    }

    pub fn add(&mut self, amount: u64) {
        self.0 = self.0.wrapping_add(amount);
    }

    pub fn add_text(&mut self, digits: &str) {
        self.add(digits.parse().unwrap());
    }

    pub fn lend(&mut self) -> Lent<'_> {
        Lent(self)
    }
}

/// Borrows a counter.
pub struct Lent<'a>(&'a mut Counter);

#[export]
impl Lent<'_> {
    pub fn add(&mut self, amount: u64) {
        self.0.add(amount);
    }
}

/// A counter that is not `Send`.
pub struct Local(Rc<Cell<u64>>);

#[export]
impl Local {
    pub fn new(start: u64) -> Self {
        Local(Rc::new(Cell::new(start)))
    }

    pub fn get(&self) -> u64 {
        self.0.get()
    }

    pub fn add(&mut self, amount: u64) {
        self.0.set(self.0.get().wrapping_add(amount));
    }

    pub fn add_text(&mut self, digits: &str) {
        self.add(digits.parse().unwrap());
    }
}
