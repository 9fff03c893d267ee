//! Reading values from Go, which has already checked them.

use super::{Encoder, Nesting, Nests};
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

/// The start of a message from Go.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Header {
    /// The status of a refusal, if Go met a value that Rust's type forbids.
    pub status: u64,
    /// That refusal's value.
    pub value: u64,
    /// How many objects the message names. Their list ends it.
    pub objects: u64,
    /// Set by Rust when it takes over the callbacks that it may keep.
    pub accepted: u64,
}

/// Reads a message from Go, and owns whatever decoded references point to.
pub struct Decoder {
    next: *const u8,
    kept: Vec<Kept>,
    /// Whether borrows must stay valid for ever.
    lasting: bool,
    /// Whether the message may hold `'static` borrows, as only an error to format can.
    has_static: bool,
    nesting: Nesting,
}

impl Nests for Decoder {
    const BUILDS: bool = true;

    #[inline(always)]
    fn nesting(&mut self) -> &mut Nesting {
        &mut self.nesting
    }
}

/// A boxed [`Target`] of some type.
struct Kept {
    target: *mut (),
    send_back: unsafe fn(*mut (), &mut Encoder),
    free: unsafe fn(*mut ()),
}

/// What a reference points to, and for `&mut` how to tell Go its new value.
struct Target<T> {
    value: T,
    send_back: Option<fn(&T, &mut Encoder)>,
}

impl Decoder {
    /// Starts after the header of `message`.
    #[inline(always)]
    pub fn new(message: *const u8) -> Self {
        Decoder {
            next: message.wrapping_add(size_of::<Header>()),
            kept: Vec::new(),
            lasting: false,
            has_static: false,
            nesting: Nesting::NONE,
        }
    }

    /// Makes [`unbounded`](Self::unbounded) take effect.
    pub(crate) fn allow_static(&mut self) {
        self.has_static = true;
    }

    /// Decodes a field whose borrows, if it has any, are `'static`: they are never freed.
    #[inline(always)]
    pub fn unbounded<T>(&mut self, decode: impl FnOnce(&mut Decoder) -> T) -> T {
        let before = std::mem::replace(&mut self.lasting, self.has_static);
        let value = decode(self);
        self.lasting = before;
        value
    }

    /// Steps over `size` bytes and returns their address.
    #[inline(always)]
    pub(crate) fn advance(&mut self, size: usize) -> *const u8 {
        let start = self.next;
        self.next = start.wrapping_add(size);
        start
    }

    /// Whether a reference may point into the message.
    #[inline(always)]
    pub(crate) fn can_lend(&self) -> bool {
        !self.lasting
    }

    /// # Safety
    ///
    /// The bytes of a valid `T` are next.
    #[inline(always)]
    pub(crate) unsafe fn read<T>(&mut self) -> T {
        // SAFETY: the caller's promise.
        unsafe { self.advance(size_of::<T>()).cast::<T>().read_unaligned() }
    }

    /// # Safety
    ///
    /// A length is next.
    #[inline(always)]
    pub(crate) unsafe fn length(&mut self) -> usize {
        // SAFETY: the caller's promise.
        unsafe { self.read() }
    }

    /// # Safety
    ///
    /// A string is next. The result is used no longer than the message, unless it is `borrowed`
    /// from a lasting decoder.
    #[inline(always)]
    pub(crate) unsafe fn text<'a>(&mut self, borrowed: bool) -> &'a [u8] {
        // SAFETY: the caller's promise.
        let bytes = unsafe {
            let length = self.length();
            std::slice::from_raw_parts(self.advance(length), length)
        };
        if borrowed && self.lasting { intern(bytes) } else { bytes }
    }

    /// Gives `value` an address that lasts as long as the decoder.
    ///
    /// # Safety
    ///
    /// What `value` borrows is the message, or was kept earlier.
    pub(crate) unsafe fn keep<T>(
        &mut self,
        value: T,
        send_back: Option<fn(&T, &mut Encoder)>,
    ) -> *mut T {
        if self.lasting {
            return Box::into_raw(Box::new(value));
        }
        let target = Box::into_raw(Box::new(Target { value, send_back }));
        self.kept.push(Kept {
            target: target.cast(),
            send_back: |target, encoder| {
                // SAFETY: it is the box made above, and the reference to it is out of use.
                let Target { value, send_back } = unsafe { &*target.cast::<Target<T>>() };
                if let Some(encode) = send_back {
                    encode(value, encoder);
                }
            },
            // SAFETY: it is the box made above.
            free: |target| drop(unsafe { Box::from_raw(target.cast::<Target<T>>()) }),
        });
        // SAFETY: the box is live.
        unsafe { &raw mut (*target).value }
    }

    /// Writes the values of the `&mut` references, last first, as outer ones borrow inner ones.
    ///
    /// # Safety
    ///
    /// The references are out of use.
    pub(crate) unsafe fn send_back(&self, encoder: &mut Encoder) {
        for kept in self.kept.iter().rev() {
            // SAFETY: `keep` made the function for this target.
            unsafe { (kept.send_back)(kept.target, encoder) }
        }
    }
}

impl Drop for Decoder {
    #[inline]
    fn drop(&mut self) {
        while let Some(kept) = self.kept.pop() {
            // SAFETY: `keep` made the function for this target, and what borrowed it is gone.
            unsafe { (kept.free)(kept.target) }
        }
    }
}

/// Returns a lasting copy. These strings began as Rust's own constants, so there are few.
#[cold]
fn intern(bytes: &[u8]) -> &'static [u8] {
    static KNOWN: Mutex<BTreeSet<&[u8]>> = Mutex::new(BTreeSet::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(copy) = known.get(bytes) {
        return copy;
    }
    let copy = &*Vec::from(bytes).leak();
    known.insert(copy);
    copy
}
