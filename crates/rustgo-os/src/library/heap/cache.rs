//! Each stack's lists of free small blocks, which it fills and empties in batches.

use core::ptr::null_mut;
use core::sync::atomic::{AtomicPtr, AtomicU32, Ordering::*};

use super::{ALIGN, HEAD, arena, checked, depot};

/// The largest chunk that is kept.
pub const MAX_CHUNK: usize = 1040;
/// The largest request that such a chunk holds.
pub const MAX_REQUEST: usize = MAX_CHUNK - HEAD;
const MIN_CHUNK: usize = 32;

/// A list's limit doubles each time it runs full or empty, so a stack that does little keeps little.
const FIRST_LIMIT: u32 = 4;
const MAX_LIMIT: u32 = 128;
const MAX_LIST_BYTES: usize = 8 << 10;

/// Free chunks of one size, linked through their first words. The counts are atomic only so that
/// the statistics may read them.
#[repr(C)]
struct List {
    first: *mut u8,
    room: AtomicU32,
    limit: AtomicU32,
}

/// All zeros is an empty cache.
#[repr(C)]
pub struct Cache {
    /// Indexed by chunk size, in units of the alignment.
    lists: [List; MAX_CHUNK / ALIGN + 1],
    /// The arena that was last free for this stack.
    pub arena: usize,
    next: *mut Cache,
    registered: bool,
}

/// Every cache that has been used. Stacks are never unmapped.
static ALL: AtomicPtr<Cache> = AtomicPtr::new(null_mut());

/// # Safety
///
/// `cache` points to a cache, and `chunk` is at most [`MAX_CHUNK`].
#[inline(always)]
unsafe fn list(cache: *mut Cache, chunk: usize) -> *mut List {
    (&raw mut (*cache).lists).cast::<List>().add(chunk / ALIGN)
}

/// Allocates at most [`MAX_REQUEST`] bytes from the running stack's cache.
///
/// # Safety
///
/// `cache` is the running stack's, and `size` is within that limit.
#[inline(always)]
pub unsafe fn take(cache: *mut Cache, size: usize) -> *mut u8 {
    let chunk = ((size + HEAD + ALIGN - 1) & !(ALIGN - 1)).max(MIN_CHUNK);
    let list = list(cache, chunk);
    let block = (*list).first;
    if block.is_null() {
        return refill(cache, chunk);
    }
    (*list).first = *block.cast();
    (*list).room.store((*list).room.load(Relaxed) + 1, Relaxed);
    block
}

/// Frees `block`, whose chunk is at most [`MAX_CHUNK`], into the running stack's cache.
///
/// # Safety
///
/// `cache` is the running stack's. `block` is live, has a chunk of `chunk` bytes, and is not
/// used again.
#[inline(always)]
pub unsafe fn put(cache: *mut Cache, block: *mut u8, chunk: usize) {
    let list = list(cache, chunk);
    let Some(room) = (*list).room.load(Relaxed).checked_sub(1) else {
        return overflow(cache, block, chunk);
    };
    *block.cast() = (*list).first;
    (*list).first = block;
    (*list).room.store(room, Relaxed);
}

/// Gives an empty list its next limit, and returns that.
///
/// # Safety
///
/// `cache` is the running stack's, and `chunk` is a chunk size of at most [`MAX_CHUNK`].
unsafe fn widen(cache: *mut Cache, chunk: usize) -> u32 {
    if !(*cache).registered {
        (*cache).registered = true;
        let _ = ALL.fetch_update(Release, Relaxed, |first| {
            (*cache).next = first;
            Some(cache)
        });
    }
    let list = list(cache, chunk);
    let mut limit = (*list).limit.load(Relaxed);
    if limit < MAX_LIMIT && limit as usize * chunk * 2 <= MAX_LIST_BYTES + chunk {
        limit = (limit * 2).max(FIRST_LIMIT);
        (*list).limit.store(limit, Relaxed);
    }
    (*list).room.store(limit, Relaxed);
    limit
}

/// # Safety
///
/// As for [`widen`], and that size's list is empty.
#[cold]
#[inline(never)]
unsafe extern "C" fn refill(cache: *mut Cache, chunk: usize) -> *mut u8 {
    let list = list(cache, chunk);
    let limit = widen(cache, chunk);
    if let Some((block, count)) = depot::take((*cache).arena, chunk) {
        (*list).first = *block.cast();
        (*list).limit.store(limit.max(count), Relaxed);
        (*list).room.store(limit.max(count) - (count - 1), Relaxed);
        return block;
    }
    let mut arena = arena::lock_any(&mut (*cache).arena);
    let block = arena.allocate(chunk - HEAD, ALIGN);

    // Keep the order of allocation, which is mostly that of addresses.
    let mut link = &raw mut (*list).first;
    let mut count = 0;
    while count < limit / 2 {
        let spare = arena.allocate(chunk - HEAD, ALIGN);
        if spare.is_null() {
            break;
        }
        // dlmalloc adds a remainder that is too small to stand alone. Such a chunk belongs on
        // another list, so let the caller have it and keep the first one.
        if super::chunk_size(spare) != chunk {
            *link = null_mut();
            (*list).room.store(limit - count, Relaxed);
            drop(arena);
            if !block.is_null() {
                super::release(block);
            }
            return spare;
        }
        *link = spare;
        link = spare.cast();
        count += 1;
    }
    *link = null_mut();
    (*list).room.store(limit - count, Relaxed);
    checked(block, chunk - HEAD)
}

/// Empties the whole list, because an old block that stayed would pin its segment.
///
/// # Safety
///
/// As for [`put`], and that size's list has no room.
#[cold]
#[inline(never)]
unsafe extern "C" fn overflow(cache: *mut Cache, block: *mut u8, chunk: usize) {
    let list = list(cache, chunk);
    let (first, count) = ((*list).first, (*list).limit.load(Relaxed));
    if first.is_null() || !depot::put((*cache).arena, chunk, first, count) {
        arena::release_list(first);
    }
    (*list).room.store(widen(cache, chunk) - 1, Relaxed);
    *block.cast::<*mut u8>() = null_mut();
    (*list).first = block;
}

/// Empties a cache.
///
/// # Safety
///
/// `cache` is the running stack's, or that of one on which nothing runs: no lock guards its lists.
pub unsafe fn flush(cache: *mut Cache) {
    for chunk in (MIN_CHUNK..=MAX_CHUNK).step_by(ALIGN) {
        let list = list(cache, chunk);
        arena::release_list((&raw mut (*list).first).replace(null_mut()));
        (*list).room.store(0, Relaxed);
        (*list).limit.store(0, Relaxed);
    }
}

/// The bytes in all caches: exact when no other call is running.
pub fn bytes() -> usize {
    let mut total = 0;
    let mut cache = ALL.load(Acquire);
    while !cache.is_null() {
        // SAFETY: a registered cache stays mapped, its link is fixed, and its counts are atomic.
        unsafe {
            for chunk in (MIN_CHUNK..=MAX_CHUNK).step_by(ALIGN) {
                let list = list(cache, chunk);
                let count = (*list).limit.load(Relaxed).saturating_sub((*list).room.load(Relaxed));
                total += count as usize * chunk;
            }
            cache = (*cache).next;
        }
    }
    total
}
