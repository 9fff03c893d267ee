//! Gives back the pages of a segment's free chunks. One small block keeps its segment mapped, and
//! every stack has one, for its thread-locals.
//!
//! dlmalloc has no way to list its chunks, so this reads them. Each starts with a word that belongs
//! to the one before, and a head: its size, and flags. A free one then has six words of links.

use super::{ALIGN, HEAD};
use crate::host;

/// The flag of a chunk that is allocated.
const IN_USE: usize = 2;
/// What dlmalloc needs of a free chunk.
const LINKED: usize = size_of::<[usize; 8]>();

/// Discards the whole pages inside the free chunks from `start` to `end`.
///
/// # Safety
///
/// That is one region of a dlmalloc that is locked, and `page` is the system's page size.
pub unsafe fn discard_free(start: *mut u8, end: *mut u8, page: usize) {
    let mut chunk = start;
    while chunk.addr() + 2 * HEAD <= end.addr() {
        let head = chunk.add(HEAD).cast::<usize>().read();
        let size = head & !(ALIGN - 1);
        // The marks that end a full region are smaller than any chunk.
        if size == 0 {
            return;
        }
        let first = (chunk.addr() + LINKED).next_multiple_of(page);
        let last = (chunk.addr() + size) & !(page - 1);
        if head & IN_USE == 0 && first < last {
            (host::table().discard)(chunk.with_addr(first), last - first);
        }
        chunk = chunk.add(size);
    }
}
