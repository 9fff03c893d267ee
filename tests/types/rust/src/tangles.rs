//! Attempts to break the rules for borrowing and for threads, or to make them hang.

use crate::homes::Twig;
use rustgo::{Error, export};
use std::cell::RefCell;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::thread::{self, ThreadId};

/// Is `Send` but not `Sync`.
#[derive(Default)]
pub struct Album(RefCell<Vec<u64>>, [u64; 2]);

#[export]
impl Album {
    pub fn new() -> Self {
        Album::default()
    }

    pub fn photo(&self) -> Photo<'_> {
        Photo(&self.1, thread::current().id())
    }

    pub async fn photo_later(&self) -> Photo<'_> {
        self.photo()
    }

    pub fn photo_beside(&self, _twig: &Twig) -> Photo<'_> {
        self.photo()
    }

    pub fn photos_then(&self, smudge: Smudge) -> (Vec<Photo<'_>>, Smudge) {
        (vec![self.photo(), self.photo()], smudge)
    }

    pub fn is_on(&self, thread: String) -> bool {
        format!("{:?}", thread::current().id()) == thread
    }

    pub fn add(&self, photo: u64) {
        self.0.borrow_mut().push(photo);
    }

    /// Names the thread once for each photo, those that are added meanwhile included.
    pub fn threads(&self) -> impl Iterator<Item = String> {
        let indices = (0..).take_while(|&index| index < self.0.borrow().len());
        indices.map(|_| format!("{:?}", thread::current().id()))
    }

    pub fn is_as_long_as(&self, other: &Album) -> bool {
        self.0.borrow().len() == other.0.borrow().len()
    }

    pub fn clear(&mut self) {
        self.0.get_mut().clear();
    }
}

/// Is `Send` and `Sync`, as it would be with a `&Album` behind a test of the thread.
pub struct Photo<'a>(&'a [u64; 2], ThreadId);

#[export]
impl<'a> Photo<'a> {
    pub fn is_home(&self) -> bool {
        thread::current().id() == self.1
    }

    pub async fn is_home_later(&mut self) -> bool {
        self.is_home()
    }

    pub fn thread(&self) -> String {
        format!("{:?}", self.1)
    }

    pub fn pixels(&self) -> impl Iterator<Item = u64> {
        self.0.iter().copied()
    }

    pub fn copy(&self) -> Photo<'a> {
        Photo(self.0, self.1)
    }
}

/// Panics on its way to Go if it is true.
#[export(via = bool)]
#[derive(Clone)]
pub struct Smudge(bool);

impl From<Smudge> for bool {
    fn from(smudge: Smudge) -> bool {
        assert!(!smudge.0, "smudged");
        false
    }
}

impl From<bool> for Smudge {
    fn from(panics: bool) -> Smudge {
        Smudge(panics)
    }
}

#[export]
pub fn try_twig(twig: &Twig, visit: impl FnOnce(Twig) -> Result<(), Error>) -> Result<(), Error> {
    visit(twig.sprout())
}

#[export]
pub fn try_album(_album: &mut Album, run: impl FnOnce() -> Result<(), Error>) -> Result<(), Error> {
    run()
}

#[export]
pub fn add_all(twig: &Twig, amounts: impl Iterator<Item = u64>) -> u64 {
    amounts.fold(0, |_, amount| twig.add(amount))
}

#[export]
pub fn graft_all(twig: &Twig, others: impl Iterator<Item = Twig>) -> usize {
    others.filter(|other| other.thread() == twig.thread()).count()
}

/// As in the `futures` crates.
pub trait Stream {
    type Item;

    fn poll_next(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>>;
}

impl<I: Iterator + Unpin> Stream for I {
    type Item = I::Item;

    fn poll_next(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Option<I::Item>> {
        Poll::Ready(self.next())
    }
}

#[export]
pub fn stream_sprouts(twig: &Twig, count: usize) -> impl Stream<Item = Twig> {
    (0..count).map(|_| twig.sprout())
}
