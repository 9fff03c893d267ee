//! The memory that a Go object stands for.

use super::lock::Lock;
use crate::shim::{GoWord, Reason, Refusal};
use std::cell::UnsafeCell;
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

/// An object's lock and value. It is freed when Go's object is collected, so a call can always look
/// at it; closing the object drops only the value.
#[repr(C)]
pub struct Cell {
    /// First, so that the cell's address is that of the word which Go waits on.
    pub(super) lock: Lock,
    /// A box, or null once closed. The lock guards it, but a call that waits in Go looks for the null.
    value: UnsafeCell<*mut ()>,
    drop: unsafe fn(*mut ()),
    /// Whether the type is `Sync`. If not, even `&` calls exclude each other.
    pub(super) sync: bool,
}

impl Cell {
    /// Returns the address of a new cell.
    pub fn create<T: Send + 'static>(value: T, sync: bool) -> u64 {
        let cell = Cell {
            lock: Lock::default(),
            value: UnsafeCell::new(Box::into_raw(Box::new(value)).cast()),
            // SAFETY: it is called once, with that box.
            drop: |value| drop(unsafe { Box::from_raw(value.cast::<T>()) }),
            sync,
        };
        Box::into_raw(Box::new(cell)).expose_provenance() as u64
    }

    /// A Go object holds a pointer to the word that holds its cell's address. A zero one holds nil.
    ///
    /// # Safety
    ///
    /// `object` is the address of a live Go object.
    #[inline(always)]
    unsafe fn handle(object: u64) -> *const GoWord {
        // SAFETY: the caller's promise.
        unsafe { *ptr::with_exposed_provenance(object as usize) }
    }

    /// Checks that a Go object has a cell.
    ///
    /// # Safety
    ///
    /// `object` is nil or the address of a live Go object.
    #[inline(always)]
    pub unsafe fn check(object: u64) -> Result<(), Refusal> {
        if object == 0 {
            return Err(Reason::Nil.with(0));
        }
        // SAFETY: it is not nil.
        if unsafe { Self::handle(object) }.is_null() { Err(Reason::Closed.with(0)) } else { Ok(()) }
    }

    /// # Safety
    ///
    /// `check` accepted `object`, which lives for `'a`.
    #[inline(always)]
    pub unsafe fn of<'a>(object: u64) -> &'a Cell {
        // SAFETY: the caller's promise.
        unsafe { Self::at((*Self::handle(object)).0) }
    }

    /// # Safety
    ///
    /// `address` is from `create`, and its Go object lives for `'a`.
    #[inline(always)]
    pub unsafe fn at<'a>(address: u64) -> &'a Cell {
        // SAFETY: the caller's promise.
        unsafe { &*ptr::with_exposed_provenance(address as usize) }
    }

    /// The value, or null if the object is closed.
    ///
    /// # Safety
    ///
    /// The lock is held.
    #[inline(always)]
    pub unsafe fn value<T>(&self) -> *mut T {
        // SAFETY: nothing writes it under the lock.
        unsafe { *self.value.get() }.cast()
    }

    /// Closes the object and returns its value.
    ///
    /// # Safety
    ///
    /// The lock is held exclusively, and the cell holds a `T`.
    pub unsafe fn take<T>(&self) -> T {
        // SAFETY: the caller's promise.
        unsafe { *Box::from_raw(self.detach().cast()) }
    }

    /// Takes the value's box out. From now on calls are refused, rather than wait for the lock.
    ///
    /// # Safety
    ///
    /// Nothing else uses the value.
    unsafe fn detach(&self) -> *mut () {
        // SAFETY: the caller's promise. Go reads the word at any time, so the write is atomic.
        let value = unsafe { AtomicPtr::from_ptr(self.value.get()) };
        let taken = value.load(Relaxed);
        value.store(ptr::null_mut(), Relaxed);
        self.lock.announce_closing();
        taken
    }

    /// Closes the object, if it is open.
    ///
    /// # Safety
    ///
    /// Nothing else uses the value.
    #[cfg_attr(not(feature = "image"), expect(dead_code, reason = "only Go closes objects"))]
    pub unsafe fn close(&self) {
        // SAFETY: the value is taken out before its destructor, which may panic, runs.
        unsafe {
            let value = self.detach();
            if !value.is_null() {
                (self.drop)(value);
            }
        }
    }
}
