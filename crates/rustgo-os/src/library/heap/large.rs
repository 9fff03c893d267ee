//! Blocks that are mappings of their own.

use core::ptr::null_mut;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::mappings::{self, Mapping};
use crate::host::GRANULE;

/// Stands where a chunk has its size.
pub const MARK: usize = !(super::ALIGN - 1);

/// Where a block starts in its mapping, unless it must be aligned further.
const OFFSET: usize = 64;

/// A spare mapping may be larger than its new block, which can then grow in place. This bounds the
/// excess of all blocks together.
const MAX_SLACK: usize = 32 << 20;

static SLACK: AtomicUsize = AtomicUsize::new(0);
/// The bytes in large blocks.
pub static LIVE: AtomicUsize = AtomicUsize::new(0);

/// Lies just in front of the block.
#[repr(C)]
#[derive(Clone, Copy)]
struct Header {
    mapping: Mapping,
    size: usize,
    slack: usize,
    mark: usize,
}

/// What a new block is for.
#[derive(PartialEq)]
pub enum Purpose {
    Plain,
    Zeroed,
    /// It replaces a smaller one, and is likely to grow again.
    Growing,
}

fn header(block: *mut u8) -> *mut Header {
    block.cast::<Header>().wrapping_sub(1)
}

fn mapping_size(offset: usize, size: usize) -> Option<usize> {
    let total = offset.checked_add(size)?.checked_next_multiple_of(GRANULE)?;
    (total <= isize::MAX as usize).then_some(total)
}

fn slack_allowed() -> usize {
    MAX_SLACK.saturating_sub(SLACK.load(Relaxed))
}

/// # Safety
///
/// The caller owns `mapping`, whose first `needed` bytes hold a header and then `size` bytes at
/// `block`.
unsafe fn open(block: *mut u8, mapping: Mapping, size: usize, needed: usize) -> *mut u8 {
    let slack = mapping.size - needed;
    SLACK.fetch_add(slack, Relaxed);
    LIVE.fetch_add(size, Relaxed);
    header(block).write(Header { mapping, size, slack, mark: MARK });
    block
}

fn close(header: Header) {
    SLACK.fetch_sub(header.slack, Relaxed);
    LIVE.fetch_sub(header.size, Relaxed);
}

/// Returns a block, or null.
///
/// # Safety
///
/// `align` is a power of two.
#[inline(never)]
pub unsafe fn allocate(size: usize, align: usize, purpose: Purpose) -> *mut u8 {
    let align = align.max(OFFSET);
    let Some(needed) = mapping_size(align, size) else {
        return null_mut();
    };
    let growing = purpose == Purpose::Growing;
    let slack = if growing { slack_allowed() } else { slack_allowed().min(needed) };
    let spare = mappings::reuse(needed..=needed + slack, growing);
    let Some(mapping) = spare.or_else(|| mappings::fresh(needed)) else {
        return null_mut();
    };
    let block = mapping.base.map_addr(|base| (base + OFFSET).next_multiple_of(align));
    if purpose == Purpose::Zeroed && spare.is_some() {
        block.write_bytes(0, size);
    }
    open(block, mapping, size, needed)
}

/// Frees a block.
///
/// # Safety
///
/// `block` is a live large block, and is not used again.
#[inline(never)]
pub unsafe extern "C" fn release(block: *mut u8) {
    let header = *header(block);
    close(header);
    mappings::release(header.mapping, header.mapping.size);
}

/// The size that was asked for.
///
/// # Safety
///
/// `block` is a live large block.
pub unsafe fn size(block: *mut u8) -> usize {
    (*header(block)).size
}

/// Resizes `block` without copying. `None` leaves it as it was.
///
/// # Safety
///
/// `block` is a live large block. After `Some`, only the result is used.
#[inline(never)]
pub unsafe fn resize(block: *mut u8, size: usize) -> Option<*mut u8> {
    let old = *header(block);
    let offset = block.offset_from_unsigned(old.mapping.base);
    let needed = mapping_size(offset, size)?;
    let fits = old.mapping.size.checked_sub(needed);
    let mapping = match fits {
        Some(slack) if slack <= old.slack || slack <= slack_allowed().min(needed) => old.mapping,
        _ => mappings::resize(old.mapping, needed)?,
    };
    close(old);
    Some(open(mapping.base.add(offset), mapping, size, needed))
}
