//! Objects.

use rustgo::export;
use std::cell::Cell;
use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicI64, Ordering::SeqCst};
use std::time::Duration;

static LIVE: AtomicI64 = AtomicI64::new(0);

#[export]
pub fn live_counters() -> i64 {
    LIVE.load(SeqCst)
}

/// Its halves are equal whenever no `&mut` call is in progress.
pub struct Counter([u64; 2]);

impl Drop for Counter {
    fn drop(&mut self) {
        LIVE.fetch_sub(1, SeqCst);
        assert_ne!(self.0[0], 666, "unlucky");
    }
}

/// Counts things.
#[export]
impl Counter {
    pub fn new(start: u64) -> Self {
        LIVE.fetch_add(1, SeqCst);
        Counter([start; 2])
    }

    pub fn parse(text: &str) -> Result<Option<Self>, std::num::ParseIntError> {
        if text.is_empty() { Ok(None) } else { Ok(Some(Self::new(text.parse()?))) }
    }

    pub fn get(&self) -> u64 {
        assert_eq!(self.half(0), self.half(1));
        self.half(0)
    }

    pub fn add(&mut self, amount: u64) {
        for half in &mut self.0 {
            *std::hint::black_box(half) += amount;
        }
    }

    pub fn merge(&mut self, other: &Counter) {
        self.add(other.get().min(1));
    }

    pub fn equals(&self, other: &Self) -> bool {
        self.get() == other.get()
    }

    pub fn absorb(&mut self, other: Counter, note: &str) -> Result<(), String> {
        self.add(other.get() + note.len() as u64);
        Ok(())
    }

    pub fn finish(self) -> u64 {
        self.get()
    }

    fn half(&self, index: usize) -> u64 {
        *std::hint::black_box(&self.0[index])
    }

    #[cfg(any())]
    pub fn absent(&self, _: u128) {}
}

mod more {
    use super::Counter;
    use std::time::Duration;

    #[rustgo::export]
    impl Counter {
        pub fn inspect(&self, visit: impl FnOnce()) -> u64 {
            visit();
            self.get()
        }

        pub fn modify(&mut self, visit: impl FnOnce()) {
            visit();
        }

        pub fn modify_on_thread(&mut self, visit: impl FnOnce() + Send) {
            if let Err(payload) = std::thread::scope(|scope| scope.spawn(visit).join()) {
                std::panic::resume_unwind(payload)
            }
        }

        pub fn fail(&mut self) {
            panic!("failed")
        }

        #[rustgo::export(blocking)]
        pub fn read_slowly(&self, time: Duration) {
            std::thread::sleep(time);
        }

        #[rustgo::export(blocking)]
        pub fn write_slowly(&mut self, time: Duration) {
            std::thread::sleep(time);
        }
    }
}

#[export]
pub struct Entry {
    pub name: String,
    pub counter: Option<Counter>,
}

#[export]
pub fn make_entries(names: Vec<String>) -> Vec<Entry> {
    (0..)
        .zip(names)
        .map(|(index, name)| Entry { name, counter: (index > 0).then(|| Counter::new(index)) })
        .collect()
}

#[export]
pub fn consume_entries(entries: Vec<Entry>) -> Result<u64, String> {
    Ok(entries.into_iter().filter_map(|entry| entry.counter).map(Counter::finish).sum())
}

#[export]
pub fn sum_counters(counters: &[&Counter], extra: Option<&Counter>) -> u64 {
    counters.iter().chain(&extra).map(|counter| counter.get()).sum()
}

#[export]
pub fn add_to_all(counters: Vec<&mut Counter>, amount: &Counter) {
    counters.into_iter().for_each(|counter| counter.add(amount.get()));
}

/// Not `Sync`, so even `&self` calls must exclude each other.
pub struct Tally(Cell<u64>);

#[export]
impl Tally {
    #[allow(clippy::new_without_default)]
    pub fn new() -> Tally {
        Tally(Cell::new(0))
    }

    pub fn tick(&self, also: &Tally) -> u64 {
        let next = std::hint::black_box(self.0.get()) + 1;
        std::thread::sleep(Duration::from_micros(u64::from(next.is_multiple_of(500))));
        self.0.set(next);
        also.0.get()
    }
}

/// Reads and writes at most three bytes at a time, and holds ten.
pub struct Pipe(Vec<u8>);

#[export]
impl Pipe {
    pub fn open() -> Pipe {
        Pipe(Vec::new())
    }

    /// Fails if bytes are unread.
    pub fn close(self) -> Result<(), String> {
        if self.0.is_empty() { Ok(()) } else { Err(format!("{} bytes unread", self.0.len())) }
    }
}

#[export]
impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = (&self.0[..self.0.len().min(3)]).read(buffer)?;
        self.0.drain(..count);
        Ok(count)
    }
}

#[export]
impl Write for Pipe {
    fn write(&mut self, buffer: &[u8]) -> io::Result<usize> {
        if buffer.first() == Some(&b'!') {
            return Err(io::Error::other("no shouting"));
        }
        self.0.write(&buffer[..buffer.len().min(3).min(10 - self.0.len())])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[export]
pub fn get_indirectly(twice: &&Counter, optional: &Option<&Counter>) -> (u64, u64) {
    (twice.get(), optional.map_or(0, Counter::get))
}

static ON_HASH: std::sync::Mutex<Option<Box<dyn Fn() + Send>>> = std::sync::Mutex::new(None);

/// Calls Go when it is hashed, which is while the arguments are being built.
#[export]
#[derive(PartialEq, Eq)]
pub struct NosyKey(pub u8);

impl std::hash::Hash for NosyKey {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {
        ON_HASH.lock().unwrap().take().inspect(|call| call());
    }
}

#[export]
pub fn on_hash(call: impl Fn() + Send + 'static) {
    *ON_HASH.lock().unwrap() = Some(Box::new(call));
}

#[export]
pub fn get_after_hashing(_keys: std::collections::HashMap<NosyKey, u8>, counter: &Counter) -> u64 {
    counter.get()
}
