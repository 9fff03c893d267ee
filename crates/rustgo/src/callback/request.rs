//! The requests that Rust can make of a Go handle.

use crate::host::{self, Request, Service};
use crate::numbers::CallbackOp as Op;
use crate::object::{self, Claim, home};
use crate::shim::{GoPanic, Status};
use crate::types::Type;
use crate::wire::{Decoder, Header};
use std::io::ErrorKind;
use std::mem::MaybeUninit;

/// The operation that calls a Go value's `method`.
#[inline(always)]
pub(super) const fn call(method: u32) -> u64 {
    Op::Call as u64 | (method as u64) << 8
}

/// Memory for a small message, which spares both sides an allocation.
pub(super) type Room = MaybeUninit<[u64; 32]>;

/// Go's answer.
pub(super) struct Reply {
    /// The handle that keeps a message outside the room alive, or 0.
    pin: u64,
    message: *const u8,
    length: usize,
    /// The handle of the error that the callback returned, or 0.
    pub error: u64,
}

/// # Safety
///
/// `handle` is live, and the words are what `op` takes.
#[inline(always)]
unsafe fn ask(handle: u64, op: u64, [a, b, c]: [u64; 3], held: u64) -> Result<[u64; 6], GoPanic> {
    let arguments = [handle, op, a, b, c, held];
    let mut request = Request { service: Service::Callback as u64, unwind: 0, arguments };
    // SAFETY: the caller's promise.
    unsafe {
        if held & home::AT_HOME == 0 {
            host::submit(&mut request)
        } else {
            home::pause(&mut request)
        }
    }
    if request.unwind == 0 { Ok(request.arguments) } else { Err(GoPanic::new(request.unwind)) }
}

/// Asks whether this call comes from the callback for which a home has paused with `token`. If it
/// does not, and `waits`, Go first waits for the home to be free.
pub fn may_enter(home: u64, token: u64, waits: bool) -> bool {
    // SAFETY: this needs no handle, and runs none of the user's Go code.
    unsafe { ask(0, Op::Enter as u64, [home, token, waits.into()], 0) }
        .is_ok_and(|answer| answer[2] != 0)
}

/// Sends a message, which is 0 if empty, and gets one back.
///
/// # Safety
///
/// `handle` is live and takes that message, and `room` outlives the reply.
#[inline(always)]
pub(super) unsafe fn exchange(
    handle: u64,
    op: u64,
    message: u64,
    room: &mut Room,
    held: u64,
) -> Result<Reply, GoPanic> {
    let room = room.as_mut_ptr().expose_provenance() as u64;
    // SAFETY: the caller's promise.
    let [_, pin, message, length, error, _] = unsafe { ask(handle, op, [message, room, 0], held)? };
    Ok(Reply {
        pin,
        message: std::ptr::with_exposed_provenance(message as usize),
        length: length as usize,
        error,
    })
}

impl Reply {
    #[inline(always)]
    pub fn header(&self) -> Header {
        // SAFETY: every message from Go starts with one.
        unsafe { self.message.cast::<Header>().read_unaligned() }
    }

    /// Reads the message, with the objects in it locked. `handle` and `held` are the callback's.
    #[inline(always)]
    pub fn read<R>(&self, handle: u64, held: u64, read: impl FnOnce(&mut Decoder) -> R) -> R {
        let read = || read(&mut Decoder::new(self.message));
        match self.header() {
            Header { status: 0, objects: count @ 1.., .. } => {
                self.with_objects(count as usize, handle, held, read)
            }
            _ => read(),
        }
    }

    #[cold]
    fn with_objects<R>(&self, count: usize, handle: u64, held: u64, read: impl FnOnce() -> R) -> R {
        let mut read = Some(read);
        loop {
            // SAFETY: the objects end the message, and the pin keeps them alive.
            let attempt = unsafe {
                let mut claims = Claim::read(&[], self.message.add(self.length), count);
                object::with_locks(&mut claims, || read.take().expect("the body runs once")())
            };
            let status = match attempt {
                Ok(result) => return result,
                // SAFETY: as above.
                Err(status) => unsafe { object::unless_endless(status, true) },
            };
            settle(handle, status, held);
        }
    }
}

/// Calls a method whose arguments and result each fit a word. Returns that, and an error's handle.
///
/// # Safety
///
/// `handle` is live, and has such a method.
#[inline(always)]
pub(super) unsafe fn call_by_word(
    handle: u64,
    method: u32,
    words: [u64; 3],
    held: u64,
) -> Result<(u64, u64), GoPanic> {
    // SAFETY: the caller's promise.
    let [_, _, result, _, error, _] = unsafe { ask(handle, call(method), words, held)? };
    Ok((result, error))
}

/// Has Go wait for an object that a callback returned, or panic with the refusal of its result.
#[cold]
pub(super) fn settle(handle: u64, status: Status, held: u64) {
    // SAFETY: the callback is live, as it has just been called.
    if let Err(panic) =
        unsafe { ask(handle, Op::Settle as u64, [status.status, status.value, 0], held) }
    {
        panic.resume();
    }
}

/// Returns the handle of an error that refuses a callback's result.
#[cold]
pub(super) fn refusal(handle: u64, status: Status) -> u64 {
    // SAFETY: the callback is live, and this runs none of the user's Go code.
    unsafe { ask(handle, Op::Refuse as u64, [status.status, status.value, 0], 0) }
        .map_or(0, |answer| answer[4])
}

impl Drop for Reply {
    #[inline(always)]
    fn drop(&mut self) {
        if self.pin != 0 {
            release(self.pin);
        }
    }
}

/// Drops a handle that Rust owns.
#[inline(never)]
pub fn release(handle: u64) {
    // SAFETY: the handle is live. A sequence may panic as it stops, which a destructor cannot pass on.
    let _ = unsafe { ask(handle, Op::Release as u64, [0; 3], object::held()) };
}

/// Gives Go the text of a refusal, and returns the value that stands for it.
#[cfg(feature = "serde")]
pub fn complain(why: &str) -> u64 {
    let words = [why.as_ptr().expose_provenance() as u64, why.len() as u64, 0];
    // SAFETY: this needs no handle, and runs none of the user's Go code.
    unsafe { ask(0, Op::Complain as u64, words, 0) }.map_or(0, |answer| answer[2])
}

/// Returns another handle to an error.
pub fn duplicate(error: u64) -> u64 {
    // SAFETY: this runs none of the user's Go code.
    unsafe { ask(error, Op::Duplicate as u64, [0; 3], 0) }.map_or(0, |answer| answer[4])
}

/// Returns the kind and the text of an error.
pub fn describe(error: u64) -> (ErrorKind, String) {
    let mut room = Room::uninit();
    // SAFETY: the reply is a kind and a string. The error's methods are callbacks like any other.
    match unsafe { exchange(error, Op::Describe as u64, 0, &mut room, object::held()) } {
        Ok(reply) => reply.read(error, 0, |decoder| {
            // SAFETY: see above.
            let (kind, text) = unsafe { <(u8, &crate::GoStr)>::decode(decoder) };
            (crate::error::kind_of(kind), text.to_string_lossy().into())
        }),
        Err(_) if std::thread::panicking() => (ErrorKind::Other, "a Go error".into()),
        Err(panic) => panic.resume(),
    }
}
