//! Errors and panics.

use crate::objects::Counter;
use rustgo::export;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};

#[export]
pub struct SyntaxError {
    pub line: usize,
    pub expected: &'static str,
    pub error: String,
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}: expected {}, found {}", self.line, self.expected, self.error)
    }
}

#[export]
pub enum LookupError {
    Empty,
    Missing { key: String },
}

impl fmt::Display for LookupError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            LookupError::Empty => write!(f, "empty key"),
            LookupError::Missing { key } => write!(f, "no key {key:?}"),
        }
    }
}

#[export]
pub enum Code {
    Busy = 16,
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "resource busy")
    }
}

#[export]
pub struct Rejected {
    pub counter: Counter,
}

impl fmt::Display for Rejected {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "rejected at {}", self.counter.get())
    }
}

type Lookup<T> = Result<T, LookupError>;

#[export]
pub fn parse_int(text: &str) -> Result<i64, std::num::ParseIntError> {
    text.parse()
}

#[export]
pub fn parse_pair(text: &str) -> Result<Option<(u8, String)>, Box<dyn std::error::Error>> {
    text.split_once('=').map(|(number, name)| Ok((number.parse()?, name.into()))).transpose()
}

#[export]
pub fn expect_digit(found: String) -> Result<(), SyntaxError> {
    if found == "1" {
        Ok(())
    } else {
        Err(SyntaxError { line: 3, expected: "a digit", error: found })
    }
}

#[export]
pub fn look_up(key: &str) -> Lookup<Vec<String>> {
    Err(if key.is_empty() { LookupError::Empty } else { LookupError::Missing { key: key.into() } })
}

#[export]
pub fn acquire() -> Result<[u8; 4], Code> {
    Err(Code::Busy)
}

#[export]
pub fn reject(counter: Counter) -> Result<(), Rejected> {
    Err(Rejected { counter })
}

static UNWOUND: AtomicU64 = AtomicU64::new(0);

/// Counts its drops.
pub struct Guard;

impl Drop for Guard {
    fn drop(&mut self) {
        UNWOUND.fetch_add(1, Ordering::Relaxed);
    }
}

#[export]
pub fn guards_dropped() -> u64 {
    UNWOUND.load(Ordering::Relaxed)
}

#[export]
pub fn explode(words: Vec<String>) -> Result<u8, String> {
    let _guard = Guard;
    panic!("boom: {}", words.join(" "))
}

#[export]
pub fn explode_with_number() -> ! {
    std::panic::panic_any(7)
}

#[export]
pub fn explode_on_thread() {
    std::panic::resume_unwind(std::thread::spawn(|| panic!("elsewhere")).join().unwrap_err())
}

#[export]
pub fn explode_twice() {
    struct Bomb;
    impl Drop for Bomb {
        fn drop(&mut self) {
            panic!("in the destructor")
        }
    }
    let _bomb = Bomb;
    panic!("first")
}

#[export]
pub struct BadToken<'a> {
    pub token: &'a str,
    pub offsets: &'a [u32],
    pub expected: &'static str,
}

impl fmt::Display for BadToken<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} at {:?} is no {}", self.token, self.offsets, self.expected)
    }
}

#[export]
pub fn expect_name(token: &str) -> Result<(), BadToken<'_>> {
    Err(BadToken { token, offsets: &[1], expected: "name" })
}
