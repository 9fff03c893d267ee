//! Instances of dlmalloc. A stack moves to the next one when it finds its own locked, so there are
//! only as many in use as there are threads that allocate at once.

use core::cell::Cell;
use core::mem::MaybeUninit;
use core::ptr::null_mut;
use core::sync::atomic::{AtomicPtr, AtomicUsize, Ordering::*};

use dlmalloc::Dlmalloc;

use super::lock::{Guard, TryLock};
use super::mappings::{self, Mapping};
use super::{chunk_size, depot, pages};

/// How many arenas there are.
pub const COUNT: usize = 64;

/// Arenas grow by segments of this size and alignment, so a block's address leads to its arena.
const SEGMENT: usize = 4 << 20;

/// The start of a segment. It also keeps dlmalloc from joining two that happen to be neighbours.
#[repr(C, align(128))]
struct Segment {
    mapping: Mapping,
    arena: &'static Arena,
    /// The arena's next older segment, or null.
    older: *mut Segment,
    usage: Usage,
}

/// A segment's bytes, under the arena's lock. Other threads read the segment's `arena`, so this
/// has a cache line of its own.
#[repr(align(64))]
struct Usage {
    /// Those in chunks that are allocated.
    live: usize,
    /// The most that were since the last scavenging.
    needed: usize,
    /// The most that were since its free pages were discarded, up to the last scavenging.
    touched: usize,
}

/// A segment's free pages are discarded once it has needed this much less than it has touched.
const WORTH_DISCARDING: usize = 128 << 10;

#[inline(always)]
fn segment(block: *mut u8) -> *mut Segment {
    block.map_addr(|address| address & !(SEGMENT - 1)).cast()
}

/// Supplies an arena with segments.
struct Source {
    arena: &'static Arena,
    /// The first in the list of its segments. dlmalloc never frees this one while it lives.
    newest: Cell<*mut Segment>,
}

// SAFETY: the segments belong to the source, which only the holder of its arena's lock uses.
unsafe impl Send for Source {}

impl Source {
    /// Gives back the free pages of the segments that have shrunk: at once if `eagerly`, and else if
    /// they have stayed smaller since the last time. So a steady program keeps its pages.
    fn discard_unneeded(&self, eagerly: bool, page: usize) {
        let mut segment = self.newest.get();
        // SAFETY: the arena is locked, and the rest of each segment is one of dlmalloc's regions.
        unsafe {
            while !segment.is_null() {
                let usage = &mut (*segment).usage;
                let needed = if eagerly { usage.live } else { usage.needed };
                usage.touched = usage.touched.max(usage.needed);
                if usage.touched - needed >= WORTH_DISCARDING {
                    let end = segment.byte_add(SEGMENT);
                    pages::discard_free(segment.add(1).cast(), end.cast(), page);
                    usage.touched = usage.live;
                }
                usage.needed = usage.live;
                segment = (*segment).older;
            }
        }
    }
}

fn empty_heap(arena: &'static Arena) -> Dlmalloc<Source> {
    Dlmalloc::new_with_allocator(Source { arena, newest: Cell::new(null_mut()) })
}

// SAFETY: each region is writable, and is dlmalloc's alone until it frees it.
unsafe impl dlmalloc::Allocator for Source {
    fn alloc(&self, size: usize) -> (*mut u8, usize, u32) {
        const USABLE: usize = SEGMENT - size_of::<Segment>();
        // Too late for this segment, but it may be the last.
        depot::drain(ARENAS.element_offset(self.arena).unwrap_or(0));
        // The host cannot align, so half of the mapping is never touched.
        let Some(mapping) = (size <= USABLE).then(|| mappings::exactly(2 * SEGMENT)).flatten()
        else {
            return (null_mut(), 0, 0);
        };
        let header = segment(mapping.base.wrapping_add(SEGMENT - 1));
        let older = self.newest.replace(header);
        // A spare mapping has its pages already.
        let usage = Usage { live: 0, needed: 0, touched: SEGMENT };
        // SAFETY: an aligned segment lies within any mapping of twice its size.
        unsafe {
            header.write(Segment { mapping, arena: self.arena, older, usage });
            (header.add(1).cast(), USABLE, 0)
        }
    }

    fn free(&self, region: *mut u8, _size: usize) -> bool {
        let (freed, mut link) = (segment(region), self.newest.as_ptr());
        // SAFETY: `region` came from `alloc`, so it is in the list, and dlmalloc has done with it.
        unsafe {
            while *link != freed {
                link = &raw mut (**link).older;
            }
            *link = (*freed).older;
            mappings::release((*freed).mapping, SEGMENT);
        }
        true
    }

    fn remap(&self, _: *mut u8, _: usize, _: usize, _: bool) -> *mut u8 {
        null_mut()
    }

    fn free_part(&self, _: *mut u8, _: usize, _: usize) -> bool {
        false
    }

    /// dlmalloc frees no whole segment either unless this is true.
    fn can_release_part(&self, _flags: u32) -> bool {
        true
    }

    fn allocates_zeros(&self) -> bool {
        false
    }

    fn page_size(&self) -> usize {
        crate::kernel::process::PAGE_SIZE
    }
}

/// Large enough not to share much of a cache line. Aligning it would cost an indirection.
struct Arena {
    /// Set by the first lock, so that unused arenas take no room in the image.
    heap: TryLock<(bool, MaybeUninit<Dlmalloc<Source>>)>,
    /// Bytes in chunks that are allocated. Only written under the lock.
    live: AtomicUsize,
    /// Blocks that were freed while the lock was held, for its next holder to free.
    deferred: AtomicPtr<u8>,
}

static ARENAS: [Arena; COUNT] = [const {
    Arena {
        heap: TryLock::new((false, MaybeUninit::zeroed())),
        live: AtomicUsize::new(0),
        deferred: AtomicPtr::new(null_mut()),
    }
}; COUNT];

/// A locked arena.
pub struct Locked {
    arena: &'static Arena,
    guard: Guard<'static, (bool, MaybeUninit<Dlmalloc<Source>>)>,
    live: usize,
    /// Whether a segment has lost its last block.
    emptied: bool,
}

impl Arena {
    #[inline(always)]
    fn try_lock(&'static self) -> Option<Locked> {
        let guard = self.heap.try_lock()?;
        let mut locked =
            Locked { arena: self, guard, live: self.live.load(Relaxed), emptied: false };
        if !locked.guard.0 || !self.deferred.load(Relaxed).is_null() {
            locked.catch_up();
        }
        Some(locked)
    }

    unsafe fn defer(&self, block: *mut u8) {
        let _ = self.deferred.fetch_update(Release, Relaxed, |first| {
            *block.cast() = first;
            Some(block)
        });
    }
}

impl Locked {
    #[cold]
    fn catch_up(&mut self) {
        if !self.guard.0 {
            self.guard.1.write(empty_heap(self.arena));
            self.guard.0 = true;
        }
        let mut block = self.arena.deferred.swap(null_mut(), Acquire);
        while !block.is_null() {
            // SAFETY: deferred blocks are this arena's, and linked through their first words.
            unsafe {
                let next = *block.cast();
                self.free(block);
                block = next;
            }
        }
    }

    #[inline(always)]
    fn heap(&mut self) -> &mut Dlmalloc<Source> {
        // SAFETY: `try_lock` has set it.
        unsafe { self.guard.1.assume_init_mut() }
    }

    #[inline(always)]
    unsafe fn count(&mut self, block: *mut u8) {
        let size = chunk_size(block);
        let usage = &mut (*segment(block)).usage;
        usage.live += size;
        usage.needed = usage.needed.max(usage.live);
        self.live += size;
    }

    #[inline(always)]
    unsafe fn uncount(&mut self, block: *mut u8, size: usize) {
        let live = &mut (*segment(block)).usage.live;
        *live -= size;
        self.live -= size;
        if *live == 0 && segment(block) != self.heap().allocator().newest.get() {
            self.emptied = true;
        }
    }

    /// Returns a block, or null. `size` and `align` together must leave room in a segment.
    #[inline(always)]
    pub unsafe fn allocate(&mut self, size: usize, align: usize) -> *mut u8 {
        let block = self.heap().c_memalign(align, size);
        if !block.is_null() {
            self.count(block);
        }
        block
    }

    #[inline(always)]
    unsafe fn free(&mut self, block: *mut u8) {
        self.uncount(block, chunk_size(block));
        self.heap().c_free(block);
    }
}

impl Drop for Locked {
    #[inline(always)]
    fn drop(&mut self) {
        self.arena.live.store(self.live, Relaxed);
        if self.emptied {
            // SAFETY: only segments without blocks are freed.
            unsafe { self.heap().trim(0) };
        }
    }
}

/// Locks the arena `preferred`, or the first free one after it, which becomes the preferred one.
#[inline(always)]
pub fn lock_any(preferred: &mut usize) -> Locked {
    loop {
        if let Some(locked) = ARENAS[*preferred % COUNT].try_lock() {
            return locked;
        }
        *preferred = (*preferred + 1) % COUNT;
    }
}

/// Frees one block.
#[inline(never)]
pub unsafe extern "C" fn release(block: *mut u8) {
    let arena = (*segment(block)).arena;
    match arena.try_lock() {
        Some(mut locked) => locked.free(block),
        None => arena.defer(block),
    }
}

/// Frees blocks that are linked through their first words, locking once for each run of them.
pub unsafe fn release_list(mut block: *mut u8) {
    while !block.is_null() {
        let arena = (*segment(block)).arena;
        let mut locked = arena.try_lock();
        while !block.is_null() && core::ptr::eq((*segment(block)).arena, arena) {
            let next = *block.cast();
            match &mut locked {
                Some(locked) => locked.free(block),
                None => arena.defer(block),
            }
            block = next;
        }
    }
}

/// Resizes `block` within its arena, in place if possible. `None` leaves it as it was.
#[inline(never)]
pub unsafe fn resize(block: *mut u8, size: usize) -> Option<*mut u8> {
    let mut locked = (*segment(block)).arena.try_lock()?;
    let old = chunk_size(block);
    // dlmalloc may free the old segment, header and all, before it returns.
    locked.uncount(block, old);
    let resized = locked.heap().c_realloc(block, size);
    locked.count(if resized.is_null() { block } else { resized });
    (!resized.is_null()).then_some(resized)
}

/// Frees the blocks that wait for an arena's next holder.
pub fn free_deferred() {
    for arena in ARENAS.iter().filter(|arena| !arena.deferred.load(Relaxed).is_null()) {
        drop(arena.try_lock());
    }
}

/// Gives back the pages that the arenas have not needed since the last time. If `eagerly`, gives
/// back all that are free, and takes apart the arenas that hold no block.
///
/// # Safety
///
/// `page` is the system's page size.
pub unsafe fn scavenge(eagerly: bool, page: usize) {
    for arena in &ARENAS {
        let Some(mut locked) = arena.try_lock() else { continue };
        if locked.live == 0 && eagerly {
            core::mem::replace(locked.heap(), empty_heap(arena)).destroy();
            locked.emptied = false;
        } else {
            locked.heap().allocator().discard_unneeded(eagerly, page);
        }
    }
}

/// The bytes in allocated chunks, those in caches included.
pub fn bytes() -> usize {
    ARENAS.iter().map(|arena| arena.live.load(Relaxed)).sum()
}
