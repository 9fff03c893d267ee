//! The runtime's host table: the few things that can be had without running Go code.

use core::mem::offset_of;

use crate::numbers::HostFunction;
use crate::service::Request;

/// Mappings are multiples of this.
pub const GRANULE: usize = 64 << 10;

type Pause = unsafe extern "C" fn(top: usize, request: *mut Request);

/// The functions, which docs/contract.md describes.
#[repr(C)]
pub struct Table {
    pub pause: Pause,
    pub map: extern "C" fn(size: usize) -> *mut u8,
    pub unmap: unsafe extern "C" fn(address: *mut u8, size: usize),
    pub discard: unsafe extern "C" fn(address: *mut u8, size: usize),
    pub remap: unsafe extern "C" fn(address: *mut u8, old: usize, new: usize) -> *mut u8,
    pub clock: extern "C" fn(kind: usize) -> i64,
    pub random: unsafe extern "C" fn(address: *mut u8, size: usize) -> bool,
    pub wake: extern "C" fn(address: *const u32, all: usize),
    pub awaited: extern "C" fn(address: *const u32) -> usize,
}

const _: () = {
    assert!(offset_of!(Table, pause) == 8 * HostFunction::Pause as usize);
    assert!(offset_of!(Table, map) == 8 * HostFunction::Map as usize);
    assert!(offset_of!(Table, unmap) == 8 * HostFunction::Unmap as usize);
    assert!(offset_of!(Table, discard) == 8 * HostFunction::Discard as usize);
    assert!(offset_of!(Table, remap) == 8 * HostFunction::Remap as usize);
    assert!(offset_of!(Table, clock) == 8 * HostFunction::Clock as usize);
    assert!(offset_of!(Table, random) == 8 * HostFunction::Random as usize);
    assert!(offset_of!(Table, wake) == 8 * HostFunction::Wake as usize);
    assert!(offset_of!(Table, awaited) == 8 * HostFunction::Awaited as usize);
};

/// The stack analysis never calls a function directly that refers to this.
#[unsafe(no_mangle)]
pub static mut rustgo_host: *const Table = core::ptr::null();

/// The host table.
#[inline(always)]
pub fn table() -> &'static Table {
    // SAFETY: written only while the image starts, with a table that lives for ever.
    unsafe { &*rustgo_host }
}

/// Nanoseconds since 1970.
pub fn wall_clock() -> i64 {
    (table().clock)(0)
}

/// Nanoseconds on a clock that never goes back.
pub fn monotonic_clock() -> i64 {
    (table().clock)(1)
}

/// Has every call-out go through `wrapper`, and returns what that must call.
///
/// # Safety
///
/// Only a constructor calls this, before any thread has been started.
#[unsafe(no_mangle)]
unsafe extern "C" fn rustgo_wrap_pause(wrapper: Pause) -> Pause {
    let original = table().pause;
    rustgo_host = crate::library::heap::boxed(Table { pause: wrapper, ..*table() });
    original
}
