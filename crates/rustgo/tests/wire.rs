//! Fuzzes the decoder. It trusts Go to have checked the message, so it gets every kind of valid
//! one, and must give back the value and stop at its end.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Debug;
use std::time::{Duration, UNIX_EPOCH};

use arbtest::arbitrary::{Result, Unstructured};
use rustgo::__private::{Decoder, Encoder, Type};

/// The sizes of the headers in `docs/wire.md`.
const TO_GO: usize = 24;
const TO_RUST: usize = 32;
const END: u64 = 0x0123_4567_89ab_cdef;

fn round_trip<T: Type<'static> + PartialEq + Debug>(value: T, misalignment: usize) {
    let mut encoder = Encoder::new();
    value.encode(&mut encoder);
    END.encode(&mut encoder);
    let start = std::ptr::with_exposed_provenance::<u8>(encoder.message() as usize);
    // SAFETY: a message starts with its length, and lasts as long as the encoder.
    let sent = unsafe { std::slice::from_raw_parts(start, start.cast::<u64>().read() as usize) };
    let message = [&vec![0; misalignment + TO_RUST], &sent[TO_GO..]].concat();

    let mut decoder = Decoder::new(message[misalignment..].as_ptr());
    // SAFETY: the message holds these two values, and they are dropped before it and the decoder.
    unsafe {
        assert_eq!(T::decode(&mut decoder), value);
        assert_eq!(u64::decode(&mut decoder), END);
    }
}

fn every_type(input: &mut Unstructured) -> Result<()> {
    let shift = input.int_in_range(0..=7)?;
    round_trip::<(u8, i64, bool, char, u16, isize)>(input.arbitrary()?, shift);
    round_trip::<Vec<Option<(String, [u16; 3])>>>(input.arbitrary()?, shift);
    round_trip::<BTreeMap<String, Vec<u64>>>(input.arbitrary()?, shift);
    round_trip::<HashMap<(u8, bool), Box<Option<char>>>>(input.arbitrary()?, shift);
    round_trip::<[Vec<Vec<[u32; 0]>>; 2]>(input.arbitrary()?, shift);

    let (numbers, texts): (Vec<u64>, Vec<String>) = input.arbitrary()?;
    let (numbers, texts): (&'static [u64], &'static [String]) = (numbers.leak(), texts.leak());
    round_trip((1u8, numbers, texts, texts.first().map(String::as_str)), shift);

    let span = Duration::from_nanos(input.arbitrary::<u64>()? >> 1);
    round_trip((span, UNIX_EPOCH + span, UNIX_EPOCH - Duration::from_secs(span.as_secs())), shift);
    Ok(())
}

#[test]
fn fuzz_messages() {
    const INPUT_SIZE: u64 = 2048;
    if ["ARBTEST_BUDGET_MS", "ARBTEST_SEED"].iter().any(|name| std::env::var_os(name).is_some()) {
        return arbtest::arbtest(every_type).size_max(INPUT_SIZE as u32).run();
    }
    (1..=500).for_each(|case| arbtest::arbtest(every_type).seed(case << 32 | INPUT_SIZE).run());
}
