//! Uses up the stack.

use rustgo::export;
use std::hint::black_box;

/// Recurses until it has used `bytes` of stack, and returns how much that was.
#[export]
pub fn use_stack(bytes: usize) -> usize {
    #[inline(never)]
    fn descend(top: usize, bytes: usize) -> usize {
        let frame = black_box([0u8; 1000]);
        let used = top - black_box(&frame).as_ptr().addr();
        if used < bytes { black_box(descend(top, bytes)) } else { used }
    }
    descend(std::ptr::from_ref(black_box(&bytes)).addr(), bytes)
}

#[export]
pub fn use_stack_on_thread(bytes: usize) -> usize {
    std::thread::spawn(move || use_stack(bytes)).join().unwrap()
}
