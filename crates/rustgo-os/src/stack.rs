//! The OS layer's share of each Rust stack, which takes the place of a thread register.

use core::arch::asm;

use crate::library::{heap, thread};

const AREA_SIZE: usize = 2048;

/// What lies just below a stack's top. All zeros is its initial state.
#[repr(C)]
pub struct Area {
    pub cache: heap::Cache,
    pub thread: thread::State,
    /// The size of the last allocation that failed, or 0.
    pub failed_allocation: usize,
    /// Whether `std` has reported that failure, which it does only on its way to `abort`.
    pub out_of_memory: bool,
    /// The top of the memory that this stack stands in for while another grows into it, or 0.
    pub offered_top: usize,
    /// The start and the length that `mprotect` was last given.
    pub protected: (usize, usize),
}

// On arm64 the top word stands for x28, in the veneers that the generator writes.
const _: () = assert!(size_of::<Area>() <= AREA_SIZE - 8);

/// How far below the top the pointer to the thread-local block is.
#[cfg(target_arch = "aarch64")]
pub const LOCALS_BELOW_TOP: usize = AREA_SIZE - core::mem::offset_of!(Area, thread.locals);

/// The stack analysis never calls a function directly that refers to this.
#[unsafe(no_mangle)]
pub static mut rustgo_stack_mask: usize = 0;

/// The generator writes the `stack` setting here, if the image has it.
#[unsafe(no_mangle)]
static mut rustgo_stack_size: usize = usize::MAX;

/// The distance from a stack's top down to its guard.
pub fn size() -> usize {
    // SAFETY: nothing writes it while the program runs.
    unsafe { (&raw const rustgo_stack_size).read_volatile() }
}

/// The top of the running stack.
#[inline(always)]
pub fn top() -> usize {
    let sp: usize;
    // SAFETY: only reads the stack pointer, and a mask that is written once before any other call.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        asm!("mov {}, rsp", out(reg) sp, options(pure, nomem, nostack, preserves_flags));
        #[cfg(target_arch = "aarch64")]
        asm!("mov {}, sp", out(reg) sp, options(pure, nomem, nostack, preserves_flags));
        (sp | rustgo_stack_mask) + 1
    }
}

/// The running stack's area. Only the code on that stack writes it.
#[inline(always)]
pub fn area() -> *mut Area {
    area_below(top())
}

/// The area of the stack that has this top.
#[inline(always)]
pub fn area_below(top: usize) -> *mut Area {
    (top - AREA_SIZE) as *mut Area
}
