//! Thread-locals: one block for each Rust thread, made when it is first used.

use core::ffi::{c_int, c_void};

use super::state;
use crate::library::heap;

/// Written by the linker script.
#[repr(C)]
struct Layout {
    template: *const u8,
    template_size: usize,
    size: usize,
    align: usize,
}

unsafe extern "C" {
    static rustgo_tls_layout: Layout;
}

/// Makes the running thread's block, and returns the address at `offset` in it.
#[cold]
#[inline(never)]
unsafe extern "C" fn first_use(offset: usize) -> *mut u8 {
    let Layout { template, template_size, size, align } = rustgo_tls_layout;
    // Whole cache lines, so that threads do not share one.
    let block = heap::must_allocate(size.next_multiple_of(64), align.max(64));
    block.write_bytes(0, size);
    if template_size != 0 {
        block.copy_from_nonoverlapping(template, template_size);
    }
    (*state()).locals = block;
    block.add(offset)
}

#[cfg(target_arch = "x86_64")]
#[unsafe(no_mangle)]
unsafe extern "C" fn __tls_get_addr(&[_module, offset]: &[usize; 2]) -> *mut u8 {
    let block = (*state()).locals;
    if block.is_null() { first_use(offset) } else { block.add(offset) }
}

/// Takes a descriptor in `x0` and returns the variable's address there. Every other register keeps
/// its value: the slow path saves all that a C function may change, but for x18, which none here does.
#[cfg(target_arch = "aarch64")]
#[unsafe(no_mangle)]
#[unsafe(naked)]
unsafe extern "C" fn rustgo_tls_descriptor() {
    macro_rules! each_pair {
        ($op:literal) => {
            concat!(
                each_pair!($op, "x", 8; 3 4, 5 6, 7 8, 9 10, 11 12, 13 14, 15 16; "-8"),
                $op, " x17, x30, [sp]\n",
                each_pair!($op, "q", 16; 0 1, 2 3, 4 5, 6 7, 8 9, 10 11, 12 13, 14 15, 16 17,
                    18 19, 20 21, 22 23, 24 25, 26 27, 28 29, 30 31; "+128"),
            )
        };
        ($op:literal, $kind:literal, $size:literal; $($a:literal $b:literal),*; $base:literal) => {
            concat!($($op, " ", $kind, $a, ", ", $kind, $b, ", [sp, #", $a, "*", $size, $base, "]\n"),*)
        };
    }
    core::arch::naked_asm!(
        "stp x1, x2, [sp, #-16]!",
        "adrp x1, :got:{mask}",
        "ldr x1, [x1, :got_lo12:{mask}]",
        "ldr x1, [x1]",
        "mov x2, sp",
        "orr x1, x1, x2",
        "sub x1, x1, #{below} - 1",
        "ldr x1, [x1]",
        "ldr x0, [x0, #8]",
        "cbz x1, 2f",
        "add x0, x0, x1",
        "ldp x1, x2, [sp], #16",
        "ret",
        "2:",
        "sub sp, sp, #640",
        each_pair!("stp"),
        "bl {first_use}",
        each_pair!("ldp"),
        "add sp, sp, #640",
        "ldp x1, x2, [sp], #16",
        "ret",
        mask = sym crate::stack::rustgo_stack_mask,
        below = const crate::stack::LOCALS_BELOW_TOP,
        first_use = sym first_use,
    )
}

/// One thread-local that must be dropped when its thread ends.
pub struct Destructor {
    next: *mut Destructor,
    function: unsafe extern "C" fn(*mut c_void),
    object: *mut c_void,
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __cxa_thread_atexit_impl(
    function: unsafe extern "C" fn(*mut c_void),
    object: *mut c_void,
) -> c_int {
    let next = (*state()).destructors;
    (*state()).destructors = heap::boxed(Destructor { next, function, object });
    0
}

/// Drops the thread-locals of the running thread, which is ending, newest first.
pub unsafe fn run_destructors() {
    while !(*state()).destructors.is_null() {
        let Destructor { next, function, object } = heap::unbox((*state()).destructors);
        (*state()).destructors = next;
        function(object);
    }
}
