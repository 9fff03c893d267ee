//! Async functions.

use crate::gate::{open, pass, pause, tracked};
use futures_core::future::BoxFuture;
use std::collections::BTreeMap;
use std::future::{pending, poll_fn};
use std::io::Read;
use std::rc::Rc;
use std::task::{Poll, Waker};
use std::{fmt, thread};

#[rustgo::export]
pub async fn add(a: u64, b: u64) -> u64 {
    a + b
}

#[rustgo::export]
pub async fn never() {
    let _tracked = tracked();
    pending().await
}

#[rustgo::export]
pub async fn spin() -> u8 {
    let _tracked = tracked();
    loop {
        pause().await;
    }
}

/// Passes the gate `steps` times, with one more thing to drop each time.
#[rustgo::export]
pub async fn climb(gate: u32, steps: usize, kept: impl Fn() + Send + 'static) -> usize {
    let mut held = Vec::new();
    for _ in 0..steps {
        held.push(tracked());
        pass(gate).await;
        kept();
    }
    held.len()
}

/// Reads its arguments only after it has waited.
#[rustgo::export]
pub async fn join(gate: u32, text: &str, bytes: &[u8], array: &[u8; 4], list: &[&str]) -> String {
    pass(gate).await;
    format!("{text} {bytes:?} {array:?} {list:?}")
}

#[rustgo::export]
pub async fn reverse(gate: u32, to: &mut [u8], from: &[u8]) {
    pass(gate).await;
    to.iter_mut().zip(from.iter().rev()).for_each(|(to, from)| *to = *from);
}

#[rustgo::export]
pub async fn swap(a: &mut [u8], b: &mut [u8]) {
    a.swap_with_slice(b);
}

#[rustgo::export]
pub async fn shout(words: &mut Vec<String>) {
    pause().await;
    words.push("!".into());
}

#[rustgo::export]
pub async fn first_word(text: &str) -> Option<&str> {
    pause().await;
    text.split_whitespace().next()
}

#[rustgo::export]
#[derive(Debug)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

#[rustgo::export]
impl Point {
    pub async fn sum(&self, gate: u32) -> i32 {
        pass(gate).await;
        self.x + self.y
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "stuck at {},{}", self.x, self.y)
    }
}

/// Its results are written to variables on the goroutine's stack.
#[rustgo::export]
pub async fn flat(gate: u32) -> (Point, [u8; 64]) {
    pass(gate).await;
    (Point { x: 1, y: 2 }, [7; 64])
}

#[rustgo::export]
pub async fn tally(words: Vec<String>) -> Result<(BTreeMap<String, usize>, Vec<u16>), Point> {
    pause().await;
    if words.is_empty() {
        return Err(Point { x: 3, y: 4 });
    }
    Ok((words.iter().map(|word| (word.clone(), word.len())).collect(), vec![1, 2]))
}

#[rustgo::export]
pub async fn read_all(
    mut from: impl Read,
    each: &mut (dyn FnMut(u8) + Send),
) -> std::io::Result<()> {
    let mut byte = [0];
    while from.read(&mut byte)? == 1 {
        pause().await;
        each(byte[0]);
    }
    Ok(())
}

#[rustgo::export]
pub fn opaque(text: &str) -> impl Future<Output = usize> {
    let length = text.len();
    async move {
        pause().await;
        length
    }
}

#[rustgo::export]
pub fn boxed(text: &str) -> BoxFuture<'_, Result<u8, std::num::ParseIntError>> {
    Box::pin(async move { text.parse() })
}

#[rustgo::export]
pub async fn panic_after(pauses: u32) {
    let _tracked = tracked();
    for _ in 0..pauses {
        pause().await;
    }
    panic!("after {pauses}");
}

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0()
    }
}

/// When it is dropped it wakes itself, opens a gate, and calls Go.
#[rustgo::export]
pub async fn busy_drop(gate: u32, dropped: impl Fn(), panics: bool) {
    let waker: Waker = poll_fn(|context| Poll::Ready(context.waker().clone())).await;
    let _tracked = tracked();
    let _guard = OnDrop(|| {
        waker.wake_by_ref();
        open(gate, 1);
        dropped();
        assert!(!panics, "in a destructor");
    });
    pending().await
}

/// A thread of its own wakes it for each round, at any point of a poll.
#[rustgo::export]
pub async fn rally(rounds: u32) -> u32 {
    let (send, receive) = std::sync::mpsc::channel::<Waker>();
    let partner = thread::spawn(move || receive.into_iter().for_each(Waker::wake));
    let mut polls = 0;
    poll_fn(|context| {
        if polls == rounds {
            return Poll::Ready(());
        }
        polls += 1;
        send.send(context.waker().clone()).unwrap();
        Poll::Pending
    })
    .await;
    drop(send);
    partner.join().unwrap();
    polls
}

/// Is not `Send`. Returns whether it stayed on one thread.
#[rustgo::export]
pub async fn stay(gate: u32) -> bool {
    let start = Rc::new(thread::current().id());
    let _guard = OnDrop(|| assert_eq!(*start, thread::current().id()));
    pause().await;
    pass(gate).await;
    *start == thread::current().id()
}

#[rustgo::export]
pub struct Tag<'a> {
    pub text: &'a str,
    pub count: u8,
}

/// Its result travels as its fields.
#[rustgo::export]
pub async fn retag(gate: u32, tag: Tag<'_>) -> Tag<'_> {
    pass(gate).await;
    Tag { count: tag.count + 1, ..tag }
}
