//! Methods so short that their stubs run them, with a brief lock or none.

use rustgo::export;
use std::cell::Cell;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

static DROPPED: AtomicU64 = AtomicU64::new(0);

thread_local! {
    static MARK: Cell<u64> = const { Cell::new(0) };
}

#[export]
pub fn dropped_balances() -> u64 {
    DROPPED.load(SeqCst)
}

/// Its pans hold the same, unless a reader meets a writer or a drop.
pub struct Balance {
    left: Box<u64>,
    right: Box<u64>,
    notches: [u64; 2],
}

impl Drop for Balance {
    fn drop(&mut self) {
        *self.left = !*self.right;
        DROPPED.fetch_add(1, SeqCst);
    }
}

impl Default for Balance {
    fn default() -> Self {
        Self::new()
    }
}

#[export]
impl Balance {
    pub fn new() -> Self {
        Balance { left: Box::new(0), right: Box::new(0), notches: [5, 7] }
    }

    pub fn tilt(&self) -> u64 {
        *self.left ^ *self.right
    }

    pub fn weight(&self) -> u64 {
        *self.left
    }

    pub fn notch(&self, index: usize) -> u64 {
        self.notches[index]
    }

    pub fn label(&self) -> usize {
        self.left.to_string().len()
    }

    pub fn load(&mut self, weight: u64) {
        *self.left += weight;
        *self.right += weight;
    }

    pub fn load_around(&mut self, between: impl FnOnce()) {
        *self.left += 1;
        between();
        *self.right += 1;
    }

    pub fn empty(self) -> u64 {
        *self.left
    }

    pub fn dial(&mut self) -> Dial<'_> {
        Dial(self)
    }
}

pub struct Dial<'a>(&'a mut Balance);

#[export]
impl Dial<'_> {
    pub fn tilt(&self) -> u64 {
        self.0.tilt()
    }
}

/// Is not `Sync`.
#[derive(Default)]
pub struct Abacus(Cell<u64>);

#[export]
impl Abacus {
    pub fn new() -> Self {
        Abacus::default()
    }

    pub fn add(&self, n: u64) -> u64 {
        self.0.replace(self.0.get() + n)
    }

    pub fn rod(&self) -> Rod<'_> {
        Rod(self, Rc::default())
    }
}

/// Is not `Send`.
pub struct Rod<'a>(&'a Abacus, Rc<()>);

#[export]
impl Rod<'_> {
    pub fn mark(&self) {
        MARK.set(MARK.get() + 1);
    }

    pub fn marks(&self) -> u64 {
        MARK.get()
    }

    pub fn add(&self, n: u64) -> u64 {
        self.0.add(n)
    }

    pub fn add_mut(&mut self, n: u64) -> u64 {
        self.0.add(n)
    }

    pub fn add_around(&self, between: impl FnOnce()) -> usize {
        let before = self.0.0.get();
        between();
        self.0.0.set(before + 1);
        Rc::strong_count(&self.1)
    }

    pub fn beads(&self) -> impl Iterator<Item = u8> {
        0..1
    }
}
