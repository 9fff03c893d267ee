//! Small structs, which travel as their fields.

use crate::plain::count;
use crate::values::{Celsius, Color};
use rustgo::export;
use std::time::Duration;

/// Has as many words as such an argument may.
#[export]
#[derive(Debug)]
pub struct Parcel {
    pub sender: String,
    pub weight: usize,
    pub contents: Vec<u8>,
    pub color: Color,
    pub mark: char,
    pub heat: Celsius,
}

/// Is small enough to be a result as well.
#[export]
pub struct Stamp {
    pub is_used: bool,
    pub text: String,
    pub age: Duration,
}

/// Has padding, so it is not flat.
#[export]
pub struct Reading(pub i8, pub f64);

#[export]
pub struct Prefix<'a> {
    pub text: &'a str,
    pub rest: usize,
}

#[export]
pub fn describe_parcel(parcel: Parcel) -> String {
    count();
    format!("{parcel:?}")
}

/// Its argument `time` hides the Go package that the result's `age` needs.
#[export]
pub fn age_stamp(time: u8, stamp: Stamp, by: Reading) -> Result<Option<Stamp>, String> {
    let age = stamp.age + Duration::from_secs_f64(by.1) * time.into();
    match by.0 {
        ..0 => Err(format!("{} cannot get younger", stamp.text)),
        0 => Ok(None),
        1.. => Ok(Some(Stamp { age, is_used: !stamp.is_used, ..stamp })),
    }
}

#[export]
pub fn negate_both(first: Reading, second: Reading) -> (Reading, u8, Reading) {
    let negate = |Reading(a, b)| Reading(a.wrapping_neg(), -b);
    (negate(first), 7, negate(second))
}

#[export]
pub fn prefix_of(text: &str, length: usize) -> Prefix<'_> {
    Prefix { text: &text[..length], rest: text.len() - length }
}
