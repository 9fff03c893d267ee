//! The ways in which Rust ends the program.

use core::ffi::{CStr, c_char, c_int, c_uint};
use core::fmt::{self, Write};

use crate::service::{Service, words};
use crate::stack;

/// A message that needs no heap, and is cut short when it is too long.
struct Message {
    bytes: [u8; 512],
    length: usize,
}

impl Message {
    fn push(&mut self, text: &[u8]) {
        for (slot, byte) in self.bytes.iter_mut().skip(self.length).zip(text) {
            *slot = *byte;
            self.length += 1;
        }
    }
}

impl Write for Message {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push(text.as_bytes());
        Ok(())
    }
}

/// Stops the program with `cause`.
#[cold]
pub fn stop(cause: fmt::Arguments) -> ! {
    let mut message = Message { bytes: [0; _], length: 0 };
    let _ = message.write_fmt(cause);
    loop {
        // SAFETY: the message outlives the call-out.
        unsafe { Service::Abort.ask(words![message.bytes.as_ptr(), message.length]) };
    }
}

/// Stops the program because `size` bytes could not be had.
pub fn out_of_memory(size: usize) -> ! {
    stop(format_args!("Rust is out of memory: an allocation of {size} bytes failed"))
}

/// Watches standard error, which is all that tells a fatal allocation from a `try_reserve`.
pub fn note_error_output(text: &[u8]) {
    // SAFETY: only this stack uses its area.
    let area = unsafe { &mut *stack::area() };
    if area.failed_allocation != 0 && text.starts_with(b"memory allocation of ") {
        area.out_of_memory = true;
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn abort() -> ! {
    let area = stack::area();
    if (*area).out_of_memory {
        out_of_memory((*area).failed_allocation);
    }
    stop(format_args!("Rust called abort"))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn exit(code: c_int) -> ! {
    super::handlers::run_at_exit();
    _exit(code)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn _exit(code: c_int) -> ! {
    loop {
        Service::Exit.ask(words![code]);
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __assert_fail(claim: *const c_char, file: *const c_char, line: c_uint) -> ! {
    let text = |text| CStr::from_ptr(text).to_str().unwrap_or("?");
    stop(format_args!("C assertion failed at {}:{line}: {}", text(file), text(claim)))
}

#[unsafe(no_mangle)]
extern "C" fn __stack_chk_fail() -> ! {
    stop(format_args!("C code overwrote its stack frame"))
}

#[unsafe(no_mangle)]
extern "C" fn __chk_fail() -> ! {
    stop(format_args!("C code was about to write past the end of a buffer"))
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    stop(format_args!("internal error in the OS layer: {info}"))
}
