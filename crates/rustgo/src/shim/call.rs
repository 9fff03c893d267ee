//! The steps of one call.

pub(super) mod task;

use super::layout::MAX_RESULT_POINTERS;
use super::overlap::{self, Span};
use super::{ErrorWays, GoWord, Outcome, Output, Signature, Status, catch, failure, late};
use crate::object::{self, CallLoans, Claim, Loans, Threads, Ties};
use crate::types::{Access, FieldWords, Pass, Type};
use crate::wire::{Decoder, Encoder, Header};
use std::marker::PhantomData;
use std::mem::ManuallyDrop;

/// A shim's words, of which there are `W` at most, while its `N` arguments are checked.
pub struct Arguments<S, const N: usize, const W: usize> {
    words: [u64; W],
    spans: [Span; N],
    claims: [Claim; N],
    signature: PhantomData<S>,
}

/// A call whose arguments have passed every check.
pub struct Call<'a, S, const W: usize> {
    words: [u64; W],
    decoder: &'a mut Decoder,
    /// The address of what the first argument refers to, or 0.
    receiver: usize,
    /// The loans for the borrowing objects in the result, or null.
    loans: *const Loans,
    signature: PhantomData<S>,
}

/// A call's loans, of which there are none unless `TIED`. The type then has nothing to drop, so
/// an ordinary shim needs no frame to unwind through.
pub struct NotedLoans<const TIED: bool>(ManuallyDrop<Option<CallLoans>>);

impl<const TIED: bool> Drop for NotedLoans<TIED> {
    #[inline(always)]
    fn drop(&mut self) {
        // A method of a borrower has no loans, and so no call here if this stays small.
        #[inline(never)]
        fn end(_: CallLoans) {}
        if TIED && let Some(loans) = self.0.take() {
            end(loans);
        }
    }
}

/// A local of the shim, whose borrow limits how long an export can hold on to its arguments.
pub struct Scope;

#[inline(always)]
fn words_of<S: Signature, const I: usize>(words: &[u64]) -> [u64; 2] {
    let first = const { S::LAYOUT.word_of(I) };
    [words[first], words[first + 1]]
}

const fn by_wire(pass: Pass) -> bool {
    matches!(pass, Pass::Wire)
}

/// Only on 32-bit targets does Go align anything less than Rust.
const fn may_need_aligning(pass: Pass) -> bool {
    size_of::<usize>() < 8
        && matches!(pass, Pass::Pointer(1.., Access::Shared) | Pass::Slice(1.., Access::Shared))
}

impl<S: Signature, const N: usize, const W: usize> Arguments<S, N, W> {
    /// Checks argument `I` by itself, and notes what it borrows.
    ///
    /// # Safety
    ///
    /// That argument has type `T`.
    #[inline(always)]
    pub unsafe fn check<'go, T: Type<'go>, const I: usize>(&mut self) -> Result<(), Status> {
        if const { S::LAYOUT.is_spread(I) } {
            let mut words = FieldWords::new(&self.words, const { S::LAYOUT.word_of(I) });
            // SAFETY: Go passed the words as the layout says.
            return match unsafe { T::check_fields(&mut words) } {
                Ok(()) => Ok(()),
                Err(refusal) => Err(refusal.of_field(I, words.count)),
            };
        } else if const { by_wire(T::PASS) } {
            return Ok(());
        }
        let words @ [start, length] = words_of::<S, I>(&self.words);
        // SAFETY: Go passed the words as the layout says.
        if let Err(refusal) = unsafe { T::check(words) } {
            // Go's copy of an input is aligned.
            if const { may_need_aligning(T::PASS) } && refusal.is_misaligned() {
                return Err(Status::new(
                    Status::OVERLAP,
                    0,
                    const { S::LAYOUT.parameter_of(I) },
                    0,
                ));
            }
            return Err(refusal.of(I));
        }
        let (size, access) = match T::PASS {
            Pass::Pointer(size, access) => (if start == 0 { 0 } else { size as u64 }, access),
            Pass::Slice(size, access) => (length.wrapping_mul(size as u64), access),
            Pass::Object(access) if start != 0 => {
                // SAFETY: the check found a cell.
                self.claims[I] = Claim::new(unsafe { object::Cell::of(start) }, access, I);
                return if const { S::LENDS } { self.claims[I].check_lendable() } else { Ok(()) };
            }
            Pass::Object(_) | Pass::Word { .. } | Pass::Wire => return Ok(()),
        };
        self.spans[I] = Span {
            start,
            size,
            borrowed: !matches!(access, Access::Copied),
            exclusive: matches!(access, Access::Exclusive),
            parameter: const { S::LAYOUT.parameter_of(I) },
        };
        Ok(())
    }
}

impl<S: Signature, const W: usize> Call<'_, S, W> {
    /// Takes the loans that the call needs, if it deals with borrowing objects.
    ///
    /// # Safety
    ///
    /// No argument has been taken. The result is dropped after all of them, and after `finish`.
    #[inline(always)]
    pub unsafe fn note_loans<const TIED: bool>(&self, ties: Ties) -> NotedLoans<TIED> {
        let consumes = const { S::LAYOUT.consumes_objects() };
        let loans = (ties.lends || ties.takes && consumes).then(|| {
            let mut loans = CallLoans::default();
            for (index, (pass, tie)) in S::LAYOUT.passes.iter().zip(ties.arguments).enumerate() {
                let word = self.words[S::LAYOUT.word_of(index)];
                if let (Pass::Object(access), 1..) = (pass, word) {
                    // SAFETY: the object has passed its checks, and is locked.
                    unsafe {
                        loans.note(object::Cell::of(word), *access, ties.lends.then_some(*tie))
                    };
                }
            }
            loans
        });
        NotedLoans(ManuallyDrop::new(loans))
    }

    /// Gives `finish` the result of `note_loans`, which stays where it is until then.
    #[inline(always)]
    pub fn lend<const TIED: bool>(&mut self, loans: &NotedLoans<TIED>) {
        if let Some(loans) = &*loans.0 {
            self.loans = &raw const loans.of_result;
        }
    }

    /// Builds argument `I`, unless it is an object to be moved. That must wait for the arguments
    /// that can still be refused.
    ///
    /// # Safety
    ///
    /// As for `take`, which the caller uses for each `None`.
    #[inline(always)]
    pub unsafe fn take_early<'go, T: Type<'go>, const I: usize>(
        &mut self,
        scope: &'go Scope,
    ) -> Option<T> {
        let waits = const {
            cfg!(feature = "serde")
                && S::LAYOUT.takes_message
                && matches!(T::PASS, Pass::Object(Access::Copied))
        };
        // SAFETY: the caller's promise.
        if waits { None } else { Some(unsafe { self.take::<T, I>(scope) }) }
    }

    /// Builds argument `I`.
    ///
    /// # Safety
    ///
    /// That argument has type `T`. Each is taken once, and those in the message in order.
    #[inline(always)]
    pub unsafe fn take<'go, T: Type<'go>, const I: usize>(&mut self, _: &'go Scope) -> T {
        // SAFETY: the argument passed its checks, in Go or in `run`.
        let argument = unsafe {
            if const { S::LAYOUT.is_spread(I) } {
                T::from_fields(&mut FieldWords::new(&self.words, const { S::LAYOUT.word_of(I) }))
            } else if const { by_wire(T::PASS) } {
                T::decode(self.decoder)
            } else {
                T::from_words(words_of::<S, I>(&self.words))
            }
        };
        if I == 0 {
            self.receiver = argument.address();
        }
        argument
    }

    /// Ends the use of argument `I`.
    ///
    /// # Safety
    ///
    /// That argument has type `T`, and nothing borrows from it any more.
    #[inline(always)]
    pub unsafe fn give_back<'go, T: Type<'go>, const I: usize>(&self) {
        if const {
            matches!(
                T::PASS,
                Pass::Pointer(_, Access::Exclusive) | Pass::Slice(_, Access::Exclusive)
            )
        } {
            // SAFETY: the caller's promise.
            unsafe { T::give_back(words_of::<S, I>(&self.words)) }
        }
    }

    /// Returns `result` to Go.
    ///
    /// # Safety
    ///
    /// The layout was made for `R`, and only `result` still borrows from the arguments.
    #[inline(always)]
    pub unsafe fn finish<R: Outcome>(&mut self, result: R, ways: ErrorWays<R::Error>) -> Status {
        let mut encoder = Encoder::new();
        encoder.loans = self.loans;
        let pointers: [u64; MAX_RESULT_POINTERS] = std::array::from_fn(|index| {
            self.words[const { S::LAYOUT.first_result_pointer() } + index]
        });
        let mut results = [0; 8];
        // SAFETY: Go passed a variable for each flat result.
        let mut output = unsafe { Output::new(&mut results, &pointers, &mut encoder) };
        output.receiver = self.receiver;
        output.borrows_last = const { S::LAYOUT.lends_nothing() };
        let (mut some, mut failure) = (false, 0);
        let result = result.into_result();
        if const { S::LAYOUT.returns_by_wire() } && result.is_ok() {
            output.wire().prefer_tray();
        }
        match result {
            Ok(value) if const { S::LAYOUT.all_by_wire } => {
                some = R::put::<true>(value, &mut output)
            }
            Ok(value) => some = R::put::<false>(value, &mut output),
            Err(error) => failure = failure::error_message(error, &ways),
        }
        if let Some(word) = const { S::LAYOUT.some } {
            results[word] = some.into();
        }
        if const { S::LAYOUT.takes_message } {
            // SAFETY: the result, which held the last borrows, is gone.
            unsafe { self.decoder.send_back(&mut encoder) };
        }
        // SAFETY: `lend` was given loans that outlive this.
        if let Some(loans) = unsafe { self.loans.as_ref() }.filter(|_| S::LENDS) {
            loans.keep_borrowers();
        }
        let message = encoder.into_message();
        if let Some(word) = const { S::LAYOUT.reply } {
            results[word] = message;
        }
        // SAFETY: these are the shim's words.
        unsafe { deliver::<S>(&self.words, results, failure) }
    }
}

/// # Safety
///
/// `words` are those that Go passed.
#[inline(always)]
unsafe fn deliver<S: Signature>(words: &[u64], mut results: [u64; 8], failure: u64) -> Status {
    let count = const { S::LAYOUT.results };
    if let Some(word) = const { S::LAYOUT.failure } {
        results[word] = failure;
    }
    if count < 2 {
        return Status::done(results[0]);
    }
    let out = std::ptr::with_exposed_provenance_mut::<GoWord>(
        words[const { S::LAYOUT.words } - 1] as usize,
    );
    // SAFETY: the last word points to room for the results.
    unsafe { out.copy_from_nonoverlapping(results.as_ptr().cast(), count) };
    Status::done(0)
}

/// Gives a closure the signature of [`run`]'s `check`.
#[inline(always)]
pub fn checker<
    S,
    const N: usize,
    const W: usize,
    F: FnOnce(&mut Arguments<S, N, W>) -> Result<(), Status>,
>(
    check: F,
) -> F {
    check
}

/// Gives a closure the signature of [`run`]'s `body`.
#[inline(always)]
pub fn body<S, const W: usize, F: FnOnce(&mut Call<'_, S, W>) -> Status>(body: F) -> F {
    body
}

/// Runs a shim. Nothing is changed unless every check passes and every object is free.
///
/// # Safety
///
/// Go passed `words` as the layout says, and `check` checks each argument.
#[inline(always)]
pub unsafe fn run<S: Signature, const N: usize, const W: usize>(
    words: [u64; W],
    check: impl FnOnce(&mut Arguments<S, N, W>) -> Result<(), Status>,
    body: impl FnOnce(&mut Call<'_, S, W>) -> Status,
) -> Status {
    catch(
        #[inline(always)]
        || {
            crate::runtime::enter();
            // SAFETY: the caller's promise.
            let outcome = unsafe { attempt(words, check, body) };
            match if const { S::LAYOUT.closes } {
                outcome.map_err(object::closing)
            } else {
                outcome
            } {
                Ok(status) => status,
                Err(status)
                    if const { S::LAYOUT.failure.is_some() }
                        && status.kind() == Status::REFUSED =>
                {
                    // SAFETY: the caller's promise.
                    unsafe { deliver::<S>(&words, [0; 8], failure::refusal(status)) }
                }
                Err(status)
                    if const { S::LAYOUT.failure.is_some() } && status.kind() == Status::WAIT =>
                {
                    object::fallible(status)
                }
                Err(status) => status,
            }
        },
    )
}

/// As many as most methods take.
const FEW_WORDS: usize = 4;

/// # Safety
///
/// As for [`run`].
#[inline(always)]
unsafe fn attempt<S: Signature, const N: usize, const W: usize>(
    words: [u64; W],
    check: impl FnOnce(&mut Arguments<S, N, W>) -> Result<(), Status>,
    body: impl FnOnce(&mut Call<'_, S, W>) -> Status,
) -> Result<Status, Status> {
    let mut arguments = Arguments {
        words,
        spans: [Span::default(); N],
        claims: [Claim::NONE; N],
        signature: PhantomData,
    };
    check(&mut arguments)?;
    if const { S::LAYOUT.has_exclusive_memory } {
        overlap::check(&arguments.spans)?;
    }

    let first = const { S::LAYOUT.message_word() };
    let message = std::ptr::with_exposed_provenance_mut::<u8>(words[first] as usize);
    let mut claims = arguments.claims;
    let mut all_claims;
    let mut claims = if const { S::LAYOUT.has_objects } { &mut claims[..] } else { &mut [] };
    if const { S::LAYOUT.takes_message } {
        // SAFETY: Go wrote the message, which starts with a header and ends with its objects.
        unsafe {
            let Header { status, value, objects, .. } = message.cast::<Header>().read_unaligned();
            if status != 0 {
                return Err(Status { value, status });
            }
            if objects != 0 {
                all_claims =
                    Claim::read(claims, message.add(words[first + 1] as usize), objects as usize);
                claims = &mut all_claims;
            }
        }
    }

    let call = {
        #[inline(always)]
        move |words: [u64; W]| {
            if const { S::LAYOUT.takes_message } {
                // SAFETY: the header is Go's to read and Rust's to write during the call.
                unsafe { (&raw mut (*message.cast::<Header>()).accepted).write_unaligned(1) };
                let decoder = &mut Decoder::new(message);
                let mut call = Call {
                    words,
                    decoder,
                    receiver: 0,
                    loans: std::ptr::null(),
                    signature: PhantomData,
                };
                late::catch_refusal(|| body(&mut call)).inspect_err(|&Status { value, status }| {
                    // The runtime may run a refused shim again, which must not read the message
                    // twice. And Go must release the values that Rust did not come to.
                    let header = Header { status, value, objects: 0, accepted: 0 };
                    // SAFETY: as above.
                    unsafe { message.cast::<Header>().write_unaligned(header) };
                })
            } else {
                let mut unused = std::mem::ManuallyDrop::new(Decoder::new(message));
                Ok(body(&mut Call {
                    words,
                    decoder: &mut unused,
                    receiver: 0,
                    loans: std::ptr::null(),
                    signature: PhantomData,
                }))
            }
        }
    };
    if const { S::LAYOUT.only_object().is_some() } {
        let index = const { if let Some(index) = S::LAYOUT.only_object() { index } else { 0 } };
        let claim = arguments.claims[index];
        // A call that may go to a home is copied to the shim's frame, which an attempt needs to be small.
        let few: [u64; FEW_WORDS] = std::array::from_fn(|index| words[index]);
        let all =
            move || std::array::from_fn(|index| if index < FEW_WORDS { few[index] } else { 0 });
        // SAFETY: Go keeps the object, and so its cell, alive during the call. `call` has only words.
        unsafe {
            if const { S::LAYOUT.words <= FEW_WORDS } {
                object::with_object::<S, _>(
                    claim,
                    #[inline(always)]
                    move || call(all()),
                )
            } else {
                object::with_object::<S, _>(
                    claim,
                    #[inline(always)]
                    move || call(words),
                )
            }
        }?
    } else if const {
        S::LAYOUT.has_objects || S::LAYOUT.takes_message || matches!(S::THREADS, Threads::Home)
    } {
        // SAFETY: as above.
        unsafe {
            object::with_objects::<S, _>(
                claims,
                #[inline(always)]
                move || call(words),
            )
        }?
    } else {
        call(words)
    }
}
