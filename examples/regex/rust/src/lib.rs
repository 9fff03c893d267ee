//! The searches behind the Go package. They give offsets, from which Go cuts its results.

#![forbid(unsafe_code)]

use std::ops::Range;

use regex::bytes::{CaptureLocations, Regex, RegexBuilder};
use rustgo::GoStr;

/// The most memory that a compiled pattern may take. Go's parser has the same limit.
const SIZE_LIMIT: usize = 128 << 20;
/// Go's parser allows 1000 levels, and one of those can be several here.
const NEST_LIMIT: u32 = 4000;

/// A compiled pattern, in the regex crate's syntax.
pub struct Engine {
    regex: Regex,
    /// Whether the pattern has `\B`, the one assertion that holds inside a character.
    can_split_chars: bool,
}

#[rustgo::export(name = "engine")]
impl Engine {
    /// Compiles a pattern.
    #[rustgo::export(blocking)]
    pub fn new(pattern: &str) -> Result<Engine, regex::Error> {
        let regex =
            RegexBuilder::new(pattern).size_limit(SIZE_LIMIT).nest_limit(NEST_LIMIT).build()?;
        Ok(Engine { regex, can_split_chars: pattern.contains(r"\B") })
    }

    /// Reports whether there is a match.
    pub fn is_match(&self, text: &GoStr) -> bool {
        if self.can_split_chars { self.find(text).is_some() } else { self.regex.is_match(text) }
    }

    /// Returns the start and end of the first match.
    pub fn find(&self, text: &GoStr) -> Option<(usize, usize)> {
        Matches::new(self, text, None).next().map(|found| (found.start, found.end))
    }

    /// Returns the number of matches.
    pub fn count(&self, text: &GoStr) -> usize {
        Matches::new(self, text, None).count()
    }

    /// Returns the start and end of the first `groups` groups of each match, or -1 for a group that
    /// took no part. Group 0 is the match. A negative `limit` means all matches.
    pub fn find_all(&self, text: &GoStr, groups: usize, limit: isize) -> Vec<isize> {
        let locations = (groups > 1).then(|| self.regex.capture_locations());
        let mut matches = Matches::new(self, text, locations);
        let mut offsets = Vec::new();
        for _ in 0..limit.cast_unsigned() {
            let Some(found) = matches.next() else { break };
            offsets.extend([found.start, found.end].map(usize::cast_signed));
            for group in 1..groups {
                offsets.extend(match matches.groups.as_ref().and_then(|all| all.get(group)) {
                    Some((start, end)) => [start, end].map(usize::cast_signed),
                    None => [-1, -1],
                });
            }
        }
        offsets
    }
}

/// Successive matches by Go's rules: an empty one neither abuts the last, nor splits a character.
struct Matches<'a> {
    regex: &'a Regex,
    text: &'a [u8],
    /// The groups of the latest match, if they are wanted.
    groups: Option<CaptureLocations>,
    position: usize,
    last_end: Option<usize>,
}

impl<'a> Matches<'a> {
    fn new(engine: &'a Engine, text: &'a [u8], groups: Option<CaptureLocations>) -> Self {
        Matches { regex: &engine.regex, text, groups, position: 0, last_end: None }
    }
}

impl Iterator for Matches<'_> {
    type Item = Range<usize>;

    #[inline]
    fn next(&mut self) -> Option<Range<usize>> {
        while self.position <= self.text.len() {
            let found = match &mut self.groups {
                Some(groups) => self.regex.captures_read_at(groups, self.text, self.position)?,
                None => self.regex.find_at(self.text, self.position)?,
            };
            let end = found.end();
            self.position = end + usize::from(found.is_empty());
            if !found.is_empty() || (self.last_end != Some(end) && !splits_char(self.text, end)) {
                self.last_end = Some(end);
                return Some(found.range());
            }
        }
        None
    }
}

/// Whether `offset` lies inside a character that is valid UTF-8.
fn splits_char(text: &[u8], offset: usize) -> bool {
    let is_continuation = |index: &usize| text.get(*index).is_some_and(|byte| byte >> 6 == 0b10);
    if !is_continuation(&offset) {
        return false;
    }
    let Some(start) = (offset.saturating_sub(3)..offset).rfind(|index| !is_continuation(index))
    else {
        return false;
    };
    let end = start + text[start].leading_ones() as usize;
    end > offset && text.get(start..end).is_some_and(|bytes| str::from_utf8(bytes).is_ok())
}
