//! The rest of `std`'s types, types that travel as others, and methods from traits.

use crate::plain::count;
use crate::values::{Point, Shape, echo};
use rustgo::export;
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::fmt;
use std::io::{self, BufRead, Read, Seek, SeekFrom, Write};
use std::net::{IpAddr, SocketAddr};
use std::num::NonZero;
use std::ops::Range;
use std::sync::Arc;
use std::time::SystemTime;

#[export]
#[derive(Debug)]
pub struct Assorted {
    pub wide: Vec<(u128, i128)>,
    pub sets: (HashSet<String>, BTreeSet<(u8, char)>),
    pub sequences: (VecDeque<Point>, Box<[String]>, Arc<[Shape]>),
    pub texts: (Box<str>, Arc<str>),
    pub span: Range<usize>,
    pub peers: BTreeMap<SocketAddr, IpAddr>,
    pub times: HashMap<SystemTime, u8>,
}

echo! {
    echo_u128: u128, echo_i128: i128, echo_nonzero_i128: NonZero<i128>, echo_assorted: Assorted,
    echo_set: HashSet<i16>, echo_deque: VecDeque<u32>, echo_boxed_slice: Box<[usize]>,
    echo_arc_slice: Arc<[u8]>, echo_cow_slice: Cow<'a, [u16]>, echo_cow_strings: Cow<'a, [String]>,
    echo_boxed_str: Box<str>, echo_arc_str: Arc<str>, echo_span: Range<u8>, echo_ip: IpAddr,
    echo_socket: SocketAddr, echo_times: HashMap<SystemTime, u8>, echo_nonzero: NonZero<usize>,
    echo_nonzeros: &'a [NonZero<i8>], echo_nested_nonzero: Vec<Option<NonZero<u32>>>,
    echo_price: Price, echo_prices: BTreeMap<String, Vec<Price>>, echo_even: Even,
}

#[export]
pub const BATCH: NonZero<u16> = NonZero::new(8).unwrap();

#[export]
pub fn show_more(
    big: (u128, i128, Option<i128>),
    netip: (IpAddr, SocketAddr),
    span: Range<i8>,
) -> String {
    format!("{big:?} {netip:?} {span:?}")
}

/// Returns a queue whose elements lie in two runs.
#[export]
pub fn wrapped_queues() -> Vec<VecDeque<u8>> {
    let mut queue = VecDeque::from([2, 3]);
    queue.push_front(1);
    vec![queue]
}

#[export]
pub fn rotate(queue: &mut VecDeque<u8>) {
    queue.push_front(0);
}

#[export(via = String, Display, PartialEq, Ord)]
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Price {
    cents: u64,
}

impl fmt::Display for Price {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "${}", String::from(self.clone()))
    }
}

impl From<Price> for String {
    fn from(price: Price) -> String {
        format!("{}.{:02}", price.cents / 100, price.cents % 100)
    }
}

impl TryFrom<String> for Price {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Price, Self::Error> {
        Ok(Price { cents: text.replace('.', "").parse()? })
    }
}

#[export]
impl Price {
    pub fn double(&mut self) -> &mut Self {
        self.cents *= 2;
        self
    }
}

#[export(via = u32)]
#[derive(Clone)]
pub struct Even(u32);

impl From<Even> for u32 {
    fn from(even: Even) -> u32 {
        even.0
    }
}

impl TryFrom<u32> for Even {
    type Error = &'static str;

    fn try_from(number: u32) -> Result<Even, &'static str> {
        if number.is_multiple_of(2) { Ok(Even(number)) } else { Err("odd") }
    }
}

#[export]
pub fn spend(_counter: crate::objects::Counter, _price: Price) -> Result<(), String> {
    Ok(())
}

#[export]
pub fn quote_price(
    ask: impl Fn() -> Result<(Vec<Price>, Vec<String>), rustgo::Error>,
) -> Result<usize, rustgo::Error> {
    ask().map(|(prices, _)| prices.len())
}

#[export(Display, PartialEq, Ord)]
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    Latest,
    Numbered(Vec<u8>),
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Version::Latest => f.write_str("latest"),
            Version::Numbered(parts) => write!(f, "v{parts:?}"),
        }
    }
}

#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sentence(String, Option<Box<Sentence>>);

impl fmt::Display for Sentence {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[export(Display, PartialEq, Ord)]
impl Sentence {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn word(&mut self, word: &str) -> &mut Self {
        self.0 += word;
        self
    }

    pub fn nonempty(&self) -> Result<&Self, &'static str> {
        if self.0.is_empty() { Err("empty") } else { Ok(self) }
    }

    pub fn inner(&mut self) -> &Self {
        self.1.get_or_insert_default()
    }
}

#[export]
pub struct Link {
    pub next: Vec<Link>,
    pub marked: bool,
}

#[export]
impl Link {
    pub fn last(&mut self) -> &mut Self {
        if self.next.is_empty() { self } else { self.next[0].last() }
    }
}

#[export]
pub fn first_and_last(mut file: impl Read + Seek) -> io::Result<(Vec<u8>, Vec<u8>, u64)> {
    let (mut first, mut last) = (vec![0; 64], Vec::new());
    let count = file.read(&mut first)?;
    let at = file.seek(SeekFrom::End(-2))?;
    file.read_to_end(&mut last)?;
    Ok((first[..count].into(), last, at))
}

#[export]
pub fn answer_line(peer: &mut (impl Read + Write)) -> io::Result<()> {
    let mut question = String::new();
    peer.read_to_string(&mut question)?;
    write!(peer, "{question}!")
}

#[export]
pub fn read_lines(from: Box<dyn BufRead>) -> io::Result<Vec<String>> {
    from.lines().collect()
}

#[derive(Debug)]
pub struct Outer<'a>(&'a str, io::Error);

impl fmt::Display for Outer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "cannot load {}", self.0)
    }
}

impl std::error::Error for Outer<'_> {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&self.1)
    }
}

#[export]
pub fn open_file(path: &str) -> io::Result<()> {
    std::fs::File::open(path).map(drop)
}

#[export]
pub fn load_file(path: &str) -> Result<(), Outer<'_>> {
    open_file(path).map_err(|error| Outer(path, error))
}

#[export]
pub fn create_twice(path: &str) -> Result<(), Box<dyn std::error::Error + '_>> {
    Err(Box::new(Outer(path, io::ErrorKind::AlreadyExists.into())))
}

#[export]
pub enum Layered {
    Keys(Vec<String>),
    Around(Box<Layered>),
}

impl fmt::Display for Layered {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("layered")
    }
}

#[export]
pub fn fail_in_layers() -> Result<(), Layered> {
    Err(Layered::Around(Box::new(Layered::Keys(vec!["k".into()]))))
}

#[export]
pub fn wrap_in_layers(step: impl Fn() -> Result<(), rustgo::Error>) -> Result<(), rustgo::Error> {
    step()
}
