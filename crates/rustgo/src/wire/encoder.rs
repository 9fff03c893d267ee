//! Writing values for Go.

use super::{Nesting, Nests, Tray};
use crate::object::Loans;
use std::alloc::{self, Layout};
use std::mem::{ManuallyDrop, MaybeUninit};
use std::ptr;

/// A message starts with its length, its capacity, and the total length of its short strings.
const HEADER: usize = size_of::<[u64; 3]>();
/// Also tells a message's address from a status, which is odd.
const ALIGN: usize = 8;
/// Go cuts strings up to this long out of one allocation.
const SHORT_TEXT: usize = 512;

/// Builds a message for Go. It allocates nothing until it needs to.
pub struct Encoder {
    start: *mut u8,
    /// Includes the header, even before there is room for one.
    length: usize,
    capacity: usize,
    room: Room,
    short_text: usize,
    nesting: Nesting,
    /// The loans for the borrowing objects in a result, or null.
    pub(crate) loans: *const Loans,
}

/// What an encoder's `start` points to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Room {
    /// Its maker's memory, or nothing.
    Borrowed,
    Tray,
    /// An allocation of `capacity` bytes.
    Heap,
}

impl Nests for Encoder {
    const BUILDS: bool = false;

    #[inline(always)]
    fn nesting(&mut self) -> &mut Nesting {
        &mut self.nesting
    }
}

impl Encoder {
    /// Starts an empty message.
    #[expect(clippy::new_without_default, reason = "only shims and tests make one")]
    #[inline(always)]
    pub fn new() -> Self {
        Encoder {
            start: ptr::null_mut(),
            length: HEADER,
            capacity: 0,
            room: Room::Borrowed,
            short_text: 0,
            nesting: Nesting::NONE,
            loans: ptr::null(),
        }
    }

    /// Starts a message in `room`.
    ///
    /// # Safety
    ///
    /// `room` outlives the encoder, which is not given to `into_message`.
    #[inline(always)]
    pub(crate) unsafe fn within(room: &mut MaybeUninit<[u64; 32]>) -> Self {
        let capacity = size_of_val(room);
        Encoder {
            start: room.as_mut_ptr().cast(),
            length: HEADER,
            capacity,
            room: Room::Borrowed,
            short_text: 0,
            nesting: Nesting::NONE,
            loans: ptr::null(),
        }
    }

    /// Has a new encoder write to the tray, if that is free. Go must then get the message.
    #[inline(always)]
    pub(crate) fn prefer_tray(&mut self) {
        if let Some(tray) = Tray::take() {
            (self.start, self.capacity, self.room) = (tray.bytes(), Tray::SIZE, Room::Tray);
        }
    }

    /// Appends the bytes of `values`.
    ///
    /// # Safety
    ///
    /// `T` has no padding.
    #[inline(always)]
    pub(crate) unsafe fn write_raw<T>(&mut self, values: &[T]) {
        let size = size_of_val(values);
        let end = self.length + size;
        if end > self.capacity {
            self.grow(end);
        }
        // SAFETY: there is room up to `end`.
        unsafe {
            self.start.add(self.length).copy_from_nonoverlapping(values.as_ptr().cast(), size)
        };
        self.length = end;
    }

    #[inline(always)]
    pub(crate) fn length(&mut self, length: usize) {
        // SAFETY: an integer has no padding. Go cannot count higher, even for empty elements.
        unsafe { self.write_raw(&[length.min(isize::MAX as usize)]) }
    }

    #[inline]
    pub(crate) fn text(&mut self, bytes: &[u8]) {
        if bytes.len() <= SHORT_TEXT {
            self.short_text += bytes.len();
        }
        self.length(bytes.len());
        // SAFETY: bytes have no padding.
        unsafe { self.write_raw(bytes) }
    }

    /// Leaves room for a length, which [`set_length`](Self::set_length) fills in. Returns its place.
    #[cfg(feature = "serde")]
    pub(crate) fn later_length(&mut self) -> usize {
        self.length(0);
        self.length - size_of::<usize>()
    }

    #[cfg(feature = "serde")]
    pub(crate) fn set_length(&mut self, place: usize, length: usize) {
        assert!(place >= HEADER && place + size_of::<usize>() <= self.length);
        // SAFETY: those bytes have been written.
        unsafe { self.start.add(place).cast::<usize>().write_unaligned(length) }
    }

    #[cold]
    fn grow(&mut self, needed: usize) {
        let capacity = needed.max(self.capacity.saturating_mul(2)).max(256);
        let layout = Layout::from_size_align(capacity, ALIGN).expect("the result is too large");
        // SAFETY: the layout is not empty, and `start` holds `length` bytes unless it is null.
        unsafe {
            let start = if self.room == Room::Heap {
                alloc::realloc(self.start, self.layout(), capacity)
            } else {
                alloc::alloc(layout)
            };
            if start.is_null() {
                alloc::handle_alloc_error(layout);
            }
            if self.room != Room::Heap && !self.start.is_null() {
                start.copy_from_nonoverlapping(self.start, self.length);
            }
            if self.room == Room::Tray {
                Tray::hand_back(self.start);
            }
            (self.start, self.capacity, self.room) = (start, capacity, Room::Heap);
        }
    }

    #[inline(always)]
    fn layout(&self) -> Layout {
        // SAFETY: `grow` checked it.
        unsafe { Layout::from_size_align_unchecked(self.capacity, ALIGN) }
    }

    /// Completes the message and returns its address, or 0 if nothing was written.
    #[inline(always)]
    pub fn message(&mut self) -> u64 {
        if !self.start.is_null() {
            let capacity =
                if self.room == Room::Tray { Tray::LAYOUT } else { self.capacity as u64 };
            let header = [self.length as u64, capacity, self.short_text as u64];
            // SAFETY: the buffer is aligned, and starts with room for the header.
            unsafe { self.start.cast::<[u64; 3]>().write(header) };
        }
        self.start.expose_provenance() as u64
    }

    /// Like `message`, but Go frees it.
    #[inline(always)]
    pub(crate) fn into_message(self) -> u64 {
        ManuallyDrop::new(self).message()
    }
}

impl Drop for Encoder {
    #[inline(always)]
    fn drop(&mut self) {
        match self.room {
            Room::Borrowed => {}
            // SAFETY: `prefer_tray` took it.
            Room::Tray => unsafe { Tray::hand_back(self.start) },
            // SAFETY: `grow` allocated it with this layout.
            Room::Heap => unsafe { alloc::dealloc(self.start, self.layout()) },
        }
    }
}
