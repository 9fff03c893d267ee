//! Catches panics at the edge of a call, and reports them to Go.

use super::Status;
use crate::host::{self, Service};
use std::any::Any;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};

/// What the hook saw of a panic.
#[derive(Default)]
struct Origin {
    message: String,
    file: String,
    line: u32,
    column: u32,
    /// Return addresses, innermost first.
    frames: Vec<u64>,
}

impl Origin {
    /// The panic report, which points into this.
    fn words(&self) -> [u64; 8] {
        let words = [
            self.message.as_ptr().expose_provenance(),
            self.message.len(),
            self.file.as_ptr().expose_provenance(),
            self.file.len(),
            self.line as usize,
            self.column as usize,
            self.frames.as_ptr().expose_provenance(),
            self.frames.len(),
        ];
        words.map(|word| word as u64)
    }
}

thread_local! {
    /// This thread's latest panic, until it is reported.
    static LATEST: RefCell<Option<Arc<Origin>>> = const { RefCell::new(None) };
    /// The report that Go is reading, and what it points into.
    static REPORT: RefCell<([u64; 8], Option<Arc<Origin>>)> = const { RefCell::new(([0; 8], None)) };
}

/// The latest panics of all threads, newest first. `join` and rayon resume a panic on another
/// thread than the one where the hook saw it.
static RECENT: Mutex<VecDeque<Arc<Origin>>> = Mutex::new(VecDeque::new());

/// The payload with which a Go panic or `Goexit` unwinds the Rust frames below its callback.
pub(crate) struct GoPanic(u64);

impl GoPanic {
    /// Takes the token that has answered a callback.
    #[cold]
    #[inline(never)]
    pub(crate) fn new(token: u64) -> GoPanic {
        super::exits::Exits::note(token);
        GoPanic(token)
    }

    /// Unwinds, without telling the panic hook.
    #[cold]
    pub(crate) fn resume(self) -> ! {
        // SAFETY: the token is Go's, and is still pending.
        unsafe { host::call_out(Service::Panicking, [0, self.0, 0, 0, 0, 0]) };
        std::panic::resume_unwind(Box::new(self))
    }
}

impl Drop for GoPanic {
    fn drop(&mut self) {
        // SAFETY: the token is Go's, and Rust has swallowed its panic.
        unsafe { host::call_out(Service::Forget, [self.0, 0, 0, 0, 0, 0]) };
    }
}

/// Runs `body`, and turns a panic into a status. This costs nothing if `body` cannot panic.
#[inline(always)]
pub(crate) fn catch(body: impl FnOnce() -> Status) -> Status {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(status) => status,
        Err(payload) => report(payload),
    }
}

/// A panic on its way from one Rust thread to another.
pub(crate) struct Interrupted(Box<(Payload, Option<Arc<Origin>>)>);

type Payload = Box<dyn Any + Send>;

impl Interrupted {
    #[inline(always)]
    pub(crate) fn catch<R>(body: impl FnOnce() -> R) -> Result<R, Interrupted> {
        catch_unwind(AssertUnwindSafe(body)).map_err(Self::new)
    }

    #[cold]
    #[inline(never)]
    fn new(payload: Box<dyn Any + Send>) -> Interrupted {
        Interrupted(Box::new((payload, LATEST.take())))
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn resume(self) -> ! {
        let (payload, origin) = *self.0;
        LATEST.set(origin);
        std::panic::resume_unwind(payload)
    }
}

fn message(payload: &(dyn Any + Send)) -> &str {
    let text = payload.downcast_ref::<&str>().copied();
    text.or(payload.downcast_ref::<String>().map(String::as_str)).unwrap_or("Box<dyn Any>")
}

/// Drops a panic's payload, whose destructor may panic in turn.
pub(crate) fn drop_payload(payload: Box<dyn Any + Send>) {
    if let Err(second) = catch_unwind(AssertUnwindSafe(|| drop(payload))) {
        std::mem::forget(second);
    }
}

#[cold]
#[inline(never)]
fn report(payload: Box<dyn Any + Send>) -> Status {
    let payload = match payload.downcast::<GoPanic>() {
        Ok(token) => return Status::new(Status::GO_PANIC, 0, 0, ManuallyDrop::new(*token).0),
        Err(payload) => payload,
    };
    let message = message(&*payload);
    let origin = LATEST.take().filter(|origin| origin.message == message).or_else(|| {
        let recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        recent.iter().find(|origin| origin.message == message).cloned()
    });
    let origin =
        origin.unwrap_or_else(|| Arc::new(Origin { message: message.into(), ..Origin::default() }));
    drop_payload(payload);

    REPORT.with_borrow_mut(|report| {
        *report = (origin.words(), Some(origin));
        Status::new(Status::PANIC, 0, 0, report.0.as_ptr().expose_provenance() as u64)
    })
}

#[cfg(feature = "image")]
mod hook {
    use super::{LATEST, Origin, RECENT, message};
    use crate::host::{self, Service};
    use std::sync::{Arc, PoisonError};

    const MAX_RECENT: usize = 16;

    /// Installs a panic hook that tells Go, which prints the panic unless it comes to end the call.
    #[unsafe(no_mangle)]
    extern "C" fn rustgo_start() {
        std::panic::set_hook(Box::new(|info| {
            let mut origin = Origin {
                message: message(info.payload()).into(),
                frames: backtrace(),
                ..Origin::default()
            };
            if let Some(location) = info.location() {
                (origin.file, origin.line, origin.column) =
                    (location.file().into(), location.line(), location.column());
            }
            // Stable Rust tells only thus that the program is about to abort.
            let fatal = format!("{info:?}").contains("can_unwind: false");
            let report = origin.words();
            let report = (&raw const report).expose_provenance() as u64;
            // SAFETY: the report and its origin outlive the call-out.
            unsafe { host::call_out(Service::Panicking, [report, 0, fatal.into(), 0, 0, 0]) };
            let origin = Arc::new(origin);
            // This fails only in a thread that is exiting, which reports nothing.
            let _ = LATEST.try_with(|latest| latest.replace(Some(origin.clone())));
            let mut recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
            recent.truncate(MAX_RECENT - 1);
            recent.push_front(origin);
        }));
    }

    /// Only these targets are sure to have the unwinder's functions as symbols.
    #[cfg(not(all(unix, not(target_arch = "arm"))))]
    fn backtrace() -> Vec<u64> {
        Vec::new()
    }

    #[cfg(all(unix, not(target_arch = "arm")))]
    fn backtrace() -> Vec<u64> {
        use std::ffi::{c_int, c_void};

        unsafe extern "C" {
            fn _Unwind_Backtrace(
                visit: unsafe extern "C" fn(*mut c_void, *mut c_void) -> c_int,
                data: *mut c_void,
            ) -> c_int;
            fn _Unwind_GetIP(context: *mut c_void) -> usize;
        }
        const MAX_FRAMES: usize = 64;
        const CONTINUE: c_int = 0;
        const END_OF_STACK: c_int = 5;

        unsafe extern "C" fn visit(context: *mut c_void, frames: *mut c_void) -> c_int {
            // SAFETY: the unwinder passes its context, and the vector below.
            let (address, frames) =
                unsafe { (_Unwind_GetIP(context), &mut *frames.cast::<Vec<u64>>()) };
            if address == 0 || frames.len() == MAX_FRAMES {
                return END_OF_STACK;
            }
            frames.push(address as u64);
            CONTINUE
        }

        let mut frames = Vec::with_capacity(MAX_FRAMES);
        // SAFETY: `visit` gets the vector, which outlives the walk.
        unsafe { _Unwind_Backtrace(visit, (&raw mut frames).cast()) };
        frames
    }
}
