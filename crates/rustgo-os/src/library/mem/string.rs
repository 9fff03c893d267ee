//! The rest of `<string.h>` that crates without C use too, and so must not need a C compiler.

use core::ffi::c_int;
use core::ptr::null;

#[cfg(target_arch = "x86_64")]
use super::amd64_compare::{memchr, span_without, strlen};
#[cfg(target_arch = "aarch64")]
use super::arm64::{memchr, strlen};
use crate::library::{abort, heap};

#[unsafe(no_mangle)]
unsafe extern "C" fn strnlen(text: *const u8, limit: usize) -> usize {
    let end = memchr(text, 0, limit);
    if end.is_null() { limit } else { end.offset_from_unsigned(text) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn memrchr(bytes: *const u8, byte: c_int, size: usize) -> *const u8 {
    (0..size).rev().map(|i| bytes.add(i)).find(|&at| *at == byte as u8).unwrap_or(null())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn strchr(mut text: *const u8, byte: c_int) -> *const u8 {
    // In pieces, so that an early match in a long text costs little.
    const PIECE: usize = 256;
    loop {
        let length = strnlen(text, PIECE);
        let found = memchr(text, byte, (length + 1).min(PIECE));
        if !found.is_null() || length < PIECE {
            return found;
        }
        text = text.add(PIECE);
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn strrchr(text: *const u8, byte: c_int) -> *const u8 {
    memrchr(text, byte, strlen(text) + 1)
}

/// SQLite's `LIKE` and many parsers stop at only a few bytes, for which musl's table is slow to build.
#[unsafe(no_mangle)]
unsafe extern "C" fn strcspn(text: *const u8, stops: *const u8) -> usize {
    let mut few = [0; 3];
    for index in 0..=few.len() {
        match (*stops.add(index), few.get_mut(index)) {
            (0, _) => return span_without(text, few[0], few[1], few[2]),
            (stop, Some(slot)) => *slot = stop,
            (_, None) => {}
        }
    }
    span_without_many(text, stops)
}

#[inline(never)]
unsafe fn span_without_many(text: *const u8, stops: *const u8) -> usize {
    let mut is_stop = [false; 256];
    (0..=strlen(stops)).for_each(|i| is_stop[usize::from(*stops.add(i))] = true);
    (0..).take_while(|&i| !is_stop[usize::from(*text.add(i))]).count()
}

#[cfg(target_arch = "aarch64")]
unsafe fn span_without(text: *const u8, a: u8, b: u8, c: u8) -> usize {
    let is_stop = |byte| byte == 0 || byte == a || byte == b || byte == c;
    (0..).take_while(|&i| !is_stop(*text.add(i))).count()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn strncmp(a: *const u8, b: *const u8, limit: usize) -> c_int {
    let last = (0..limit).map(|i| (*a.add(i), *b.add(i))).find(|&(a, b)| a != b || a == 0);
    last.map_or(0, |(a, b)| c_int::from(a) - c_int::from(b))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn strcmp(a: *const u8, b: *const u8) -> c_int {
    strncmp(a, b, usize::MAX)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn strdup(text: *const u8) -> *mut u8 {
    let size = strlen(text) + 1;
    let copy = heap::malloc(size);
    if !copy.is_null() {
        copy.copy_from_nonoverlapping(text, size);
    }
    copy
}

#[unsafe(no_mangle)]
unsafe extern "C" fn explicit_bzero(bytes: *mut u8, size: usize) {
    bytes.write_bytes(0, size);
    core::hint::black_box(bytes);
}

/// The check of C that was compiled with `_FORTIFY_SOURCE`.
fn fortify(size: usize, room: usize) {
    if size > room {
        abort::stop(format_args!("C code tried to write {size} bytes to a buffer of {room}"));
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __memmove_chk(
    to: *mut u8,
    from: *const u8,
    size: usize,
    room: usize,
) -> *mut u8 {
    fortify(size, room);
    to.copy_from(from, size);
    to
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __memset_chk(to: *mut u8, byte: c_int, size: usize, room: usize) -> *mut u8 {
    fortify(size, room);
    to.write_bytes(byte as u8, size);
    to
}

aliases! {
    __memcpy_chk = __memmove_chk(to: *mut u8, from: *const u8, size: usize, room: usize) -> *mut u8;
}
