//! The [`kernel`] and the C [`library`] inside a rustgo image.
//!
//! `std` and ordinary crates are compiled for Linux, and call these functions in place of glibc's.
//! Nothing here makes a system call or reads a thread register: what needs the operating system
//! goes to the runtime's host table ([`host`]) or to Go ([`service`]).
//!
//! # Safety
//!
//! A function with a C library name has the contract that its manual page gives, and its body
//! relies on nothing else unless it says so. Variadic functions are defined with fixed integer
//! parameters, which both ABIs pass the same way.

#![no_std]
#![allow(unsafe_op_in_unsafe_fn)]

/// Exports a function under further names.
macro_rules! aliases {
    ($($name:ident = $target:ident($($arg:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($arg: $type),*) -> $result {
            $target($($arg),*)
        }
    )*};
}

mod cpu;
mod entry;
mod errno;
mod host;
mod kernel;
mod library;
mod numbers;
mod service;
mod stack;
