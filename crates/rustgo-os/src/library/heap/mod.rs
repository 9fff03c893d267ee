//! `malloc` and its family.
//!
//! Blocks under 1 MiB are dlmalloc's, in one of several [`arena`]s. The smallest pass through a
//! [`cache`] on each stack, and a [`depot`]. Larger ones are mappings of their own ([`large`]).
//! Nothing here calls out, and nothing waits for a lock while there is another way to go on: its
//! holder may have been descheduled, and there is no way to yield to it.

mod arena;
mod cache;
mod depot;
mod large;
mod lock;
mod mappings;
mod pages;
pub mod stats;

use core::ffi::c_int;
use core::sync::atomic::{AtomicUsize, Ordering};

pub use cache::Cache;

use crate::library::abort;
use crate::{errno, stack};

/// What every block is aligned to.
const ALIGN: usize = 16;
/// The word in front of a block.
const HEAD: usize = 8;
/// Requests from this size up get a mapping.
const LARGE: usize = 1 << 20;

/// The size of the chunk that holds `block`, head included; [`large::MARK`] for a mapping.
///
/// # Safety
///
/// `block` is a live block of this heap.
#[inline(always)]
unsafe fn chunk_size(block: *mut u8) -> usize {
    // dlmalloc keeps flags in the low bits, and changes them when a neighbour is freed.
    AtomicUsize::from_ptr(block.sub(HEAD).cast()).load(Ordering::Relaxed) & !(ALIGN - 1)
}

#[inline(always)]
fn own_cache() -> *mut Cache {
    // SAFETY: the area is mapped for as long as the stack.
    unsafe { &raw mut (*stack::area()).cache }
}

/// Records a failure, for `abort` to name.
///
/// # Safety
///
/// It runs on one of the runtime's stacks, whose area it writes.
#[inline(always)]
unsafe fn checked(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() {
        (*stack::area()).failed_allocation = size;
        return errno::fail_null(libc::ENOMEM);
    }
    block
}

/// # Safety
///
/// As for [`allocate`], and `align` is a power of two.
#[inline(never)]
unsafe fn allocate_uncached(size: usize, align: usize) -> *mut u8 {
    let block = if size >= LARGE || align >= LARGE / 4 {
        large::allocate(size, align, large::Purpose::Plain)
    } else {
        arena::lock_any(&mut (*own_cache()).arena).allocate(size, align)
    };
    checked(block, size)
}

/// # Safety
///
/// It runs on one of the runtime's stacks, whose cache it uses.
#[inline(always)]
unsafe fn allocate(size: usize) -> *mut u8 {
    if size <= cache::MAX_REQUEST {
        cache::take(own_cache(), size)
    } else {
        allocate_uncached(size, ALIGN)
    }
}

/// # Safety
///
/// `block` is a live block of this heap, and is not used again.
#[inline(always)]
unsafe fn release(block: *mut u8) {
    match chunk_size(block) {
        chunk @ ..=cache::MAX_CHUNK => cache::put(own_cache(), block, chunk),
        large::MARK => large::release(block),
        _ => arena::release(block),
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
pub unsafe extern "C" fn malloc(size: usize) -> *mut u8 {
    allocate(size)
}

#[unsafe(no_mangle)]
#[inline(never)]
pub unsafe extern "C" fn free(block: *mut u8) {
    if !block.is_null() {
        release(block);
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
pub unsafe extern "C" fn calloc(count: usize, size: usize) -> *mut u8 {
    let size = count.saturating_mul(size);
    if size >= LARGE {
        return checked(large::allocate(size, ALIGN, large::Purpose::Zeroed), size);
    }
    let block = allocate(size);
    if !block.is_null() {
        block.write_bytes(0, size);
    }
    block
}

#[unsafe(no_mangle)]
#[inline(never)]
pub unsafe extern "C" fn realloc(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() {
        return malloc(size);
    }
    let chunk = chunk_size(block);
    let resized = if chunk == large::MARK {
        if size >= LARGE / 2 { large::resize(block, size) } else { None }
    } else if size <= chunk - HEAD && chunk - size < 64 {
        return block;
    } else if chunk > cache::MAX_CHUNK && size < LARGE {
        arena::resize(block, size)
    } else {
        None
    };
    if let Some(resized) = resized {
        return resized;
    }

    let moved = if size >= LARGE {
        checked(large::allocate(size, ALIGN, large::Purpose::Growing), size)
    } else {
        allocate(size)
    };
    if !moved.is_null() {
        moved.copy_from_nonoverlapping(block, malloc_usable_size(block).min(size));
        release(block);
    }
    moved
}

#[unsafe(no_mangle)]
unsafe extern "C" fn malloc_usable_size(block: *mut u8) -> usize {
    if block.is_null() {
        return 0;
    }
    match chunk_size(block) {
        large::MARK => large::size(block),
        chunk => chunk - HEAD,
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn aligned_alloc(align: usize, size: usize) -> *mut u8 {
    match align {
        _ if !align.is_power_of_two() => errno::fail_null(libc::EINVAL),
        ..=ALIGN => malloc(size),
        _ => allocate_uncached(size, align),
    }
}

aliases! {
    memalign = aligned_alloc(align: usize, size: usize) -> *mut u8;
}

#[unsafe(no_mangle)]
unsafe extern "C" fn posix_memalign(out: *mut *mut u8, align: usize, size: usize) -> c_int {
    if !align.is_power_of_two() || align < size_of::<usize>() {
        return libc::EINVAL;
    }
    let block = aligned_alloc(align, size);
    if block.is_null() {
        return libc::ENOMEM;
    }
    *out = block;
    0
}

/// Allocates for a caller that cannot report a failure. `align` is a power of two.
///
/// # Safety
///
/// As for [`allocate`].
pub unsafe fn must_allocate(size: usize, align: usize) -> *mut u8 {
    let block = aligned_alloc(align, size);
    if block.is_null() {
        abort::out_of_memory(size);
    }
    block
}

/// Moves `value` to the heap.
pub fn boxed<T>(value: T) -> *mut T {
    // SAFETY: the block is new, and has the layout of a `T`.
    unsafe {
        let block: *mut T = must_allocate(size_of::<T>(), align_of::<T>()).cast();
        block.write(value);
        block
    }
}

/// Takes back a result of [`boxed`].
///
/// # Safety
///
/// `block` came from [`boxed`], and is not used again.
pub unsafe fn unbox<T>(block: *mut T) -> T {
    let value = block.read();
    free(block.cast());
    value
}

/// Unmaps what has been spare for `age` nanoseconds, and gives back the pages that have not been
/// needed since the last time. Zero gives up all that the heap can.
///
/// # Safety
///
/// As for [`allocate`], and `page` is the system's page size.
pub unsafe fn scavenge(age: i64, page: usize) {
    if age == 0 {
        cache::flush(own_cache());
    }
    (0..arena::COUNT).for_each(depot::drain);
    arena::scavenge(age == 0, page);
    mappings::expire(age);
}

/// Frees the blocks that another stack keeps for reuse.
///
/// # Safety
///
/// `top` is that of one of this image's stacks, on which nothing runs meanwhile.
pub unsafe fn flush_cache(top: usize) {
    cache::flush(&raw mut (*stack::area_below(top)).cache);
}
