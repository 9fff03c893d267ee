//! Work that goes on, or goes wrong, where no Go caller sees it.

use rustgo::export;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::{self, JoinHandle};

/// Owns a thread, which it joins when it ends.
pub struct Worker(Option<JoinHandle<()>>);

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.0.take().map(JoinHandle::join);
    }
}

#[export]
impl Worker {
    pub fn new(work: impl FnOnce() + Send + 'static) -> Self {
        Worker(Some(thread::spawn(work)))
    }

    pub fn that_panics() -> Self {
        Self::new(|| panic!("the worker fell"))
    }

    pub fn is_finished(&self) -> Result<bool, String> {
        Ok(self.0.as_ref().is_some_and(JoinHandle::is_finished))
    }

    pub fn touch(&mut self) {}

    /// Holds the object while `inside` runs.
    pub fn occupy(&mut self, inside: impl FnOnce()) {
        inside()
    }

    pub fn stop(self) {}
}

#[export]
pub fn stop_workers(workers: Vec<Worker>) {
    drop(workers)
}

/// Catches a task's panic, as an executor on the caller's thread does, and then goes on.
#[export]
pub fn catch_a_task(go_on: impl FnOnce()) {
    let _ = catch_unwind(|| panic!("the task fell"));
    go_on()
}

/// Catches the callback's panic, and never drops it.
#[export]
pub fn leak_a_panic(task: impl FnOnce()) {
    std::mem::forget(catch_unwind(AssertUnwindSafe(task)));
}

/// Runs `first`, and then panics in a destructor.
#[export]
pub fn explode_after(first: impl FnOnce()) {
    struct Bomb;
    impl Drop for Bomb {
        fn drop(&mut self) {
            panic!("in the destructor")
        }
    }
    let _bomb = Bomb;
    first()
}
