//! The steps of an async call: see "Tasks" in `docs/wire.md`.
//!
//! Go calls the shim once for each poll, with the same arguments. All that the call needs in between
//! lies in its *task*, on the heap.

use super::{Arguments, Call, deliver};
use crate::callback::GoValue;
use crate::numbers::Signal;
use crate::object::{self, Claim, LastingLocks, Stay, Threads, holds_borrower};
use crate::record::Node;
use crate::shim::exits::Exits;
use crate::shim::overlap::{self, Span};
use crate::shim::waker::{self, Alarm};
use crate::shim::{Signature, Status, catch, failure, late};
use crate::types::{Access, Pass};
use crate::wire::{Decoder, Encoder, Header};
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut};
use std::pin::Pin;
use std::ptr;
use std::task::{Context, Poll};

/// Set in the task word, the shim's last argument, once the context has ended.
const CANCEL: u64 = 1;

#[repr(C)]
struct Task<S, const N: usize, const W: usize, F> {
    alarm: Alarm,
    call: Call<'static, S, W>,
    lent: Lent<N>,
    future: F,
}

/// What the future borrows. The locks and copies are set only if the signature can need them.
struct Lent<const N: usize> {
    decoder: MaybeUninit<Decoder>,
    locks: MaybeUninit<LastingLocks<N>>,
    /// Stand for the inputs that overlap a `&mut`. Go's own copies would last for one poll.
    copies: MaybeUninit<Vec<Vec<u64>>>,
}

const fn locks<S: Signature>() -> bool {
    S::LAYOUT.has_objects || S::LAYOUT.takes_message
}

/// On 32-bit targets an input may also be copied to align it.
const fn copies<S: Signature>() -> bool {
    S::LAYOUT.has_exclusive_memory || size_of::<usize>() < 8
}

/// The [`Call`] in a task, as its future has it.
pub struct Awaiting<S, const W: usize>(*mut Call<'static, S, W>);

// SAFETY: the call goes wherever its future does, and what it keeps for the future is plain data.
unsafe impl<S, const W: usize> Send for Awaiting<S, W> {}

impl<S, const W: usize> Deref for Awaiting<S, W> {
    type Target = Call<'static, S, W>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        // SAFETY: the call outlives the future, and nothing else uses it during a poll.
        unsafe { &*self.0 }
    }
}

impl<S, const W: usize> DerefMut for Awaiting<S, W> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        // SAFETY: as above.
        unsafe { &mut *self.0 }
    }
}

impl<S: Signature, const W: usize> Awaiting<S, W> {
    /// What to return instead of calling the export, if the context had ended before the call.
    #[inline(always)]
    pub fn unwanted(&self) -> Option<Status> {
        // SAFETY: these are the words of this poll.
        (task_word::<S>(&self.words) == CANCEL)
            .then(|| unsafe { signal::<S>(&self.words, Signal::Dropped, 0) })
    }

    /// Returns a guard that passes the call to `last` when it is dropped, as a cancelled future is.
    ///
    /// # Safety
    ///
    /// The guard lies in the future.
    #[inline(always)]
    pub unsafe fn finally<F: Fn(&Call<'static, S, W>)>(&self, last: F) -> Afterwards<S, W, F> {
        Afterwards(Awaiting(self.0), last)
    }
}

/// See [`Awaiting::finally`].
pub struct Afterwards<S, const W: usize, F: Fn(&Call<'static, S, W>)>(Awaiting<S, W>, F);

impl<S, const W: usize, F: Fn(&Call<'static, S, W>)> Drop for Afterwards<S, W, F> {
    #[inline(always)]
    fn drop(&mut self) {
        self.1(&self.0)
    }
}

/// Asks whether the future `F` is `Send`, as a [`Probe`](crate::probe::Probe) would.
pub struct Mobility<F>(PhantomData<F>);

impl<F> Mobility<F> {
    /// Asks about the futures that a function makes.
    #[inline(always)]
    pub fn of<A>(_: impl FnOnce(A) -> F) -> Self {
        Mobility(PhantomData)
    }
}

impl<F: Send> Mobility<F> {
    /// Hides [`Immobile::is_send`].
    #[inline(always)]
    pub fn is_send(&self) -> bool {
        true
    }
}

/// The answer for any other future.
pub trait Immobile {
    /// It is not.
    #[inline(always)]
    fn is_send(&self) -> bool {
        false
    }
}

impl<F> Immobile for Mobility<F> {}

#[inline(always)]
fn task_word<S: Signature>(words: &[u64]) -> u64 {
    words[const { S::LAYOUT.first_result_pointer() } - 1]
}

/// # Safety
///
/// `words` are those that Go passed.
#[inline(always)]
unsafe fn signal<S: Signature>(words: &[u64], signal: Signal, address: u64) -> Status {
    // SAFETY: the caller's promise.
    unsafe { deliver::<S>(words, [0; 8], address | signal as u64) }
}

/// Runs the shim of an async export, whose future `body` makes.
///
/// # Safety
///
/// As for [`run`](super::run). `is_send` is true only if `F` is `Send`. Go keeps to the protocol,
/// and keeps what the arguments point to in place until the task has ended.
#[inline(always)]
pub unsafe fn run_task<S: Signature, const N: usize, const W: usize, F: Future<Output = Status>>(
    words: [u64; W],
    check: impl FnOnce(&mut Arguments<S, N, W>) -> Result<(), Status> + Copy,
    body: impl FnOnce(Awaiting<S, W>) -> F,
    is_send: bool,
) -> Status {
    // SAFETY: the caller's promise.
    catch(
        #[inline(always)]
        || unsafe {
            let is_send = is_send
                && const { !may_have_home::<S>() && !may_own_bound(S::SHAPES.split_at(2).1, false) };
            let step = {
                #[inline(always)]
                || {
                    crate::runtime::enter();
                    step(&words, check, body, is_send)
                }
            };
            let stay = match const { may_have_home::<S>() } && task_word::<S>(&words) != 0 {
                true => enter_home(&words, check),
                false => Ok(None),
            };
            let outcome = match stay {
                Ok(Some(stay)) => stay.run(step),
                Ok(None) => step(),
                Err(status) => Err(status),
            };
            let mut status = match outcome {
                Ok(status) => return status,
                Err(status) => status,
            };
            if const { S::LAYOUT.closes } {
                status = object::closing(status);
            }
            match status.kind() {
                Status::WAIT => signal::<S>(&words, Signal::Busy, failure::refusal(status)),
                _ => deliver::<S>(&words, [0; 8], failure::refusal(status)),
            }
        },
    )
}

/// Whether the call may have to run in a home. It then stays there from its first poll to its last.
const fn may_have_home<S: Signature>() -> bool {
    let (mut argument, shapes) = (0, S::SHAPES.split_at(2).1);
    while argument < shapes.len() {
        // A guest is borrowed, so only a `&` to it gets past the checks.
        let is_unique =
            matches!(S::LAYOUT.passes[argument], Pass::Object(Access::Exclusive | Access::Copied));
        let shape = &[shapes[argument]];
        if !is_unique && matches!(Threads::of(shape), Threads::Guest) || holds_borrower(shape) {
            return true;
        }
        argument += 1;
    }
    matches!(S::THREADS, Threads::Home)
}

/// Whether the task may own something that is bound to a thread, though its future is `Send`. It owns
/// the copies that references point to, and of a hasher or a `Serde<T>` no shape says if it is `Send`.
const fn may_own_bound(mut shapes: &[Node], is_lent: bool) -> bool {
    while let [shape, rest @ ..] = shapes {
        let found = match shape {
            Node::Text(tag) => is_lent && matches!(tag.as_bytes(), b"serde"),
            Node::Pair(tag, 1) => {
                matches!((tag.as_bytes(), is_lent), (b"lends", _) | (b"hasher", true))
            }
            Node::List([Node::Text(tag), parts @ ..]) => {
                let lends = matches!(tag.as_bytes(), b"ref" | b"mut" | b"slice" | b"mut slice");
                may_own_bound(parts, is_lent || lends)
            }
            Node::List(parts) => may_own_bound(parts, is_lent),
            _ => false,
        };
        if found {
            return true;
        }
        shapes = rest;
    }
    false
}

/// Enters the home of a call that is about to start, if it has one.
///
/// # Safety
///
/// As for [`run_task`].
unsafe fn enter_home<S: Signature, const N: usize, const W: usize>(
    words: &[u64; W],
    check: impl FnOnce(&mut Arguments<S, N, W>) -> Result<(), Status>,
) -> Result<Option<Stay>, Status> {
    let (spans, claims) = ([Span::default(); N], [Claim::NONE; N]);
    let mut arguments = Arguments { words: *words, spans, claims, signature: PhantomData };
    // Starting the task reports what is wrong.
    let _ = check(&mut arguments);
    let mut claims = arguments.claims.to_vec();
    // SAFETY: Go wrote the message, and keeps its objects alive. A task word above `CANCEL` is a handle.
    unsafe {
        if const { S::LAYOUT.takes_message } {
            let (message, length) =
                (message::<S>(words), words[const { S::LAYOUT.message_word() } + 1]);
            if let Header { status: 0, objects, .. } = message.read_unaligned() {
                claims = Claim::read(
                    &claims,
                    message.byte_add(length as usize).cast(),
                    objects as usize,
                );
            }
        }
        let threads = if S::LENDS { object::threads::<S>(&claims) } else { S::THREADS };
        Stay::begin(&claims, threads).inspect_err(|_| {
            drop((task_word::<S>(words) > CANCEL).then(|| GoValue::owning(task_word::<S>(words))));
        })
    }
}

/// Does what the task word asks. The error is a refusal or a wait.
///
/// # Safety
///
/// As for [`run_task`].
#[inline(always)]
unsafe fn step<S: Signature, const N: usize, const W: usize, F>(
    words: &[u64; W],
    check: impl FnOnce(&mut Arguments<S, N, W>) -> Result<(), Status> + Copy,
    body: impl FnOnce(Awaiting<S, W>) -> F,
    is_send: bool,
) -> Result<Status, Status>
where
    F: Future<Output = Status>,
{
    let word = task_word::<S>(words);
    // SAFETY: the word is 0, `CANCEL`, or what the last signal asked for.
    unsafe {
        // A future that is not `Send` must stay on this Rust thread, so Go waits in a callback.
        let mut sleeper = None;
        let task = match word {
            0 if !is_send => return Ok(signal::<S>(words, Signal::Stay, 0)),
            2.. if is_send => Owned::<S, N, W, F>::resume(word & !CANCEL, words),
            _ => {
                sleeper = (word > CANCEL).then(|| GoValue::owning(word));
                Owned::start(words, check, body)?
            }
        };
        let (held, cancelled) =
            (&raw const (*task.0).lent.locks, is_send && word > CANCEL && word & CANCEL != 0);
        let poll = {
            #[inline(always)]
            move || match cancelled {
                true => Ok(task.cancel(words)),
                false => task.poll(words, sleeper),
            }
        };
        if const { locks::<S>() } { LastingLocks::<N>::holding(held.cast(), poll) } else { poll() }
    }
}

/// A task, which ends when this is dropped.
struct Owned<S: Signature, const N: usize, const W: usize, F>(*mut Task<S, N, W, F>);

/// The same without its future.
struct Remains<S: Signature, const N: usize, const W: usize, F>(*mut Task<S, N, W, F>);

/// Runs a closure when it is dropped, also while a panic unwinds.
struct Finally<F: FnMut()>(F);

impl<F: FnMut()> Drop for Finally<F> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0()
    }
}

impl<S: Signature, const N: usize, const W: usize, F> Drop for Remains<S, N, W, F> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: these parts are set, and nothing borrows them any more. Of their destructors only
        // the decoder's runs the crate's own code. The call is an owner of the alarm until here.
        unsafe {
            let (task, lent) = (self.0, &raw mut (*self.0).lent);
            let _finally = Finally(
                #[inline(always)]
                || {
                    if const { locks::<S>() } {
                        (*lent).locks.assume_init_drop();
                    }
                    if const { copies::<S>() } {
                        (*lent).copies.assume_init_drop();
                    }
                    waker::release(task.cast());
                },
            );
            if const { S::LAYOUT.takes_message } {
                (*lent).decoder.assume_init_drop();
            }
        }
    }
}

impl<S: Signature, const N: usize, const W: usize, F> Drop for Owned<S, N, W, F> {
    #[inline(always)]
    fn drop(&mut self) {
        let _remains = Remains(self.0);
        // SAFETY: the task is whole. The rest of it goes even if the future's destructor panics.
        unsafe { (&raw mut (*self.0).future).drop_in_place() }
    }
}

impl<S: Signature, const N: usize, const W: usize, F: Future<Output = Status>> Owned<S, N, W, F> {
    /// Checks the arguments, and takes the locks. Nothing is changed if that fails.
    ///
    /// # Safety
    ///
    /// As for [`run_task`].
    #[inline(always)]
    unsafe fn start(
        words: &[u64; W],
        check: impl FnOnce(&mut Arguments<S, N, W>) -> Result<(), Status> + Copy,
        body: impl FnOnce(Awaiting<S, W>) -> F,
    ) -> Result<Self, Status> {
        let (mut words, mut copied) = (*words, Vec::new());
        let claims = loop {
            let (spans, claims) = ([Span::default(); N], [Claim::NONE; N]);
            let mut arguments = Arguments { words, spans, claims, signature: PhantomData };
            let mut checked = check(&mut arguments);
            if const { S::LAYOUT.has_exclusive_memory } {
                checked = checked.and_then(|()| overlap::check(&arguments.spans));
            }
            match checked {
                Ok(()) => break arguments.claims,
                Err(status) if status.kind() != Status::OVERLAP => return Err(status),
                // SAFETY: the status names an input that has been checked.
                Err(status) => copied.push(unsafe { separate::<S>(&mut words, status) }),
            }
        };

        let (message, mut all_claims) = (message::<S>(&words), Vec::new());
        // SAFETY: Go wrote the message, which starts with a header and ends with its objects. The
        // task's fields are written before they are used, and stay where they are.
        unsafe {
            if const { S::LAYOUT.takes_message } {
                let Header { status, value, objects, .. } = message.read_unaligned();
                if status != 0 {
                    return Err(Status { value, status });
                }
                if objects != 0 {
                    let length = words[const { S::LAYOUT.message_word() } + 1] as usize;
                    all_claims =
                        Claim::read(&claims, message.byte_add(length).cast(), objects as usize);
                }
            }
            let has_objects = const { S::LAYOUT.has_objects } || !all_claims.is_empty();
            let task = Alarm::allocate::<Task<S, N, W, F>>();
            let lent = &raw mut (*task).lent;
            let decoder = (*lent).decoder.write(Decoder::new(message.cast()));
            if const { locks::<S>() } {
                (*lent).locks.write(LastingLocks::new(claims, all_claims));
            }
            if const { copies::<S>() } {
                (*lent).copies.write(copied);
            }
            let remains = Remains(task);
            if has_objects {
                // Only the way for several objects checks their homes.
                let only =
                    const { if may_have_home::<S>() { None } else { S::LAYOUT.only_object() } };
                (*lent).locks.assume_init_mut().lock(only)?;
            }
            if const { S::LAYOUT.takes_message } {
                (&raw mut (*message).accepted).write_unaligned(1);
            }
            let call = &raw mut (*task).call;
            call.write(Call {
                words,
                decoder,
                receiver: 0,
                loans: ptr::null(),
                signature: PhantomData,
            });
            (&raw mut (*task).future).write(body(Awaiting(call)));
            std::mem::forget(remains);
            Ok(Owned(task))
        }
    }

    /// # Safety
    ///
    /// `address` is that of this shim's pending task, and `words` are this poll's.
    #[inline(always)]
    unsafe fn resume(address: u64, words: &[u64; W]) -> Self {
        let task = ptr::with_exposed_provenance_mut::<Task<S, N, W, F>>(address as usize);
        // The places for results may have moved with the goroutine's stack.
        let places = const { S::LAYOUT.first_result_pointer() };
        // SAFETY: the caller's promise.
        unsafe {
            (&mut (*task).call.words)[places..].copy_from_slice(&words[places..]);
            (*task).alarm.reset();
        }
        Owned(task)
    }

    /// Drops the future, and sends Go what it has left in the copies of `&mut` arguments.
    ///
    /// # Safety
    ///
    /// `words` are this poll's.
    #[inline(always)]
    unsafe fn cancel(self, words: &[u64; W]) -> Status {
        let (remains, mut results) = (Remains(self.0), [0; 8]);
        std::mem::forget(self);
        let task: *mut Task<S, N, W, F> = remains.0;
        // SAFETY: the task is whole, and only its future borrows from the decoder.
        unsafe {
            (&raw mut (*task).future).drop_in_place();
            if const { S::LAYOUT.takes_message }
                && let Some(reply) = const { S::LAYOUT.reply }
            {
                let mut encoder = Encoder::new();
                (*task).call.decoder.send_back(&mut encoder);
                results[reply] = encoder.into_message();
            }
            drop(remains);
            deliver::<S>(words, results, Signal::Dropped as u64)
        }
    }

    /// Polls once, or with a `sleeper` until the task ends.
    ///
    /// # Safety
    ///
    /// `words` are this poll's, and the sleeper is Go's answer to `Signal::Stay`.
    #[inline(always)]
    unsafe fn poll(self, words: &[u64; W], sleeper: Option<GoValue>) -> Result<Status, Status> {
        let (task, address) = (self.0, self.0.expose_provenance() as u64);
        // SAFETY: the call owns the alarm, and the future never moves.
        unsafe {
            let (waker, exits) = (Alarm::lend_waker(task.cast()), Exits::so_far());
            loop {
                let polled = late::catch_refusal(|| {
                    Pin::new_unchecked(&mut (*task).future).poll(&mut Context::from_waker(&waker))
                });
                match polled {
                    Ok(Poll::Ready(status)) => return Ok(status),
                    Ok(Poll::Pending) => (*task).alarm.set(),
                    Err(refusal @ Status { value, status }) => {
                        // Go must release the values that Rust did not come to.
                        let header = Header { status, value, objects: 0, accepted: 0 };
                        message::<S>(words).write_unaligned(header);
                        return Err(refusal);
                    }
                }
                let Some(sleep) = &sleeper else {
                    if exits.has_own_since() {
                        // Rust has caught a `Goexit`, but the goroutine ends and never polls again.
                        drop(self);
                        return Ok(signal::<S>(words, Signal::Dropped, 0));
                    }
                    std::mem::forget(self);
                    return Ok(signal::<S>(words, Signal::Pending, address));
                };
                if !sleep.call::<(u64,), bool>(0, (address,)) {
                    // Its release looks at the locks, which go with the task.
                    drop(sleeper);
                    return Ok(self.cancel(words));
                }
                (*task).alarm.reset();
            }
        }
    }
}

#[inline(always)]
fn message<S: Signature>(words: &[u64]) -> *mut Header {
    ptr::with_exposed_provenance_mut(words[const { S::LAYOUT.message_word() }] as usize)
}

/// Points the input that `status` names at a copy, and returns that.
///
/// # Safety
///
/// It is a pointer or a slice, among the words that Go passed.
#[cold]
unsafe fn separate<S: Signature>(words: &mut [u64], status: Status) -> Vec<u64> {
    let direct =
        S::LAYOUT.passes.iter().enumerate().filter(|(_, pass)| !matches!(pass, Pass::Wire));
    let (argument, pass) =
        { direct }.nth((status.status >> 32) as usize).expect("it is a parameter");
    let first = S::LAYOUT.word_of(argument);
    let size = match *pass {
        Pass::Slice(size, _) => size * words[first + 1] as usize,
        Pass::Pointer(size, _) => size,
        _ => unreachable!("only memory can overlap"),
    };
    let mut copy = vec![0u64; size.div_ceil(8)];
    let (from, to) = (ptr::with_exposed_provenance(words[first] as usize), copy.as_mut_ptr());
    // SAFETY: the input has that size.
    unsafe { to.cast::<u8>().copy_from_nonoverlapping(from, size) };
    words[first] = to.expose_provenance() as u64;
    copy
}
