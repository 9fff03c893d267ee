//! Structs, enums and collections.

use crate::plain::count;
use rustgo::{GoStr, export};
use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// A place in the plane.
#[export]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// Grows to the right.
    pub x: f64,
    pub y: f64,
}

#[export]
impl Point {
    #[export]
    pub const DIMENSIONS: u8 = 2;

    pub fn new(x: f64, y: f64) -> Self {
        Point { x, y }
    }

    pub fn length(&self) -> f64 {
        self.x.hypot(self.y)
    }

    pub fn shift(&mut self, by: Self) {
        (self.x, self.y) = (self.x + by.x, self.y + by.y);
    }
}

#[export]
#[derive(Clone, Copy, Debug)]
pub struct Range {
    pub start: usize,
    pub end: usize,
}

#[export]
#[derive(Debug)]
pub struct Padded(pub u8, pub u64, pub u16);

#[export]
#[derive(Debug)]
pub struct Hash([u8; 32]);

#[export]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct UserId(pub u32);

#[export]
#[derive(Debug)]
pub struct Celsius(pub f32);

#[export]
#[derive(Debug)]
pub struct Tags(pub Vec<String>);

#[export]
#[derive(Debug)]
pub struct Maybe(pub Option<u8>);

#[export]
#[derive(Debug)]
pub struct Unit;

#[export]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    Red,
    /// The colour of grass.
    Green = 5,
    #[cfg(any())]
    Absent,
    Blue,
}

#[export]
impl Color {
    pub fn next(self) -> Color {
        count();
        match self {
            Color::Red => Color::Green,
            Color::Green => Color::Blue,
            Color::Blue => Color::Red,
        }
    }

    pub fn is_warm(&self) -> bool {
        *self == Color::Red
    }
}

#[export]
#[derive(Clone, Copy, Debug)]
#[repr(i8)]
pub enum Sign {
    Minus = -1,
    Plus = 1,
}

#[export]
#[derive(Debug)]
pub enum Shape {
    Empty,
    Circle { center: Point, radius: f64 },
    Polygon(Vec<Point>),
    Group(Vec<Shape>, Option<Box<Shape>>),
}

#[export]
impl Shape {
    pub fn corners(&self) -> usize {
        if let Shape::Polygon(points) = self { points.len() } else { 0 }
    }
}

#[export]
#[derive(Debug)]
pub struct Tree {
    pub label: String,
    pub children: Vec<Self>,
    pub next: Option<Box<Tree>>,
}

#[export]
#[derive(Debug)]
pub struct Everything {
    pub numbers: (u8, u16, u32, u64, i8, i16, i32, i64, isize, f32, f64, bool),
    pub size: usize,
    pub letter: char,
    pub text: String,
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub grid: [[i16; 2]; 3],
    pub names: [String; 2],
    pub ranges: Vec<Range>,
    pub padded: Vec<Padded>,
    pub hash: Hash,
    pub user_ids: BTreeMap<UserId, Tags>,
    pub by_color: HashMap<Color, Vec<Sign>>,
    pub by_pair: BTreeMap<(u8, String), Celsius>,
    pub twice: Option<Option<u32>>,
    pub maybe: Maybe,
    pub shape: Shape,
    pub other_shape: Option<Shape>,
    pub tree: Tree,
    pub wait: Duration,
    pub when: SystemTime,
    pub units: Vec<((), Unit)>,
    #[cfg(any())]
    pub absent: u128,
}

#[export]
#[derive(Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub offsets: &'a [u32],
}

#[export]
pub struct Build {
    pub profile: &'static str,
}

#[export]
pub struct Secret(pub [u8; 4]);

impl Drop for Secret {
    fn drop(&mut self) {
        count();
    }
}

type Words<'a> = Vec<&'a str>;

macro_rules! echo {
    ($($name:ident: $type:ty,)*) => {$(
        #[export]
        #[allow(clippy::extra_unused_lifetimes)]
        pub fn $name<'a>(value: $type) -> $type {
            count();
            value
        }
    )*};
}

pub(crate) use echo;

echo! {
    echo_u8: u8, echo_u16: u16, echo_u32: u32, echo_u64: u64, echo_usize: usize,
    echo_i8: i8, echo_i16: i16, echo_i32: i32, echo_i64: i64, echo_isize: isize,
    echo_f32: f32, echo_f64: f64, echo_bool: bool, echo_char: char,
    echo_array: [u16; 5], echo_empty_array: [u8; 0], echo_string_array: [String; 2], echo_ref: &'a i64,
    echo_string: String, echo_str: &'a str, echo_cow: Cow<'a, str>, echo_go_str: &'a GoStr,
    echo_path: &'a Path, echo_path_buf: PathBuf, echo_duration: Duration, echo_time: SystemTime,
    echo_bytes: Vec<u8>, echo_floats: &'a [f64], echo_points: Vec<Point>, echo_ranges: &'a [Range],
    echo_strings: Vec<String>, echo_words: Words<'a>, echo_chunks: &'a [&'a [u16]],
    echo_map: HashMap<String, Vec<i32>>, echo_map_ref: &'a BTreeMap<i8, bool>,
    echo_options: Vec<Option<String>>, echo_pointers: Vec<Option<&'a [u8; 2]>>, echo_pairs: Vec<(char, usize)>,
    echo_point: Point, echo_point_ref: &'a Point, echo_range: Range, echo_padded: Padded, echo_hash: Hash,
    echo_user_id: UserId, echo_celsius: Celsius, echo_tags: Tags, echo_maybe: Maybe, echo_unit: Unit,
    echo_color: Color, echo_sign: Sign, echo_shape: Shape, echo_shape_ref: &'a Shape, echo_tree: Tree,
    echo_token: Token<'a>, echo_boxed: Box<u32>, echo_everything: Everything, echo_secret: Secret,
}

/// Shows what Rust sees, which an echo would not: it could err alike in both directions.
#[export]
pub fn show(
    a: Padded,
    b: Shape,
    c: Option<Option<u32>>,
    d: BTreeMap<UserId, Sign>,
    e: SystemTime,
) -> String {
    let since = e.duration_since(SystemTime::UNIX_EPOCH).map_err(|error| error.duration());
    format!("{a:?} {b:?} {c:?} {d:?} {since:?}")
}

#[export]
pub fn this_build() -> Build {
    Build { profile: "release" }
}

#[export]
pub fn total_length(words: &[&str], extra: Option<&str>, padded: &mut Padded) -> usize {
    padded.1 += 1;
    words.iter().chain(&extra).map(|word| word.len()).sum()
}

#[export]
pub fn shout(words: &mut [String], log: &mut Vec<u8>, fail: bool) -> Result<String, String> {
    words.iter_mut().for_each(|word| word.make_ascii_uppercase());
    log.push(words.len() as u8);
    if fail { Err("too loud".into()) } else { Ok(words.concat()) }
}

#[export]
pub fn scatter(source: &[u8], parts: Vec<&mut [u8]>, total: &mut u64, last: Option<&mut String>) {
    count();
    for (to, from) in parts.into_iter().flatten().zip(source) {
        (*to, *total) = (*from, *total + 1);
    }
    if let Some(last) = last {
        last.push('!');
    }
}

#[export]
pub fn bump(padded: &mut Padded, number: &mut u64) {
    count();
    (padded.0, *number) = (padded.0 + 1, *number + 1);
}

#[export]
pub fn chain(length: u32) -> Tree {
    let link = |next: Option<Tree>| Tree {
        label: String::new(),
        children: Vec::new(),
        next: next.map(Box::new),
    };
    (1..length).fold(link(None), |tree, _| link(Some(tree)))
}
