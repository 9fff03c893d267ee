//! `setjmp` and `longjmp`. Signals belong to Go, so no signal mask is saved.

#[cfg_attr(target_arch = "x86_64", path = "amd64.rs")]
#[cfg_attr(target_arch = "aarch64", path = "arm64.rs")]
mod arch;

use core::arch::naked_asm;
use core::ffi::{c_int, c_void};

use crate::library::abort;
use crate::stack;

/// A place to return to. It fits in the registers' part of glibc's `jmp_buf`, and the assembly in
/// [`arch`] knows its layout.
#[repr(C)]
#[derive(Default)]
pub struct Point {
    sp: usize,
    pc: usize,
    saved: [usize; arch::SAVED],
}

impl Point {
    /// Whether it was set on the running stack. On another, the runtime would lose track of both.
    pub fn is_here(&self) -> bool {
        // SAFETY: the mask is written once, before any other call.
        (self.sp | unsafe { stack::rustgo_stack_mask }).wrapping_add(1) == stack::top()
    }

    /// Returns `value` from the call that set this point.
    ///
    /// # Safety
    ///
    /// The point [`is_here`](Self::is_here), and the function that set it has not returned.
    #[unsafe(naked)]
    pub unsafe extern "C" fn resume(&self, value: usize) -> ! {
        naked_asm!(arch::restore!())
    }

    /// Sets `point` to this call's return, and becomes a call of `body` with `argument`.
    ///
    /// # Safety
    ///
    /// `point` is writable, and `body` accepts `argument`.
    #[unsafe(naked)]
    pub unsafe extern "C" fn call(
        point: *mut Self,
        body: unsafe extern "C" fn(*mut c_void) -> *mut c_void,
        argument: *mut c_void,
    ) -> *mut c_void {
        naked_asm!(arch::save!(), arch::enter_body!())
    }
}

macro_rules! setjmp {
    ($($name:ident)*) => {$(
        /// Has no frame, so that it saves its caller's registers.
        #[unsafe(no_mangle)]
        #[unsafe(naked)]
        unsafe extern "C" fn $name(point: *mut Point) -> c_int {
            naked_asm!(arch::save!(), arch::return_zero!())
        }
    )*};
}

setjmp!(setjmp _setjmp sigsetjmp __sigsetjmp);

#[unsafe(no_mangle)]
unsafe extern "C" fn longjmp(point: &Point, value: c_int) -> ! {
    if !point.is_here() {
        abort::stop(format_args!(
            "C code called longjmp with a jmp_buf from another stack\n\
             It cannot jump out of a thread, a grown stack, or a call that a Go callback made."
        ));
    }
    point.resume(if value == 0 { 1 } else { value as usize })
}

aliases! {
    _longjmp = longjmp(point: &Point, value: c_int) -> !;
    siglongjmp = longjmp(point: &Point, value: c_int) -> !;
    __longjmp_chk = longjmp(point: &Point, value: c_int) -> !;
}
