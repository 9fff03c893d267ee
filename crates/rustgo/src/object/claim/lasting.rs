//! Locks that last from one poll of an async call to the next, whichever Rust thread makes it.

use super::{Claim, HELD, Held, Locks, home, lock_all};
use crate::shim::Status;
use std::ptr;

/// The locks of an async call with `N` arguments. They are released when this is dropped.
pub struct LastingLocks<const N: usize> {
    direct: [Claim; N],
    /// Stands for `direct` if the call's message has objects too.
    all: Vec<Claim>,
    /// Describes those of the two that are locked.
    held: Held,
}

impl<const N: usize> LastingLocks<N> {
    /// Holds no lock yet.
    #[inline(always)]
    pub fn new(direct: [Claim; N], all: Vec<Claim>) -> Self {
        LastingLocks { direct, all, held: Held { home: home(), ..Held::nothing() } }
    }

    /// Takes all the locks or none. `only` is the argument that alone can be an object, if any.
    ///
    /// # Safety
    ///
    /// The cells outlive this, which never moves again.
    #[inline(always)]
    pub unsafe fn lock(&mut self, only: Option<usize>) -> Result<(), Status> {
        let claims = match only {
            Some(index) => &mut self.direct[index..=index],
            None if self.all.is_empty() => &mut self.direct[..],
            None => &mut self.all[..],
        };
        let mut locks = Locks { claims, count: 0 };
        if only.is_none() {
            lock_all(&mut locks)?;
        } else if locks.claims[0].cell != 0 {
            locks.claims[0].lock()?;
            locks.count = 1;
            locks.claims[0].check_open()?;
        }
        self.held = Held {
            first: locks.claims.as_mut_ptr().expose_provenance() as u64,
            count: locks.count as u64,
            stride: size_of::<Claim>() as u64,
            ..self.held.copy()
        };
        std::mem::forget(locks);
        Ok(())
    }

    /// Runs `body` while [`held`](super::held) describes these locks. `body` may drop them.
    #[inline(always)]
    pub fn holding<R>(this: *const Self, body: impl FnOnce() -> R) -> R {
        struct Restore(*const Held);
        impl Drop for Restore {
            #[inline(always)]
            fn drop(&mut self) {
                HELD.set(self.0);
            }
        }

        let held = this.wrapping_byte_add(std::mem::offset_of!(Self, held));
        let _restore = Restore(HELD.replace(held.cast()));
        body()
    }
}

impl<const N: usize> Drop for LastingLocks<N> {
    #[inline(always)]
    fn drop(&mut self) {
        self.held.tenure.end();
        let count = std::mem::take(&mut self.held.count) as usize;
        if count != 0 {
            let first = ptr::with_exposed_provenance_mut(self.held.first as usize);
            // SAFETY: `lock` locked that many claims, which lie in this or in its vector.
            drop(Locks { claims: unsafe { std::slice::from_raw_parts_mut(first, count) }, count });
        }
    }
}
