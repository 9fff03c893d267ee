//! What stands for the kernel: each function here is a system call on Linux, and asks Go or the
//! host table instead.

pub mod clock;
pub mod fs;
pub mod futex;
mod mapping;
mod poll;
pub mod process;
mod select;
mod socket;
mod syscall;
mod unsupported;
