//! `Duration` and `SystemTime`.

use super::{Leaf, Pass, Type};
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
    const PASS: Pass = Pass::Count;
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

// SAFETY: it travels as seconds since 1970 and nanoseconds to add, which may be negative.
unsafe impl Type<'_> for SystemTime {
    const SHAPE: Node = Node::Text("time");

    unsafe fn decode(decoder: &mut Decoder) -> Self {
        // SAFETY: the caller's promise.
        let (seconds, nanoseconds) = unsafe { (decoder.read::<i64>(), decoder.read::<i32>()) };
        let whole = Duration::from_secs(seconds.unsigned_abs());
        let time = if seconds < 0 { Self::UNIX_EPOCH - whole } else { Self::UNIX_EPOCH + whole };
        time + Duration::from_nanos(nanoseconds as u64)
    }

    fn encode(&self, encoder: &mut Encoder) {
        let (sign, span) = match self.duration_since(Self::UNIX_EPOCH) {
            Ok(after) => (1, after),
            Err(before) => (-1, before.duration()),
        };
        (i64::from(sign) * span.as_secs().try_into().unwrap_or(i64::MAX)).encode(encoder);
        (sign * span.subsec_nanos() as i32).encode(encoder);
    }
}
