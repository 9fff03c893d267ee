//! Funcs, readers, writers and contexts.

use crate::errors::Guard;
use crate::objects::Counter;
use crate::values::{Color, Point, Shape};
use rustgo::{Context, Error, export};
use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::time::Instant;

#[export]
pub fn sum_over(count: u64, mut term: impl FnMut(u64) -> u64) -> u64 {
    let _guard = Guard;
    (0..count).map(&mut term).sum()
}

#[export]
pub fn fill(values: &mut [u64; 4], next: &dyn Fn(usize) -> u64) {
    for (index, value) in values.iter_mut().enumerate() {
        *value = next(index);
    }
}

#[export]
pub fn map_words<F>(text: &str, change: F) -> Vec<String>
where
    F: for<'w> Fn(&'w str, &[u8]) -> String,
{
    text.split(' ').map(|word| change(word, word.as_bytes())).collect()
}

#[export]
pub fn ask(
    answer: impl FnOnce(Shape) -> Result<Option<(Point, Vec<String>)>, Error>,
) -> Result<String, Error> {
    Ok(format!("{:?}", answer(Shape::Polygon(vec![Point { x: 1.0, y: 2.0 }]))?))
}

#[export]
pub fn edit(change: impl Fn(&mut [u8], &mut String) -> bool) -> (Vec<u8>, String, bool) {
    let (mut bytes, mut text) = (vec![1, 2, 3], String::from("a"));
    let answer = change(&mut bytes, &mut text);
    (bytes, text, answer)
}

#[export]
pub fn trade(exchange: impl FnOnce(Counter) -> Counter) -> u64 {
    exchange(Counter::new(1)).get()
}

#[export]
pub fn apply(
    mut x: i32,
    first: Option<impl Fn(i32) -> i32>,
    rest: Vec<Box<dyn Fn(i32) -> i32>>,
    log: Option<&mut dyn Write>,
) -> i32 {
    x = rest.iter().fold(first.map_or(x, |first| first(x)), |x, step| step(x));
    if let Some(log) = log {
        let _ = write!(log, "{x}");
    }
    x
}

#[export]
pub fn sum_on_threads(threads: u64, term: impl Fn(u64) -> u64 + Sync) -> u64 {
    let term = &term;
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..threads)
            .map(|index| scope.spawn(move || (0..100).map(|_| term(index)).sum::<u64>()))
            .collect();
        workers
            .into_iter()
            .map(|worker| {
                worker.join().unwrap_or_else(|payload| std::panic::resume_unwind(payload))
            })
            .sum()
    })
}

#[export]
pub fn survives(risky: impl Fn()) -> bool {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(risky)).is_ok()
}

/// Calls back again from a destructor, as a compressor that finishes its output does.
#[export]
pub fn call_twice(call: impl Fn(), writer: impl Write) {
    struct Again<F: Fn(), W: Write>(F, W);
    impl<F: Fn(), W: Write> Drop for Again<F, W> {
        fn drop(&mut self) {
            self.0();
            let _ = self.1.write(b"end");
        }
    }
    let again = Again(call, writer);
    again.0();
}

/// Hides its cause from `source`.
struct Wrapped(#[allow(dead_code)] Error);

impl std::fmt::Display for Wrapped {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "step failed")
    }
}

/// Fails with the callback's error wrapped (0), as text (1), or replaced (2).
#[export]
pub fn fail_after(
    how: u8,
    step: impl Fn() -> Result<(), Error>,
) -> Result<(), Box<dyn std::fmt::Display>> {
    step().map_err(|error| match how {
        0 => Box::new(Wrapped(error)) as Box<dyn std::fmt::Display>,
        1 => Box::new(format!("step: {error}")),
        _ => Box::new("something else"),
    })
}

#[export]
pub fn copy(mut to: impl Write, from: &mut impl Read) -> io::Result<u64> {
    let count = io::copy(from, &mut to)?;
    to.flush().map(|()| count)
}

#[export]
pub fn error_kind(mut from: impl Read) -> String {
    format!("{:?}", from.read(&mut [0]).map_err(|error| error.kind()))
}

#[export]
pub fn write_at_once(mut to: impl Write, data: &[u8]) -> io::Result<()> {
    to.write_all(data)
}

type Filter = Box<dyn Fn(&str) -> Result<String, Error> + Send + Sync>;

/// Keeps funcs and a writer.
pub struct Engine {
    filters: HashMap<String, Filter>,
    output: Box<dyn Write + Send + Sync>,
    failure: Option<Error>,
}

#[export]
impl Engine {
    pub fn new(output: impl Write + Send + Sync + 'static) -> Engine {
        Engine { filters: HashMap::new(), output: Box::new(output), failure: None }
    }

    pub fn add_filter(
        &mut self,
        name: String,
        filter: impl Fn(&str) -> Result<String, Error> + Send + Sync + 'static,
    ) {
        self.filters.insert(name, Box::new(filter));
    }

    pub fn filter(&self, name: &str, text: &str) -> Result<String, Error> {
        self.filters[name](text)
    }

    /// Once a filter has failed, fails with that error for good.
    pub fn render(&mut self, name: &str, text: &str) -> io::Result<()> {
        let result = self.failure.clone().map_or_else(|| self.filter(name, text), Err);
        self.failure = result.as_ref().err().cloned();
        self.output.write_all(result?.as_bytes())
    }

    pub fn close(mut self) {
        let _ = self.output.write_all(b".");
    }
}

#[export]
pub fn spin(ctx: &Context, started: impl FnOnce()) -> Result<(), Error> {
    started();
    loop {
        ctx.check()?;
    }
}

#[export]
pub fn context_state(ctx: &Context) -> (bool, Option<u64>) {
    (
        ctx.is_cancelled(),
        ctx.deadline().map(|deadline| deadline.saturating_duration_since(Instant::now()).as_secs()),
    )
}

/// Its funcs need no message, apart from the last.
#[export]
pub fn pick(
    color: impl Fn(f32, bool, char) -> Color,
    size: impl Fn(Color) -> Result<usize, Error>,
    sum: impl Fn(u8, u8, u8, u8) -> u8,
) -> Result<(usize, u8), Error> {
    Ok((size(color(1.5, true, 'é'))?, sum(1, 2, 3, 4)))
}
