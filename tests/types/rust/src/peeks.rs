//! Methods that take a brief lock, or none.

use rustgo::export;
use std::cell::Cell;
use std::hint::black_box;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};

static DROPPED: AtomicU64 = AtomicU64::new(0);
static WATCHED: AtomicBool = AtomicBool::new(false);

thread_local! {
    static MARK: Cell<u64> = const { Cell::new(0) };
}

#[export]
pub fn dropped_balances() -> u64 {
    DROPPED.load(SeqCst)
}

#[export]
pub fn balance_is_watched() -> bool {
    WATCHED.load(SeqCst)
}

#[export]
pub fn end_balance_watch() {
    WATCHED.store(false, SeqCst);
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

    /// Reads until `end_balance_watch`, and then panics or returns the change in weight.
    pub fn watch(&self, pauses: bool, panics: bool) -> u64 {
        let before = *self.left;
        WATCHED.store(true, SeqCst);
        while WATCHED.load(SeqCst) {
            if pauses {
                std::thread::yield_now();
            }
        }
        assert!(!panics, "the watch is over");
        before ^ *black_box(self).left
    }

    /// Is `tilt` with some time between the pans.
    pub fn slow_tilt(&self, steps: u64, pauses: bool) -> u64 {
        let left = *self.left;
        (0..steps).for_each(|step| _ = black_box(step));
        if pauses {
            std::thread::yield_now();
        }
        left ^ *black_box(self).right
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

/// Keeps a func, and calls it from a method that takes none.
pub struct Bell(Box<dyn Fn() + Send + Sync>, u64);

#[export]
impl Bell {
    pub fn new(on_ring: impl Fn() + Send + Sync + 'static) -> Self {
        Bell(Box::new(on_ring), 0)
    }

    pub fn ring(&self, aloud: bool) -> u64 {
        if aloud {
            self.0();
        }
        self.1
    }

    pub fn tune(&mut self, pitch: u64) {
        self.1 = pitch;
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
