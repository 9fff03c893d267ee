//! The figures behind `rustgo.ReadMemStats`.

use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{arena, cache, depot, large, mappings};

/// Bytes that are allocated, mapped, and spare. Go makes one request at a time.
static FIGURES: [AtomicUsize; 3] = [const { AtomicUsize::new(0) }; 3];

/// The bytes that are allocated, or wait in a stack's cache.
pub fn in_use() -> usize {
    arena::bytes().saturating_sub(depot::bytes()) + large::LIVE.load(Relaxed)
}

/// Brings the figures up to date, and returns their address.
pub fn publish() -> *const AtomicUsize {
    arena::free_deferred();
    let small = arena::bytes().saturating_sub(cache::bytes() + depot::bytes());
    FIGURES[0].store(small + large::LIVE.load(Relaxed), Relaxed);
    FIGURES[1].store(mappings::MAPPED.load(Relaxed), Relaxed);
    FIGURES[2].store(mappings::SPARE.load(Relaxed), Relaxed);
    FIGURES.as_ptr()
}
