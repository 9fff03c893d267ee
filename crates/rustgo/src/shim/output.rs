//! Collects a call's results.

use super::layout::{MAX_RESULT_POINTERS, MAX_RESULTS};
use crate::wire::Encoder;
use std::mem::ManuallyDrop;

/// Where results go, in the order and the ways that the layout expects.
pub struct Output<'a> {
    pub(super) words: [u64; MAX_RESULTS],
    next_word: usize,
    pointers: [u64; MAX_RESULT_POINTERS],
    next_pointer: usize,
    /// The address of what the first argument refers to, or 0.
    pub(crate) receiver: usize,
    /// Lies apart from the rest, which can then stay in registers.
    encoder: &'a mut Encoder,
}

impl<'a> Output<'a> {
    /// # Safety
    ///
    /// The first of `pointers` are Go variables for the flat results that will be put.
    #[inline(always)]
    pub(super) unsafe fn new(
        pointers: [u64; MAX_RESULT_POINTERS],
        encoder: &'a mut Encoder,
    ) -> Self {
        Output {
            words: [0; MAX_RESULTS],
            next_word: 0,
            pointers,
            next_pointer: 0,
            receiver: 0,
            encoder,
        }
    }

    /// Returns the first words that `put` writes, which is all that it may do.
    #[inline(always)]
    pub(crate) fn collect<const N: usize>(put: impl FnOnce(&mut Output)) -> [u64; N] {
        let mut encoder = Encoder::new();
        // SAFETY: no flat result is put.
        let mut output = unsafe { Output::new([0; MAX_RESULT_POINTERS], &mut encoder) };
        put(&mut output);
        std::array::from_fn(|index| output.words[index])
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

    /// Returns flat values, whose memory Go frees.
    #[inline(always)]
    pub(crate) fn buffer<T>(&mut self, values: Vec<T>) {
        let mut values = ManuallyDrop::new(values);
        self.word(values.as_mut_ptr().expose_provenance() as u64);
        self.word(values.len() as u64);
        // The layout, as `rustgo_free` takes it. No flat type is aligned to more than 8.
        self.word(
            ((values.capacity() * size_of::<T>()) as u64) << 2 | u64::from(align_of::<T>().ilog2()),
        );
    }

    /// The message for results that travel by wire.
    #[inline(always)]
    pub fn wire(&mut self) -> &mut Encoder {
        self.encoder
    }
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
