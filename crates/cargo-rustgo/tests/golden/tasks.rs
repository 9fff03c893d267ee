//! Async functions and methods.

use rustgo::export;
use std::pin::Pin;

#[export]
pub async fn parse(text: &str) -> Result<u8, std::num::ParseIntError> {
    text.parse()
}

#[export]
pub trait Clock: Send + Sync {
    fn tick(&self) -> Pin<Box<dyn Future<Output = u64> + Send + '_>>;
}

#[export]
pub async fn ticks(clock: &dyn Clock) -> impl Iterator<Item = u64> {
    0..clock.tick().await
}

#[export]
pub fn same_clock(clock: Box<dyn Clock>) -> Box<dyn Clock> {
    clock
}
