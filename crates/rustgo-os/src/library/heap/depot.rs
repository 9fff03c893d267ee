//! Full lists of the smallest blocks, kept whole on their way from a cache to an arena.
//!
//! Freeing a large structure and building another is common, and coalescing its nodes only to split
//! them again would take most of the time. The blocks do go to their arenas before one of those
//! grows, when there are too many, and when the heap is scavenged.

use core::ptr::null_mut;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::lock::TryLock;
use super::{ALIGN, arena};

const MAX_CHUNK: usize = 144;
const SIZES: usize = MAX_CHUNK / ALIGN + 1;
const MAX_BYTES: usize = 32 << 20;

/// The first block of a list.
#[repr(C)]
struct Batch {
    second_block: *mut u8,
    next: *mut Batch,
    count: u32,
}

/// A stack uses the depot with the number of its arena. Blocks of any arena may be in it.
struct Depot {
    /// Indexed by chunk size, in units of the alignment.
    batches: TryLock<[*mut Batch; SIZES]>,
    /// Only written under the lock.
    bytes: AtomicUsize,
}

static DEPOTS: [Depot; arena::COUNT] =
    [const { Depot { batches: TryLock::new([null_mut(); _]), bytes: AtomicUsize::new(0) } }; _];

/// Takes over a list of `count` free blocks, at least one, or returns false.
pub unsafe fn put(number: usize, chunk: usize, first: *mut u8, count: u32) -> bool {
    let depot = &DEPOTS[number % arena::COUNT];
    if depot.bytes.load(Relaxed) > MAX_BYTES {
        drain(number);
    }
    let Some(mut batches) = (chunk <= MAX_CHUNK).then(|| depot.batches.try_lock()).flatten() else {
        return false;
    };
    let batch: *mut Batch = first.cast();
    (*batch).next = core::mem::replace(&mut batches[chunk / ALIGN], batch);
    (*batch).count = count;
    depot.bytes.store(depot.bytes.load(Relaxed) + chunk * count as usize, Relaxed);
    true
}

/// Returns a list and its length.
pub unsafe fn take(number: usize, chunk: usize) -> Option<(*mut u8, u32)> {
    let depot = &DEPOTS[number % arena::COUNT];
    if chunk > MAX_CHUNK || depot.bytes.load(Relaxed) == 0 {
        return None;
    }
    let mut batches = depot.batches.try_lock()?;
    let batch = batches[chunk / ALIGN];
    let &Batch { next, count, .. } = batch.as_ref()?;
    batches[chunk / ALIGN] = next;
    depot.bytes.store(depot.bytes.load(Relaxed) - chunk * count as usize, Relaxed);
    Some((batch.cast(), count))
}

/// Sends a depot's blocks to their arenas. The caller may hold the lock of one.
pub fn drain(number: usize) {
    let depot = &DEPOTS[number % arena::COUNT];
    let in_use = depot.bytes.load(Relaxed) != 0;
    let Some(mut batches) = in_use.then(|| depot.batches.try_lock()).flatten() else { return };
    let all = core::mem::replace(&mut *batches, [null_mut(); _]);
    depot.bytes.store(0, Relaxed);
    drop(batches);
    for mut batch in all {
        while !batch.is_null() {
            // SAFETY: the lists are now this call's alone.
            unsafe {
                let next = (*batch).next;
                arena::release_list(batch.cast());
                batch = next;
            }
        }
    }
}

/// The bytes in all depots.
pub fn bytes() -> usize {
    DEPOTS.iter().map(|depot| depot.bytes.load(Relaxed)).sum()
}
