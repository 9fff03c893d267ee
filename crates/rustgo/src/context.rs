//! Go's `context.Context`.

use crate::Error;
use crate::callback::GoValue;
use crate::flag::{Flag, Raised};
use crate::numbers::ContextMethod;
use crate::record::Node;
use crate::types::Type;
use crate::wire::{Decoder, Encoder};
use std::fmt;
use std::pin::Pin;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::task::{self, Poll, Wake, Waker};
use std::time::{Duration, Instant};

/// A Go `context.Context`. Take it as `&Context`. Poll it in long loops, wait for it, or clone it to
/// keep it.
///
/// ```
/// #[rustgo::export]
/// pub fn search(ctx: &rustgo::Context, limit: u64) -> Result<Option<u64>, rustgo::Error> {
///     for candidate in 2..limit {
///         ctx.check()?;
///         if limit % candidate == 0 {
///             return Ok(Some(candidate));
///         }
///     }
///     Ok(None)
/// }
/// assert_eq!(search(&rustgo::Context::background(), 91).unwrap(), Some(7));
/// assert!(search(&rustgo::Context::cancelled(), 91).is_err());
/// ```
pub struct Context {
    /// Go keeps its own for as long as `source` has a handle.
    cancelled: &'static Flag,
    deadline: Option<Instant>,
    source: Source,
}

/// The handle of the Go context.
enum Source {
    None,
    /// Lasts for the call, as does every borrow of such a context.
    Lent(GoValue),
    Kept(Arc<GoValue>),
}

impl Context {
    /// Returns a context that is never cancelled, for calls from Rust.
    pub fn background() -> Context {
        static NEVER: Flag = Flag::new(false);
        Context { cancelled: &NEVER, deadline: None, source: Source::None }
    }

    /// Returns a context that is already cancelled, for tests.
    pub fn cancelled() -> Context {
        static ALWAYS: Flag = Flag::new(true);
        Context { cancelled: &ALWAYS, deadline: None, source: Source::None }
    }

    /// Reports whether the context is cancelled or past its deadline. It costs one load.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.is_raised()
    }

    /// Like [`is_cancelled`](Self::is_cancelled), for use with `?`.
    ///
    /// # Errors
    ///
    /// Once cancelled, returns the context's own error, such as `context.Canceled`.
    #[inline]
    pub fn check(&self) -> Result<(), Error> {
        if self.is_cancelled() { Err(self.error()) } else { Ok(()) }
    }

    /// Returns when the context will be cancelled at the latest, if it has a deadline.
    pub fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    /// Returns a future that is ready once the context is cancelled. Any executor can run it.
    pub fn done(&self) -> Done<'_> {
        Done(self.cancelled.raised())
    }

    /// Blocks until the context is cancelled.
    pub fn wait(&self) {
        self.wait_timeout(Duration::MAX);
    }

    /// Blocks until the context is cancelled, for at most `limit`, and reports whether it is.
    ///
    /// ```
    /// # use std::time::Duration;
    /// assert!(rustgo::Context::cancelled().wait_timeout(Duration::from_secs(3600)));
    /// assert!(!rustgo::Context::background().wait_timeout(Duration::from_millis(1)));
    /// ```
    pub fn wait_timeout(&self, limit: Duration) -> bool {
        #[derive(Default)]
        struct Bell(Mutex<()>, Condvar);
        impl Wake for Bell {
            fn wake(self: Arc<Self>) {
                drop(self.0.lock());
                self.1.notify_one();
            }
        }

        let (bell, mut done) = (Arc::<Bell>::default(), self.done());
        let waker = Waker::from(bell.clone());
        let is_waiting = |_: &mut ()| {
            Pin::new(&mut done).poll(&mut task::Context::from_waker(&waker)).is_pending()
        };
        let guard = bell.0.lock().unwrap_or_else(PoisonError::into_inner);
        drop(bell.1.wait_timeout_while(guard, limit, is_waiting));
        self.is_cancelled()
    }

    #[cold]
    fn error(&self) -> Error {
        let value = match &self.source {
            Source::None => return Error::new("context canceled"),
            Source::Lent(value) => value,
            Source::Kept(value) => value,
        };
        // SAFETY: Go serves the method with this signature.
        let failed =
            unsafe { value.call::<(), Result<(), Error>>(ContextMethod::Error as u32, ()) };
        failed.err().unwrap_or_else(|| Error::new("context canceled"))
    }
}

/// A clone follows the Go context for as long as it lives, also after the call has returned.
impl Clone for Context {
    fn clone(&self) -> Context {
        let source = match &self.source {
            Source::None => Source::None,
            // SAFETY: Go serves the method with this signature, and gives the handle away.
            Source::Lent(value) => Source::Kept(Arc::new(unsafe {
                GoValue::owning(value.call(ContextMethod::Keep as u32, ()))
            })),
            Source::Kept(value) => Source::Kept(value.clone()),
        };
        Context { source, ..*self }
    }
}

/// The future of [`Context::done`].
#[must_use = "a future does nothing unless it is awaited"]
pub struct Done<'a>(Raised<'a>);

impl Future for Done<'_> {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, context: &mut task::Context<'_>) -> Poll<()> {
        Pin::new(&mut self.0).poll(context)
    }
}

impl fmt::Debug for Done<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Done")
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context")
            .field("cancelled", &self.is_cancelled())
            .field("deadline", &self.deadline)
            .finish()
    }
}

/// # Safety
///
/// A context is next, and the result is used only during the call.
unsafe fn lend(decoder: &mut Decoder) -> Context {
    // SAFETY: these are what Go's encoder writes, and it keeps the flag alive for the call.
    unsafe {
        match decoder.read() {
            0 => Context::background(),
            flag => Context {
                cancelled: Flag::at(flag),
                deadline: Option::<Duration>::decode(decoder)
                    .and_then(|left| Instant::now().checked_add(left)),
                source: Source::Lent(GoValue::decode(decoder, false)),
            },
        }
    }
}

// SAFETY: the context is lent for no longer than `'go`, and a clone has a handle of its own.
unsafe impl<'go: 'a, 'a> Type<'go> for &'a Context {
    const SHAPE: Node = Node::Text("context");

    unsafe fn decode(decoder: &mut Decoder) -> Self {
        // SAFETY: the caller's promise.
        unsafe {
            let context = lend(decoder);
            &*decoder.keep(context, None)
        }
    }

    fn encode(&self, _: &mut Encoder) {
        unreachable!("the generator allows a context only as an argument")
    }
}
