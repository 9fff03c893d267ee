//! `Duration` and `SystemTime`.

use super::{Leaf, Literal, Pass, Type};
use crate::record::Node;
use crate::shim::{Output, Reason, Refusal};
use crate::wire::{Decoder, Encoder};
use std::time::{Duration, SystemTime};

#[inline(always)]
pub(super) const fn nanoseconds(duration: Duration) -> i64 {
    if duration.as_nanos() > i64::MAX as u128 { i64::MAX } else { duration.as_nanos() as i64 }
}

// SAFETY: it travels as nanoseconds.
unsafe impl Type<'_> for Duration {
    const SHAPE: Node = Node::Text("duration");
    const PASS: Pass = Pass::Word { checked: true };
    const LITERAL: Literal = Literal::Duration;
    const LEAF: Leaf = Leaf::Word;

    #[inline(always)]
    unsafe fn check([word, _]: [u64; 2]) -> Result<(), Refusal> {
        if (word as i64) < 0 { Err(Reason::Negative.with(word)) } else { Ok(()) }
    }

    #[inline(always)]
    unsafe fn from_words(words: [u64; 2]) -> Self {
        Duration::from_nanos(words[0])
    }

    unsafe fn decode(decoder: &mut Decoder) -> Self {
        // SAFETY: the caller's promise.
        Duration::from_nanos(unsafe { decoder.read() })
    }

    fn encode(&self, encoder: &mut Encoder) {
        nanoseconds(*self).encode(encoder);
    }

    #[inline(always)]
    fn put(self, output: &mut Output) {
        nanoseconds(self).put(output);
    }
}

// Windows' own `SystemTime`, which the cgo backend has, starts in 1601. That instant means "no
// time" there, as year 1 does in Go, so each stands for the other.
const GO_ZERO: i64 = -62_135_596_800;
const WINDOWS_ZERO: i64 = -11_644_473_600;

// SAFETY: it travels as seconds since 1970 and nanoseconds to add, which may be negative.
unsafe impl Type<'_> for SystemTime {
    const SHAPE: Node = Node::Text("time");

    unsafe fn decode(decoder: &mut Decoder) -> Self {
        // SAFETY: the caller's promise.
        let (seconds, nanoseconds) = unsafe { (decoder.read::<i64>(), decoder.read::<i32>()) };
        let unset = cfg!(windows) && (seconds, nanoseconds) == (GO_ZERO, 0);
        let seconds = if unset { WINDOWS_ZERO } else { seconds };
        let whole = Duration::from_secs(seconds.unsigned_abs());
        let time = match seconds {
            ..0 => Self::UNIX_EPOCH.checked_sub(whole),
            _ => Self::UNIX_EPOCH.checked_add(whole),
        };
        time.and_then(|time| time.checked_add(Duration::from_nanos(nanoseconds as u64)))
            .expect("a time.Time is outside the range of this system's SystemTime")
    }

    fn encode(&self, encoder: &mut Encoder) {
        let (sign, span) = match self.duration_since(Self::UNIX_EPOCH) {
            Ok(after) => (1, after),
            Err(before) => (-1, before.duration()),
        };
        let seconds = i64::from(sign) * span.as_secs().try_into().unwrap_or(i64::MAX);
        let unset = cfg!(windows) && (seconds, span.subsec_nanos()) == (WINDOWS_ZERO, 0);
        (if unset { GO_ZERO } else { seconds }).encode(encoder);
        (sign * span.subsec_nanos() as i32).encode(encoder);
    }
}

/// Implements [`Type`] for an instant that holds the seconds from `$first` to `$last`.
#[cfg(any(feature = "chrono", feature = "jiff"))]
macro_rules! instant {
    ($type:ty, $first:expr, $last:expr, $join:expr, $split:expr) => {
        // SAFETY: it travels as a `SystemTime` does.
        unsafe impl Type<'_> for $type {
            const SHAPE: Node = Node::List(&[
                Node::Text("time"),
                Node::Int($first as u64),
                Node::Int($last as u64),
            ]);

            unsafe fn decode(decoder: &mut Decoder) -> Self {
                // SAFETY: the caller's promise.
                let (seconds, nanoseconds) = unsafe { <(i64, i32)>::decode(decoder) };
                $join(seconds, nanoseconds).expect("Go refuses a time outside the range")
            }

            fn encode(&self, encoder: &mut Encoder) {
                <(i64, i32)>::encode(&$split(self), encoder);
            }
        }
    };
}

#[cfg(feature = "chrono")]
instant!(
    chrono::DateTime<chrono::Utc>,
    Self::MIN_UTC.timestamp(),
    Self::MAX_UTC.timestamp(),
    |seconds, nanoseconds| Self::from_timestamp(seconds, nanoseconds as u32),
    |time: &Self| (time.timestamp(), time.timestamp_subsec_nanos() as i32)
);

// These are the seconds of `MIN` and `MAX`, which jiff does not give as constants.
#[cfg(feature = "jiff")]
instant!(jiff::Timestamp, -377_705_023_201_i64, 253_402_207_200_i64, Self::new, |time: &Self| (
    time.as_second(),
    time.subsec_nanosecond()
));
