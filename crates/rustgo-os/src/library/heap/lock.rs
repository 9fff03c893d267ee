//! A lock that is only ever tried.

use core::cell::UnsafeCell;
use core::ops::{Deref, DerefMut};
use core::sync::atomic::{AtomicBool, Ordering};

/// Guards a `T`.
pub struct TryLock<T> {
    held: AtomicBool,
    value: UnsafeCell<T>,
}

// SAFETY: one guard exists at a time, and the heap's structures belong to no thread.
unsafe impl<T> Sync for TryLock<T> {}

/// Unlocks when dropped.
pub struct Guard<'a, T>(&'a TryLock<T>);

impl<T> TryLock<T> {
    /// An open lock.
    pub const fn new(value: T) -> Self {
        Self { held: AtomicBool::new(false), value: UnsafeCell::new(value) }
    }

    /// Takes the lock if it is open.
    #[inline]
    pub fn try_lock(&self) -> Option<Guard<'_, T>> {
        (!self.held.swap(true, Ordering::Acquire)).then(|| Guard(self))
    }

    /// Waits about as long as a running holder needs.
    pub fn try_lock_patiently(&self) -> Option<Guard<'_, T>> {
        (0..200).find_map(|_| {
            if self.held.load(Ordering::Relaxed) {
                core::hint::spin_loop();
                return None;
            }
            self.try_lock()
        })
    }
}

impl<T> Deref for Guard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: the lock is held.
        unsafe { &*self.0.value.get() }
    }
}

impl<T> DerefMut for Guard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: the lock is held.
        unsafe { &mut *self.0.value.get() }
    }
}

impl<T> Drop for Guard<'_, T> {
    fn drop(&mut self) {
        self.0.held.store(false, Ordering::Release);
    }
}
