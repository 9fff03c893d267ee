//! The searches behind the Go package. They give offsets, from which Go cuts its results.

#![forbid(unsafe_code)]

use regex::bytes::{Captures, Match, Regex, RegexBuilder};
use rustgo::GoStr;

/// The most memory that a compiled pattern may take. Go's parser has the same limit.
const SIZE_LIMIT: usize = 128 << 20;
/// Go's parser allows 1000 levels, and one of those can be several here.
const NEST_LIMIT: u32 = 4000;

/// A compiled pattern, in the regex crate's syntax.
pub struct Engine {
    regex: Regex,
    /// Whether the pattern can match the empty text inside a character, which Go never does.
    can_split_chars: bool,
}

#[rustgo::export(name = "engine")]
impl Engine {
    /// Compiles a pattern.
    pub fn new(pattern: &str) -> Result<Engine, regex::Error> {
        let regex =
            RegexBuilder::new(pattern).size_limit(SIZE_LIMIT).nest_limit(NEST_LIMIT).build()?;
        // To an assertion, the inside of one character is like that of any other. The clone keeps
        // this thread from becoming the one that the crate favours.
        let inside = regex.clone().find_at("é".as_bytes(), 1);
        Ok(Engine { regex, can_split_chars: inside.is_some_and(|found| found.start() == 1) })
    }

    /// Reports whether there is a match.
    pub fn is_match(&self, text: &GoStr) -> bool {
        if self.can_split_chars { self.find(text).is_some() } else { self.regex.is_match(text) }
    }

    /// Returns the start and end of the first match.
    pub fn find(&self, text: &GoStr) -> Option<(usize, usize)> {
        self.matches(text).next().map(|found| (found.start(), found.end()))
    }

    /// Returns the number of matches.
    pub fn count(&self, text: &GoStr) -> usize {
        // The crate's own count does not look for where each match starts.
        match self.can_split_chars {
            true => self.matches(text).count(),
            false => self.regex.find_iter(text).count(),
        }
    }

    /// Returns the start and end of the first `groups` groups of each match, or -1 for a group that
    /// took no part. Group 0 is the match. A negative `limit` means all matches.
    pub fn find_all(&self, text: &GoStr, groups: usize, limit: isize) -> Vec<isize> {
        let limit = limit.cast_unsigned();
        let mut offsets = Vec::new();
        let mut add = |found: Option<Match>| {
            let ends = found.map(|found| [found.start(), found.end()].map(usize::cast_signed));
            offsets.extend(ends.unwrap_or([-1, -1]));
        };
        if groups == 1 {
            self.matches(text).take(limit).map(Some).for_each(add);
        } else {
            let wanted = |all: &Captures| all.get(0).is_some_and(|whole| is_whole(text, &whole));
            for all in self.regex.captures_iter(text).filter(wanted).take(limit) {
                (0..groups).for_each(|group| add(all.get(group)));
            }
        }
        offsets
    }
}

impl Engine {
    /// Successive matches by Go's rules.
    fn matches<'a>(&'a self, text: &'a [u8]) -> impl Iterator<Item = Match<'a>> {
        self.regex.find_iter(text).filter(move |found| is_whole(text, found))
    }
}

/// Whether a match leaves every character whole. Only an empty one may not.
fn is_whole(text: &[u8], found: &Match) -> bool {
    !found.is_empty() || !splits_char(text, found.end())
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
