//! Objects that are not `Send`. Each checks on every use that it is on the thread that made it.

use rustgo::export;
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Barrier, Mutex};
use std::task::Poll;
use std::thread::{self, ThreadId};

static THREADS: AtomicU64 = AtomicU64::new(1);
static RUNNING: Mutex<BTreeSet<u64>> = Mutex::new(BTreeSet::new());
static TWIGS: AtomicU64 = AtomicU64::new(0);
static STRAYS: AtomicU64 = AtomicU64::new(0);

struct Number(u64);

impl Number {
    fn next() -> Number {
        let number = THREADS.fetch_add(1, SeqCst);
        RUNNING.lock().unwrap().insert(number);
        Number(number)
    }
}

impl Drop for Number {
    fn drop(&mut self) {
        RUNNING.lock().unwrap().remove(&self.0);
    }
}

thread_local! {
    static NUMBER: Rc<Number> = Rc::new(Number::next());
}

/// Whether the thread-locals of that thread have been dropped.
#[export]
pub fn thread_has_ended(number: u64) -> bool {
    !RUNNING.lock().unwrap().contains(&number)
}

#[export]
pub fn twigs_alive() -> u64 {
    TWIGS.load(SeqCst)
}

/// Counts the uses and drops that were on the wrong thread.
#[export]
pub fn strays() -> u64 {
    STRAYS.load(SeqCst)
}

/// Shares a count with a thread-local, so that using it elsewhere would be a data race.
struct Birthplace(Rc<Number>, ThreadId);

impl Birthplace {
    fn here() -> Self {
        Birthplace(NUMBER.with(Rc::clone), thread::current().id())
    }

    fn check(&self) -> u64 {
        if !NUMBER.with(|own| Rc::ptr_eq(own, &self.0)) || thread::current().id() != self.1 {
            STRAYS.fetch_add(1, SeqCst);
        }
        self.0.0
    }
}

impl Drop for Birthplace {
    fn drop(&mut self) {
        self.check();
    }
}

async fn next_poll() {
    let mut polled = false;
    std::future::poll_fn(|context| {
        context.waker().wake_by_ref();
        if std::mem::replace(&mut polled, true) { Poll::Ready(()) } else { Poll::Pending }
    })
    .await
}

type Hook = Box<dyn Fn(Twig) -> u64>;

/// The twigs that come from one another share a total.
pub struct Twig {
    total: Rc<Cell<u64>>,
    hook: Option<Hook>,
    born: Birthplace,
}

impl Drop for Twig {
    fn drop(&mut self) {
        TWIGS.fetch_sub(1, SeqCst);
    }
}

#[export]
pub struct Fork {
    pub left: Twig,
    pub right: Twig,
}

#[export]
pub fn new_fork() -> Fork {
    let left = Twig::new();
    Fork { right: left.sprout(), left }
}

#[export]
pub fn each_new_twig(visit: impl Fn(Twig)) {
    visit(Twig::new());
    visit(Twig::new());
}

#[export]
pub fn twig_from_a_thread(visit: impl Fn(Twig) + Sync) {
    let outcome = thread::scope(|scope| scope.spawn(|| visit(Twig::new())).join());
    outcome.unwrap_or_else(|payload| std::panic::resume_unwind(payload))
}

#[export]
pub fn count_twigs(twigs: Vec<&Twig>) -> Result<usize, String> {
    for twig in &twigs {
        twig.born.check();
    }
    Ok(twigs.len())
}

impl Default for Twig {
    fn default() -> Self {
        Twig::new()
    }
}

#[export]
impl Twig {
    pub fn new() -> Self {
        Twig::sharing(Rc::default())
    }

    fn sharing(total: Rc<Cell<u64>>) -> Self {
        TWIGS.fetch_add(1, SeqCst);
        Twig { total, hook: None, born: Birthplace::here() }
    }

    pub fn sprout(&self) -> Twig {
        self.born.check();
        Twig::sharing(self.total.clone())
    }

    pub fn thread(&self) -> u64 {
        self.born.check()
    }

    pub fn add(&self, n: u64) -> u64 {
        self.born.check();
        self.total.set(self.total.get() + n);
        self.total.get()
    }

    pub fn reset(&mut self) -> Result<(), String> {
        self.total.set(0);
        Ok(())
    }

    pub fn graft(&self, other: Twig) -> Result<bool, String> {
        Ok(Rc::ptr_eq(&self.total, &other.total))
    }

    /// Returns what was added to the total meanwhile.
    pub fn visit(&self, visit: impl FnOnce(Twig)) -> u64 {
        let before = self.add(0);
        visit(self.sprout());
        self.add(0) - before
    }

    pub fn visit_from_a_thread(&self, visit: impl FnOnce() + Send) {
        thread::scope(|scope| {
            scope.spawn(visit);
        });
    }

    pub fn adopt(&self, make: impl FnOnce() -> Twig) -> u64 {
        make().thread()
    }

    pub fn set_hook(&mut self, hook: impl Fn(Twig) -> u64 + 'static) {
        self.hook = Some(Box::new(hook));
    }

    pub fn run_hook(&self) -> u64 {
        self.hook.as_ref().unwrap()(self.sprout())
    }

    pub fn sprouts(&self, count: usize) -> impl Iterator<Item = Twig> {
        (0..count).map(|_| self.sprout())
    }

    pub fn into_totals(self, count: usize) -> impl Iterator<Item = u64> {
        let total = self.total.clone();
        let born = Birthplace::here();
        (0..count).map(move |_| {
            born.check();
            total.replace(total.get() + 1)
        })
    }

    pub async fn open(total: String) -> Twig {
        let born = Birthplace::here();
        next_poll().await;
        born.check();
        Twig::sharing(Rc::new(total.parse::<u64>().unwrap().into()))
    }

    pub async fn add_later(&self, n: u64) -> u64 {
        next_poll().await;
        self.add(n)
    }

    pub async fn wither(&self, waiting: impl FnOnce()) {
        let _born = Birthplace::here();
        waiting();
        std::future::pending().await
    }

    pub fn snap(&self) {
        panic!("snapped");
    }

    pub fn is_panicking(&self) -> bool {
        thread::panicking()
    }

    /// Returns once another twig is in this method too.
    pub fn meet(&self) {
        static BOTH: Barrier = Barrier::new(2);
        BOTH.wait();
    }
}

/// `Send` but not `Sync`, as a database's connection is.
#[derive(Default)]
pub struct Diary {
    lines: RefCell<Vec<u64>>,
    /// The thread of the open pens, and their number.
    writers: Cell<(u64, usize)>,
}

#[export]
impl Diary {
    pub fn new() -> Self {
        Diary::default()
    }

    pub fn count(&self) -> usize {
        let (thread, pens) = self.writers.get();
        if pens != 0 && thread != NUMBER.with(|own| own.0) {
            STRAYS.fetch_add(1, SeqCst);
        }
        self.lines.borrow().len()
    }

    pub fn pen(&self) -> Pen<'_> {
        self.count();
        let born = Birthplace::here();
        self.writers.set((born.check(), self.writers.get().1 + 1));
        Pen { diary: self, born }
    }

    pub fn compare(&self, other: &Diary) -> Result<bool, String> {
        Ok(self.count() == other.count())
    }

    /// The future is `Send`, but making it uses the diary.
    pub fn count_later(&self) -> impl Future<Output = usize> + Send + use<> {
        std::future::ready(self.count())
    }

    pub fn draft(&mut self) -> Draft<'_> {
        Draft(self)
    }
}

pub struct Draft<'a>(&'a Diary);

#[export]
impl Draft<'_> {
    pub fn pen(&self) -> Pen<'_> {
        self.0.pen()
    }
}

pub struct Pen<'a> {
    diary: &'a Diary,
    born: Birthplace,
}

impl Drop for Pen<'_> {
    fn drop(&mut self) {
        self.diary.writers.update(|(thread, pens)| (thread, pens - 1));
    }
}

#[export]
impl<'a> Pen<'a> {
    pub fn note(&mut self, line: u64) -> u64 {
        self.diary.lines.borrow_mut().push(line);
        self.born.check()
    }

    pub fn another(&self) -> Pen<'a> {
        self.diary.pen()
    }

    pub fn visit(&self, visit: impl FnOnce()) {
        visit();
    }
}
