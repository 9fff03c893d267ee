//! Exports that take much memory, of the heap or of the stack.

use rustgo::export;
use std::collections::BTreeMap;
use std::hint::black_box;

pub struct Ballast(Vec<u8>);

#[export]
impl Ballast {
    pub fn new(bytes: usize) -> Self {
        Ballast(vec![1; bytes])
    }

    pub fn grow(&mut self, bytes: usize) {
        self.0.resize(self.0.len() + bytes, 1);
    }

    pub fn weight(&self) -> usize {
        self.0.len()
    }
}

/// Keeps 100 KB in large and small blocks, and 16 KB of its stack, during `wait`.
#[export]
pub fn hold_ballast(wait: impl FnOnce()) {
    let small: Vec<_> = (0..40).map(|index| vec![1_u8; 25 * index]).collect();
    let (large, local) = (vec![1_u8; 80_000], [1_u8; 16_000]);
    black_box((&small, &large, &local));
    wait();
}

/// Returns the error from starting a thread.
#[export]
pub fn try_spawn() -> Result<(), std::io::Error> {
    std::thread::Builder::new().spawn(|| ())?.join().unwrap();
    Ok(())
}

/// Holds itself in each way that a value can.
#[export]
pub struct Heavy {
    pub words: [u64; 512],
    pub boxed: Option<Box<Heavy>>,
    pub listed: Vec<Heavy>,
    pub mapped: BTreeMap<u8, Heavy>,
}

#[export]
pub fn echo_heavy(value: Heavy) -> Heavy {
    value
}

#[export]
pub fn echo_heavy_ref(value: &Heavy) -> &Heavy {
    value
}
