//! `<string.h>`. The routines that compilers call are assembly, since a loop in Rust could be
//! compiled into a call of itself. They use no stack, and call nothing.

#[cfg(target_arch = "x86_64")]
mod amd64_compare;
#[cfg(target_arch = "x86_64")]
mod amd64_copy;
#[cfg(target_arch = "aarch64")]
mod arm64;
mod string;
