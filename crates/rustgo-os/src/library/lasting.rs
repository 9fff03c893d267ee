//! Strings that C may keep for as long as it likes, such as the results of `getenv`.

use core::ffi::{CStr, c_char};
use core::ptr::null_mut;
use core::sync::atomic::{AtomicPtr, Ordering::*};

use crate::library::heap;

/// Never freed or changed. The text follows it in the same block.
struct Node {
    older: *mut Node,
}

static BUCKETS: [AtomicPtr<Node>; 64] = [const { AtomicPtr::new(null_mut()) }; _];

/// A copy of `text` that is never freed. Equal texts share one, unless threads race to make it.
pub fn keep(text: &CStr) -> *mut c_char {
    let bytes = text.to_bytes_with_nul();
    let hash = bytes.iter().fold(0usize, |hash, &byte| hash.wrapping_mul(31) ^ usize::from(byte));
    let bucket = &BUCKETS[hash % BUCKETS.len()];
    let older = bucket.load(Acquire);
    // SAFETY: a node is complete, with its text, before it is published.
    unsafe {
        let mut node = older;
        while !node.is_null() && CStr::from_ptr(node.add(1).cast()) != text {
            node = (*node).older;
        }
        if node.is_null() {
            node = heap::must_allocate(size_of::<Node>() + bytes.len(), align_of::<Node>()).cast();
            node.write(Node { older });
            node.add(1).cast::<u8>().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            bucket.store(node, Release);
        }
        node.add(1).cast()
    }
}
