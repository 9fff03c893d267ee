//! Streams as results.

use crate::gate::{Tracked, pause, poll_gate, tracked};
use futures_core::Stream;
use futures_core::stream::BoxStream;
use std::error::Error;
use std::num::ParseIntError;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

/// Passes the gate, if there is one, before each item.
struct Gated<I>(Option<u32>, I, Tracked);

impl<I: Iterator + Unpin> Stream for Gated<I> {
    type Item = I::Item;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<I::Item>> {
        let Gated(gate, items, _tracked) = &mut *self;
        if let Some(gate) = gate {
            ready!(poll_gate(*gate, context.waker()));
        }
        Poll::Ready(items.next())
    }
}

#[rustgo::export]
pub fn count(gate: Option<u32>, end: u64) -> impl Stream<Item = u64> {
    Gated(gate, 0..end, tracked())
}

#[rustgo::export]
pub fn words(gate: u32, text: &str) -> impl futures_core::Stream<Item = (usize, &str)> {
    Gated(Some(gate), text.split(' ').enumerate(), tracked())
}

#[rustgo::export]
pub fn numbers(text: &str) -> BoxStream<'_, Result<u8, ParseIntError>> {
    Box::pin(Gated(None, text.split(' ').map(str::parse), tracked()))
}

#[rustgo::export]
pub async fn count_to(end: &str) -> Result<Pin<Box<dyn Stream<Item = u8> + Send>>, Box<dyn Error>> {
    pause().await;
    Ok(Box::pin(Gated(None, 0..end.parse()?, tracked())))
}

#[rustgo::export]
pub async fn letters(text: &str) -> impl Iterator<Item = char> {
    pause().await;
    text.chars()
}
