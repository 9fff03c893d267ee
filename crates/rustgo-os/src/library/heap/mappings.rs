//! Memory from the host. A few freed mappings are kept for a while, since faulting their pages in
//! again would cost more than most uses of them.

use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::lock::TryLock;
use crate::host;

/// Larger mappings go back at once.
const MAX_SPARE: usize = 33 << 20;
const MAX_SPARE_TOTAL: usize = 64 << 20;
const SLOTS: usize = 32;

/// One whole result of the host's `map`.
#[derive(Clone, Copy)]
pub struct Mapping {
    pub base: *mut u8,
    pub size: usize,
}

#[derive(Clone, Copy)]
struct Spare {
    mapping: Mapping,
    /// How much of it may be in memory.
    touched: usize,
    since: i64,
}

/// Oldest first.
struct Spares {
    slots: [Spare; SLOTS],
    count: usize,
}

// SAFETY: zeros are valid for every field.
static SPARES: TryLock<Spares> = TryLock::new(unsafe { core::mem::zeroed() });

/// Bytes that are mapped, spares included.
pub static MAPPED: AtomicUsize = AtomicUsize::new(0);
/// The sum of the spares' `touched`.
pub static SPARE: AtomicUsize = AtomicUsize::new(0);

impl Spares {
    fn remove(&mut self, index: usize) -> Mapping {
        let spare = self.slots[index];
        self.slots.copy_within(index + 1..self.count, index);
        self.count -= 1;
        SPARE.fetch_sub(spare.touched, Relaxed);
        spare.mapping
    }
}

/// # Safety
///
/// The caller owns `mapping`, and nothing uses it again.
unsafe fn unmap(mapping: Mapping) {
    MAPPED.fetch_sub(mapping.size, Relaxed);
    (host::table().unmap)(mapping.base, mapping.size);
}

/// Maps `size` bytes of zeros. `size` is a multiple of the granule.
pub fn fresh(size: usize) -> Option<Mapping> {
    let mut base = (host::table().map)(size);
    if base.is_null() {
        expire(0);
        base = (host::table().map)(size);
    }
    (!base.is_null()).then(|| {
        MAPPED.fetch_add(size, Relaxed);
        Mapping { base, size }
    })
}

/// Takes the smallest or the `largest` spare whose size is in `sizes`, and the newest of equals.
pub fn reuse(sizes: core::ops::RangeInclusive<usize>, largest: bool) -> Option<Mapping> {
    if SPARE.load(Relaxed) == 0 {
        return None;
    }
    let mut spares = SPARES.try_lock_patiently()?;
    let size = |index: &usize| spares.slots[*index].mapping.size;
    let fitting = (0..spares.count).filter(|index| sizes.contains(&size(index)));
    let index = if largest { fitting.max_by_key(size) } else { fitting.rev().min_by_key(size) }?;
    Some(spares.remove(index))
}

/// Returns a mapping of `size` bytes with any contents.
pub fn exactly(size: usize) -> Option<Mapping> {
    reuse(size..=size, false).or_else(|| fresh(size))
}

/// Resizes a mapping, which may move. `None` leaves it as it was.
///
/// # Safety
///
/// The caller owns `mapping`, and `size` is a multiple of the granule. After `Some`, only the
/// result is used.
pub unsafe fn resize(mapping: Mapping, size: usize) -> Option<Mapping> {
    let base = (host::table().remap)(mapping.base, mapping.size, size);
    (!base.is_null()).then(|| {
        MAPPED.fetch_add(size.wrapping_sub(mapping.size), Relaxed);
        Mapping { base, size }
    })
}

/// Gives up a mapping, of which at most `touched` bytes were used.
///
/// # Safety
///
/// The caller owns `mapping`, and does not use it again.
pub unsafe fn release(mapping: Mapping, touched: usize) {
    if touched <= MAX_SPARE {
        let since = host::monotonic_clock();
        while let Some(mut spares) = SPARES.try_lock_patiently() {
            let count = spares.count;
            if count < SLOTS && SPARE.load(Relaxed) + touched <= MAX_SPARE_TOTAL {
                spares.slots[count] = Spare { mapping, touched, since };
                spares.count += 1;
                SPARE.fetch_add(touched, Relaxed);
                return;
            }
            let oldest = spares.remove(0);
            drop(spares);
            unmap(oldest);
        }
    }
    unmap(mapping);
}

/// Unmaps the spares that are at least `age` nanoseconds old.
pub fn expire(age: i64) {
    let now = host::monotonic_clock();
    while let Some(mut spares) = SPARES.try_lock_patiently() {
        if spares.count == 0 || now - spares.slots[0].since < age {
            return;
        }
        let oldest = spares.remove(0);
        drop(spares);
        // SAFETY: nothing uses a spare.
        unsafe { unmap(oldest) };
    }
}
