//! Iterators, as results and as arguments.

use crate::errors::{Guard, LookupError};
use crate::objects::Counter;
use rustgo::export;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

/// Counts for ever, and holds a guard meanwhile.
#[export]
pub fn naturals() -> impl Iterator<Item = u64> {
    let guard = Guard;
    (0..).inspect(move |_| {
        let _held = &guard;
    })
}

#[export]
pub fn split_words(text: &str) -> Box<dyn Iterator<Item = &str> + '_> {
    Box::new(text.split(' '))
}

#[export]
pub fn parse_each<'a>(
    texts: &'a [&'a str],
) -> impl Iterator<Item = Result<i32, std::num::ParseIntError>> + 'a {
    texts.iter().map(|text| text.parse())
}

type Found<T> = Result<T, LookupError>;

#[export]
pub fn look_up_each(keys: Vec<String>) -> Result<impl Iterator<Item = Found<(u8, u8)>>, String> {
    if keys.is_empty() {
        return Err("no keys".into());
    }
    Ok(keys
        .into_iter()
        .map(|key| if key == "a" { Ok((1, 2)) } else { Err(LookupError::Missing { key }) }))
}

#[export]
pub fn countdown(from: usize) -> Result<impl DoubleEndedIterator<Item = Counter>, String> {
    Ok((0..from as u64).rev().map(Counter::new))
}

#[derive(Default)]
pub struct Shelf {
    entries: BTreeMap<String, u32>,
    pulled: AtomicU64,
}

#[export]
impl Shelf {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn put(&mut self, key: String, value: u32) {
        self.entries.insert(key, value);
    }

    pub fn extend(&mut self, entries: impl IntoIterator<Item = (String, u32)>) {
        self.entries.extend(entries);
    }

    pub fn put_first(&mut self, mut keys: Box<dyn Iterator<Item = String>>) {
        self.entries.extend(keys.next().map(|key| (key, 0)));
    }

    pub fn signed_values(&self) -> impl Iterator<Item = i32> {
        self.entries.values().map(|&value| value as i32)
    }

    pub fn pulled(&self) -> u64 {
        self.pulled.load(Ordering::Relaxed)
    }

    pub fn all(&self) -> impl Iterator<Item = (&str, u32)> {
        self.entries.iter().map(|(key, value)| {
            self.pulled.fetch_add(1, Ordering::Relaxed);
            (key.as_str(), *value)
        })
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut u32> {
        self.entries.values_mut()
    }
}

#[export]
pub fn sum_first(count: usize, numbers: impl Iterator<Item = usize>) -> usize {
    numbers.take(count).sum()
}

#[export]
pub fn first_on_thread<I>(mut texts: I) -> Option<String>
where
    I: Iterator<Item = String> + Send + 'static,
{
    std::thread::spawn(move || texts.next()).join().unwrap()
}

#[export]
pub fn pull_on_thread_then(mut numbers: impl Iterator<Item = i32> + Send, then: impl FnOnce()) {
    std::thread::scope(|scope| {
        scope.spawn(|| numbers.next());
    });
    then();
}

/// Keeps a sequence between calls.
pub struct Feed(Box<dyn Iterator<Item = i32> + Send>);

#[export]
impl Feed {
    pub fn new(numbers: impl Iterator<Item = i32> + Send + 'static) -> Self {
        Feed(Box::new(numbers))
    }

    pub fn pull(&mut self) -> Option<i32> {
        self.0.next()
    }
}

#[export]
pub fn doubled(numbers: impl Iterator<Item = i32>) -> impl Iterator<Item = i32> {
    numbers.map(|number| 2 * number)
}
