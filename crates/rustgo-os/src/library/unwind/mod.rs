//! The Itanium unwinding interface, which panics and backtraces use.
//!
//! gimli reads the tables. The `unwinding` crate is not used, because it restores x18 and x28, and
//! decodes a frame's rules anew each of the three times that a panic passes it.

#![allow(non_snake_case)]

#[cfg_attr(target_arch = "x86_64", path = "amd64.rs")]
#[cfg_attr(target_arch = "aarch64", path = "arm64.rs")]
mod arch;
mod frame;

use core::ffi::{c_int, c_void};

use frame::Frame;

use crate::library::abort;

type Reason = c_int;
const NO_REASON: Reason = 0;
const FOREIGN_EXCEPTION_CAUGHT: Reason = 1;
const FATAL_PHASE2_ERROR: Reason = 2;
const FATAL_PHASE1_ERROR: Reason = 3;
const END_OF_STACK: Reason = 5;
const HANDLER_FOUND: Reason = 6;
const INSTALL_CONTEXT: Reason = 7;
const CONTINUE_UNWIND: Reason = 8;

const SEARCH_PHASE: c_int = 1;
const CLEANUP_PHASE: c_int = 2;
const HANDLER_FRAME: c_int = 4;

#[repr(C)]
struct Exception {
    class: u64,
    cleanup: Option<unsafe extern "C" fn(Reason, *mut Exception)>,
    /// The stack pointer of the frame that will catch it.
    handler: usize,
}

/// A frame's registers at a call. The assembly in [`arch`] knows the layout.
#[repr(C)]
#[derive(Clone, Copy)]
struct Registers {
    saved: [usize; arch::SAVED.len()],
    sp: usize,
    pc: usize,
    arguments: [usize; 2],
}

/// A frame, as personality routines and tracers see it.
struct Context {
    registers: Registers,
    frame: Frame,
}

unsafe extern "C" {
    /// It serves for every frame. The tables' own pointers to it lead from code
    /// to data, whose distance Go's linker does not keep.
    fn rust_eh_personality(
        version: c_int,
        actions: c_int,
        class: u64,
        exception: *mut Exception,
        context: *mut c_void,
    ) -> Reason;
}

/// C that is compiled with `-fexceptions` names this. Its tables have Rust's format.
#[unsafe(no_mangle)]
unsafe extern "C" fn __gcc_personality_v0(
    version: c_int,
    actions: c_int,
    class: u64,
    exception: *mut Exception,
    context: *mut c_void,
) -> Reason {
    rust_eh_personality(version, actions, class, exception, context)
}

impl Context {
    /// The frame that `registers` belong to, unless it is outside the image.
    unsafe fn new(registers: &Registers) -> Option<Self> {
        Some(Self { registers: *registers, frame: frame::find(registers.pc)? })
    }

    /// Moves to the caller, and says whether that is inside the image.
    unsafe fn step(&mut self) -> bool {
        self.frame.restore_caller(&mut self.registers);
        frame::find(self.registers.pc).map(|frame| self.frame = frame).is_some()
    }

    unsafe fn consult(&mut self, actions: c_int, exception: *mut Exception) -> Reason {
        if self.frame.lsda == 0 {
            return CONTINUE_UNWIND;
        }
        rust_eh_personality(1, actions, (*exception).class, exception, (&raw mut *self).cast())
    }
}

/// The body of `_Unwind_RaiseException`.
unsafe extern "C" fn raise(exception: *mut Exception, _: usize, caller: &Registers) -> Reason {
    let Some(mut context) = Context::new(caller) else {
        return END_OF_STACK;
    };
    loop {
        match context.consult(SEARCH_PHASE, exception) {
            HANDLER_FOUND => break,
            CONTINUE_UNWIND if context.step() => {}
            CONTINUE_UNWIND => return END_OF_STACK,
            _ => return FATAL_PHASE1_ERROR,
        }
    }
    (*exception).handler = context.registers.sp;
    clean_up(exception, caller)
}

/// Jumps to the next landing pad. Returns only on failure.
unsafe fn clean_up(exception: *mut Exception, caller: &Registers) -> Reason {
    let Some(mut context) = Context::new(caller) else {
        return FATAL_PHASE2_ERROR;
    };
    loop {
        let last = context.registers.sp == (*exception).handler;
        match context.consult(CLEANUP_PHASE | if last { HANDLER_FRAME } else { 0 }, exception) {
            INSTALL_CONTEXT => {
                context.registers.sp += context.frame.argument_bytes as usize;
                arch::install(&context.registers)
            }
            CONTINUE_UNWIND if !last && context.step() => {}
            _ => return FATAL_PHASE2_ERROR,
        }
    }
}

/// The body of `_Unwind_Resume`.
unsafe extern "C" fn resume(exception: *mut Exception, _: usize, caller: &Registers) -> Reason {
    clean_up(exception, caller);
    abort::stop(format_args!("a Rust panic could not unwind past address {:#x}", caller.pc))
}

type Tracer = unsafe extern "C" fn(*mut Context, *mut c_void) -> Reason;

/// The body of `_Unwind_Backtrace`.
unsafe extern "C" fn backtrace(
    tracer: Tracer,
    argument: *mut c_void,
    caller: &Registers,
) -> Reason {
    let Some(mut context) = Context::new(caller) else {
        return END_OF_STACK;
    };
    while tracer(&mut context, argument) == NO_REASON {
        if !context.step() {
            return END_OF_STACK;
        }
    }
    FATAL_PHASE1_ERROR
}

arch::with_caller!(_Unwind_RaiseException, raise);
arch::with_caller!(_Unwind_Resume, resume);
arch::with_caller!(_Unwind_Backtrace, backtrace);

#[unsafe(no_mangle)]
unsafe extern "C" fn _Unwind_DeleteException(exception: *mut Exception) {
    if let Some(cleanup) = (*exception).cleanup {
        cleanup(FOREIGN_EXCEPTION_CAUGHT, exception);
    }
}

#[unsafe(no_mangle)]
extern "C" fn _Unwind_GetIP(context: &Context) -> usize {
    context.registers.pc
}

#[unsafe(no_mangle)]
unsafe extern "C" fn _Unwind_GetIPInfo(context: &Context, before_instruction: *mut c_int) -> usize {
    *before_instruction = 0;
    context.registers.pc
}

#[unsafe(no_mangle)]
extern "C" fn _Unwind_SetIP(context: &mut Context, pc: usize) {
    context.registers.pc = pc;
}

/// Sets one of a landing pad's two arguments, which are registers 0 and 1 on both architectures.
#[unsafe(no_mangle)]
extern "C" fn _Unwind_SetGR(context: &mut Context, register: c_int, value: usize) {
    context.registers.arguments[register as usize] = value;
}

#[unsafe(no_mangle)]
extern "C" fn _Unwind_GetCFA(context: &Context) -> usize {
    context.registers.sp
}

#[unsafe(no_mangle)]
extern "C" fn _Unwind_GetLanguageSpecificData(context: &Context) -> usize {
    context.frame.lsda
}

#[unsafe(no_mangle)]
extern "C" fn _Unwind_GetRegionStart(context: &Context) -> usize {
    context.frame.function
}

#[unsafe(no_mangle)]
unsafe extern "C" fn _Unwind_FindEnclosingFunction(pc: usize) -> usize {
    frame::find(pc).map_or(0, |frame| frame.function)
}

/// Neither architecture encodes addresses from these bases.
#[unsafe(no_mangle)]
extern "C" fn _Unwind_GetTextRelBase() -> usize {
    0
}

#[unsafe(no_mangle)]
extern "C" fn _Unwind_GetDataRelBase() -> usize {
    0
}
