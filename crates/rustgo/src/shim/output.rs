//! Collects a call's results.

use super::layout::{MAX_RESULT_POINTERS, MAX_RESULTS};
use crate::types::to_vec;
use crate::wire::{Encoder, Tray};
use std::mem::ManuallyDrop;

/// Where results go, in the order and the ways that the layout expects.
///
/// What it refers to lies apart from its counts, which the compiler can then work out.
pub struct Output<'a> {
    words: &'a mut [u64; MAX_RESULTS],
    next_word: usize,
    pointers: &'a [u64; MAX_RESULT_POINTERS],
    next_pointer: usize,
    /// The address of what the first argument refers to, or 0.
    pub(crate) receiver: usize,
    /// Whether the call has no argument to borrow from, so that what a result borrows lasts for ever.
    pub(super) borrows_last: bool,
    encoder: &'a mut Encoder,
}

impl<'a> Output<'a> {
    /// # Safety
    ///
    /// The first of `pointers` are Go variables for the flat results that will be put.
    #[inline(always)]
    pub(super) unsafe fn new(
        words: &'a mut [u64; MAX_RESULTS],
        pointers: &'a [u64; MAX_RESULT_POINTERS],
        encoder: &'a mut Encoder,
    ) -> Self {
        Output {
            words,
            next_word: 0,
            pointers,
            next_pointer: 0,
            receiver: 0,
            borrows_last: false,
            encoder,
        }
    }

    /// Returns the first words that `put` writes, which is all that it may do.
    #[inline(always)]
    pub(crate) fn collect<const N: usize>(put: impl FnOnce(&mut Output)) -> [u64; N] {
        let (mut words, mut encoder) = ([0; MAX_RESULTS], Encoder::new());
        // SAFETY: no flat result is put.
        put(&mut unsafe { Output::new(&mut words, &[0; MAX_RESULT_POINTERS], &mut encoder) });
        std::array::from_fn(|index| words[index])
    }

    /// Returns a word.
    #[inline(always)]
    pub fn word(&mut self, word: u64) {
        self.words[self.next_word] = word;
        self.next_word += 1;
    }

    /// Returns a flat value.
    #[inline(always)]
    pub(crate) fn flat<T>(&mut self, value: T) {
        let variable =
            std::ptr::with_exposed_provenance_mut::<T>(self.pointers[self.next_pointer] as usize);
        // SAFETY: see `new`.
        unsafe { variable.write_unaligned(value) };
        self.next_pointer += 1;
    }

    /// Returns flat values that are in Go's range.
    #[inline(always)]
    pub(crate) fn buffer<T>(&mut self, values: Vec<T>) {
        // Go never gets a short vector's own memory, so the compiler may do without allocating that.
        if cfg!(not(feature = "cgo")) && size_of_val(&values[..]) <= Tray::SIZE {
            self.copied_buffer(&values);
        } else {
            self.buffer_words(on_heap(values));
        }
    }

    /// Returns such values that the export's result borrows.
    #[inline(always)]
    pub(crate) fn borrowed_buffer<T>(&mut self, values: &[T]) {
        if self.borrows_last {
            self.buffer_words([values.as_ptr().expose_provenance() as u64, values.len() as u64, 0]);
        } else {
            self.copied_buffer(values);
        }
    }

    /// Returns a copy of such values.
    #[inline(always)]
    pub(crate) fn copied_buffer<T>(&mut self, values: &[T]) {
        // SAFETY: the values are flat.
        let words = in_tray(values).unwrap_or_else(|| on_heap(unsafe { to_vec(values) }));
        self.buffer_words(words);
    }

    #[inline(always)]
    fn buffer_words(&mut self, [address, length, layout]: [u64; 3]) {
        self.word(address);
        self.word(length);
        self.word(layout);
    }

    /// The message for results that travel by wire.
    #[inline(always)]
    pub fn wire(&mut self) -> &mut Encoder {
        self.encoder
    }
}

/// The words of a copy of flat values in the tray, if they fit and that is free.
#[inline(always)]
fn in_tray<T>(values: &[T]) -> Option<[u64; 3]> {
    let size = size_of_val(values);
    let bytes = (size <= Tray::SIZE).then(Tray::take)??.bytes();
    // SAFETY: there is room, and no flat type is aligned to more than the tray is.
    unsafe { bytes.copy_from_nonoverlapping(values.as_ptr().cast(), size) };
    Some([bytes.expose_provenance() as u64, values.len() as u64, Tray::LAYOUT])
}

/// The words of flat values whose memory Go frees.
#[inline(always)]
fn on_heap<T>(values: Vec<T>) -> [u64; 3] {
    let mut values = ManuallyDrop::new(values);
    // As `rustgo_free` takes it. No flat type is aligned to more than 8.
    let layout =
        ((values.capacity() * size_of::<T>()) as u64) << 2 | u64::from(align_of::<T>().ilog2());
    [values.as_mut_ptr().expose_provenance() as u64, values.len() as u64, layout]
}

/// Frees a buffer or a message. `layout` is its size, above two bits for the logarithm of its
/// alignment.
///
/// # Safety
///
/// Go was given this memory, which is not empty, and has finished with it.
#[cfg(feature = "image")]
#[unsafe(no_mangle)]
unsafe extern "C" fn rustgo_free(address: u64, layout: u64) -> super::Status {
    // SAFETY: the memory was allocated with this layout.
    unsafe {
        let layout = std::alloc::Layout::from_size_align_unchecked(
            (layout >> 2) as usize,
            1 << (layout & 3),
        );
        std::alloc::dealloc(std::ptr::with_exposed_provenance_mut(address as usize), layout);
    }
    super::Status::done(0)
}
