//! Keeps objects that are not `Send` on the Rust thread that made them, their *home*.
//!
//! A call that may make such an object gets a new home, unless an argument has one. One call runs
//! in a home at a time. It lets others in only while it [pauses](pause) for Go, where to Rust they
//! are calls from a closure. The thread ends with its last object.
//!
//! An object that is `Send` but not `Sync` is a *guest* of a home while a loop or an object
//! borrows it by `&`. Those objects live there too, even if they are `Send`: one may hold the `&` behind
//! a test of the thread.

mod pause;
#[cfg(not(feature = "cgo"))]
mod swapped;
#[cfg(feature = "cgo")]
pub(crate) mod worker;

pub(crate) use pause::{AT_HOME, BETWEEN_ITEMS, pause};
#[cfg(not(feature = "cgo"))]
use swapped::Thread;
#[cfg(feature = "cgo")]
use worker::Thread;

use super::claim::{self, Claim, Held};
use super::lock::Lock;
use super::proof::is_borrower;
use crate::record::Node;
use crate::shim::{Interrupted, Reason, Status};
use std::cell::{Cell, UnsafeCell};
use std::collections::VecDeque;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::ptr;
use std::sync::atomic::AtomicU64;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The Rust threads on which a type, or an export, can be used.
#[derive(Clone, Copy)]
pub enum Threads {
    /// It is `Send` and `Sync`.
    Any,
    /// It may have a home: as a guest if it is not `Sync`, or as the borrower of one.
    Guest,
    /// It is not `Send`.
    Home,
}

impl Threads {
    /// Ends the shape of an object or an exported type.
    pub const fn describe(send: bool, sync: bool) -> Node {
        let threads = match (send, sync) {
            (true, true) => Threads::Any,
            (true, false) => Threads::Guest,
            (false, _) => Threads::Home,
        };
        Node::Pair("threads", threads as u64)
    }

    /// The strictest among some shapes and their parts.
    pub const fn of(mut shapes: &[Node]) -> Threads {
        let mut strictest = Threads::Any;
        while let [shape, rest @ ..] = shapes {
            let threads = match shape {
                Node::Pair(tag, number) if matches!(tag.as_bytes(), b"threads") => {
                    [Threads::Any, Threads::Guest, Threads::Home][*number as usize]
                }
                Node::List(parts) => match Threads::of(parts) {
                    Threads::Any if is_borrower(shape) => Threads::Guest,
                    threads => threads,
                },
                _ => Threads::Any,
            };
            if threads as u8 > strictest as u8 {
                strictest = threads;
            }
            shapes = rest;
        }
        strictest
    }
}

/// A Rust thread that any goroutine can run calls on. It is reused and never freed, since a call
/// that races with the closing of its last object may still come to it.
#[repr(C, align(64))]
pub struct Home {
    /// Go waits for this as for a cell's.
    lock: Lock,
    /// Where a cell has its value. A waiter in Go would take 0 for a closed object.
    open: usize,
    /// While a visitor may come in, the token of the pause that lets it. Otherwise 0.
    pause: AtomicU64,

    // The rest belongs to the call that is inside.
    /// The token with which that came in, or 0 if it has the lock.
    token: Cell<u64>,
    /// The objects that live here, and the loops that will come back.
    members: Cell<usize>,
    /// How many of those are such loops.
    loops: Cell<usize>,
    /// What the thread holds before a call has locked its objects.
    held: Held,
    thread: UnsafeCell<Option<Thread>>,
}

// SAFETY: the lock and the pause's token let one call at a time reach the fields that are not atomic.
unsafe impl Sync for Home {}

/// Oldest first, so that the calls that were still on their way to one are gone.
static VACANT: Mutex<VecDeque<&'static Home>> = Mutex::new(VecDeque::new());

fn vacant() -> MutexGuard<'static, VecDeque<&'static Home>> {
    VACANT.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Home {
    /// The home that this thread is, if any.
    #[inline]
    pub(super) fn current() -> Option<&'static Home> {
        // SAFETY: a home is never freed.
        unsafe { ptr::with_exposed_provenance::<Home>(claim::home() as usize).as_ref() }
    }

    #[inline(always)]
    pub(super) fn address(&self) -> u64 {
        ptr::from_ref(self).expose_provenance() as u64
    }

    #[inline(always)]
    pub(super) fn lock(&self) -> &Lock {
        &self.lock
    }

    /// Starts a thread, and enters it.
    #[inline(never)]
    fn found() -> &'static Home {
        let thread = Thread::new();
        let reused = vacant().pop_front();
        let home = match reused {
            Some(home) if home.lock.try_exclusive().is_ok() => home,
            busy => {
                vacant().extend(busy);
                Home::build()
            }
        };
        // SAFETY: the lock is held.
        unsafe { (*home.thread.get()).insert(thread).settle(&home.held) };
        home
    }

    fn build() -> &'static Home {
        let home = Box::leak(Box::new(Home {
            lock: Lock::taken(),
            open: 1,
            pause: AtomicU64::new(0),
            token: Cell::new(0),
            members: Cell::new(0),
            loops: Cell::new(0),
            held: Held::nothing(),
            thread: UnsafeCell::new(None),
        }));
        home.held.home = home.address();
        home
    }

    /// # Safety
    ///
    /// The caller is inside, and the thread has not ended.
    #[inline(always)]
    unsafe fn thread(&self) -> &Thread {
        // SAFETY: the caller's promise.
        unsafe { (*self.thread.get()).as_ref().unwrap_unchecked() }
    }

    #[inline(always)]
    fn try_enter(&self) -> bool {
        self.lock.try_exclusive().is_ok() || self.try_visit(false)
    }

    /// Undoes `try_enter`.
    #[inline(always)]
    fn step_out(&self) {
        if self.token.get() == 0 { self.lock.unlock_exclusive() } else { self.end_visit() }
    }

    /// Ends a call.
    #[inline(always)]
    fn leave(&'static self) {
        if self.members.get() == 0 && self.token.get() == 0 {
            self.vacate()
        } else {
            self.step_out()
        }
    }

    #[inline(never)]
    fn vacate(&'static self) {
        // SAFETY: the lock is held, and with no member left no call is paused here.
        let thread = unsafe { (*self.thread.get()).take() };
        self.lock.unlock_exclusive();
        vacant().push_back(self);
        drop(thread);
    }

    /// Counts a new member. The caller is inside.
    pub(super) fn add_member(&self) {
        self.members.set(self.members.get() + 1);
    }

    /// Undoes `add_member`. The caller is inside.
    pub(super) fn remove_member(&self) {
        self.members.set(self.members.get() - 1);
    }
}

/// A call's being inside a home.
#[must_use]
pub struct Stay(&'static Home);

impl Stay {
    /// Enters the home of the claimed objects. If they have none and `threads` needs one, it is new.
    ///
    /// # Safety
    ///
    /// The cells outlive the call.
    #[inline(always)]
    pub unsafe fn begin(claims: &[Claim], threads: Threads) -> Result<Option<Stay>, Status> {
        let mut found: Option<(&'static Home, &Claim)> = None;
        for claim in claims {
            match (claim.home()?, found) {
                (Some(home), None) => found = Some((home, claim)),
                (Some(home), Some((other, first))) if !ptr::eq(home, other) => {
                    let wait = claim.wait_for_loop().or_else(|| first.wait_for_loop());
                    return Err(wait.unwrap_or(claim.refuse(Reason::Thread)));
                }
                _ => {}
            }
        }
        let Some((home, claim)) = found else {
            return Ok(matches!(threads, Threads::Home).then(|| Stay(Home::found())));
        };
        if !home.try_enter() {
            return Err(claim.wait_for(home.address()));
        }
        // Only a call inside takes an object out of its home, so from here on the answer stands.
        if claim.lives_in(home.address()) {
            return Ok(Some(Stay(home)));
        }
        home.step_out();
        Err(claim.retry())
    }

    /// Runs `body` on the home's thread, and leaves.
    ///
    /// # Safety
    ///
    /// Whatever `body` captures or returns may go to another thread, while this one waits.
    #[inline(always)]
    pub unsafe fn run<R>(self, body: impl FnOnce() -> R) -> R {
        let body = || {
            crate::runtime::enter();
            body()
        };
        // `std` counts a thread's panics, so one must be caught on the thread where it began.
        // SAFETY: the call is inside, and `catch` does not unwind.
        let outcome = unsafe { self.0.thread().run(&self.0.held, || Interrupted::catch(body)) };
        self.0.leave();
        outcome.unwrap_or_else(|interrupted| interrupted.resume())
    }
}

/// A closure and its result, in a form that a C function can pass on.
struct Task<F, R> {
    body: ManuallyDrop<F>,
    result: MaybeUninit<R>,
}

type Start = unsafe extern "C" fn(*mut ());

impl<F: FnOnce() -> R, R> Task<F, R> {
    /// # Safety
    ///
    /// `carry` calls its first argument once with its second, and waits for that.
    #[inline(always)]
    unsafe fn pass(body: F, carry: impl FnOnce(Start, *mut ())) -> R {
        let mut task = Task { body: ManuallyDrop::new(body), result: MaybeUninit::uninit() };
        carry(Self::start, (&raw mut task).cast());
        // SAFETY: `start` has run.
        unsafe { task.result.assume_init() }
    }

    unsafe extern "C" fn start(task: *mut ()) {
        // SAFETY: `pass` made the task, and this is its one start.
        unsafe {
            let task = &mut *task.cast::<Self>();
            task.result.write(ManuallyDrop::take(&mut task.body)());
        }
    }
}
