//! The heap.

use std::alloc::{self, Layout};
use std::hint::black_box;
use std::path::Path;
use std::sync::{Mutex, mpsc};
use std::thread;

use crate::Random;

checks!(
    random_use,
    random_use_in_threads,
    freed_by_another_thread,
    growing_and_shrinking,
    refusals
);

/// An allocation that is filled with one byte, and checks that it stays so.
struct Block {
    address: *mut u8,
    layout: Layout,
    fill: u8,
}

// SAFETY: a block owns its memory.
unsafe impl Send for Block {}

fn random_size(random: &mut Random) -> usize {
    let bits = match random.below(1000) {
        0..900 => 4 + random.below(8),
        900..997 => 12 + random.below(5),
        _ => 18 + random.below(5),
    };
    1 + random.below(1 << bits)
}

impl Block {
    fn new(random: &mut Random) -> Self {
        let align = if random.below(20) == 0 { 1 << random.below(21) } else { 8 };
        let layout = Layout::from_size_align(random_size(random), align).unwrap();
        let zeroed = random.below(4) == 0;
        // SAFETY: the size is not zero.
        let address =
            unsafe { if zeroed { alloc::alloc_zeroed(layout) } else { alloc::alloc(layout) } };
        let mut block = Self { address: black_box(address), layout, fill: 0 };
        block.verify(if zeroed { layout.size() } else { 0 });
        block.refill(random);
        block
    }

    fn verify(&self, length: usize) {
        assert!(!self.address.is_null() && self.address.addr().is_multiple_of(self.layout.align()));
        // SAFETY: callers have written that many bytes.
        let bytes = unsafe { std::slice::from_raw_parts(self.address, length) };
        assert_eq!(
            bytes.iter().fold(0, |wrong, byte| wrong | byte ^ self.fill),
            0,
            "{:?}",
            self.layout
        );
    }

    fn refill(&mut self, random: &mut Random) {
        self.fill = random.next() as u8;
        // SAFETY: the block has that size.
        unsafe { self.address.write_bytes(self.fill, self.layout.size()) };
    }

    fn resize(&mut self, random: &mut Random) {
        let (old, new) = (self.layout.size(), random_size(random));
        // SAFETY: the block has that layout, and the size is not zero.
        self.address = unsafe { alloc::realloc(self.address, self.layout, new) };
        self.layout = Layout::from_size_align(new, self.layout.align()).unwrap();
        self.verify(old.min(new));
        self.refill(random);
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        self.verify(self.layout.size());
        // SAFETY: the block has that layout.
        unsafe { alloc::dealloc(self.address, self.layout) };
    }
}

/// Allocates, resizes and frees at random, and leaves nothing allocated.
#[rustgo::export]
pub fn churn(seed: u64, steps: usize) {
    let mut random = Random(seed);
    let mut blocks: Vec<Option<Block>> = (0..2000).map(|_| None).collect();
    for _ in 0..steps {
        let slot = &mut blocks[random.below(2000)];
        match (slot.as_mut(), random.below(3)) {
            (None, _) => *slot = Some(Block::new(&mut random)),
            (Some(block), 0) => block.resize(&mut random),
            (Some(_), _) => *slot = None,
        }
    }
}

fn random_use(_: &Path) {
    churn(1, 100_000);
}

fn random_use_in_threads(_: &Path) {
    thread::scope(|scope| (0..8).for_each(|seed| drop(scope.spawn(move || churn(seed, 15_000)))));
}

fn freed_by_another_thread(_: &Path) {
    let (sender, receiver) = mpsc::sync_channel(500);
    thread::scope(|scope| {
        for seed in 0..4 {
            let (sender, mut random) = (sender.clone(), Random(seed));
            scope.spawn(move || {
                (0..10_000).for_each(|_| sender.send(Block::new(&mut random)).unwrap())
            });
        }
        drop(sender);
        let mut random = Random(9);
        assert_eq!(receiver.into_iter().map(|mut block| block.resize(&mut random)).count(), 40_000);
    });
}

fn growing_and_shrinking(_: &Path) {
    for _ in 0..2 {
        let mut numbers = Vec::new();
        (0..6_000_000u64).for_each(|n| black_box(&mut numbers).push(n));
        while !numbers.is_empty() {
            assert!(numbers.iter().copied().eq(0..numbers.len() as u64));
            numbers.truncate(numbers.len() / 3);
            numbers.shrink_to_fit();
        }
    }
}

fn refusals(_: &Path) {
    for length in [0, 100, 5000, 2 << 20] {
        let mut bytes = vec![7u8; length];
        for more in [1 << 60, isize::MAX as usize - length] {
            assert!(black_box(&mut bytes).try_reserve_exact(more).is_err());
        }
        assert_eq!(bytes, vec![7; length]);
    }
    // SAFETY: nothing is allocated.
    assert!(black_box(unsafe { libc::calloc(black_box(1 << 40), 1 << 40) }).is_null());
}

static HELD: Mutex<Vec<Vec<u8>>> = Mutex::new(Vec::new());

/// Allocates and touches `count` blocks of `size` bytes, until `release`.
#[rustgo::export]
pub fn hold(count: usize, size: usize) {
    *HELD.lock().unwrap() = (0..count).map(|_| vec![1; size]).collect();
}

/// Frees what `hold` allocated.
#[rustgo::export]
pub fn release() {
    *HELD.lock().unwrap() = Vec::new();
}

/// Frees all of that but the first block, which keeps its arena in use.
#[rustgo::export]
pub fn release_most() {
    let mut held = HELD.lock().unwrap();
    held.truncate(1);
    held.shrink_to_fit();
}

/// Survives an allocation that fails.
#[rustgo::export]
pub fn try_reserve(size: usize) -> bool {
    black_box(&mut Vec::<u8>::new()).try_reserve(size).is_ok()
}
