//! The waker of an async call: a word on which its goroutine sleeps.

use crate::host;
use crate::numbers::TaskState;
use std::alloc::{self, Layout};
use std::mem::ManuallyDrop;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicU32, AtomicUsize};
use std::task::{RawWaker, RawWakerVTable, Waker};

const POLLING: u32 = TaskState::Polling as u32;
const ASLEEP: u32 = TaskState::Asleep as u32;
const WOKEN: u32 = TaskState::Woken as u32;

/// Starts a task's allocation, which lasts until the call and every waker have let go of it.
#[repr(C, align(8))]
pub(super) struct Alarm {
    /// First, so that the task's address is that of the word which Go waits on.
    state: AtomicU32,
    owners: AtomicUsize,
    layout: Layout,
}

static VTABLE: RawWakerVTable = RawWakerVTable::new(clone, wake, wake_by_ref, release);

impl Alarm {
    /// Allocates a `T`, of which only the alarm at its start is set. The caller is its one owner.
    #[inline(always)]
    pub(super) fn allocate<T>() -> *mut T {
        const { assert!(size_of::<T>() >= size_of::<Alarm>() && align_of::<T>() >= 8) };
        let layout = Layout::new::<T>();
        // SAFETY: the layout has room for an alarm.
        unsafe {
            let start = alloc::alloc(layout).cast::<Alarm>();
            if start.is_null() {
                alloc::handle_alloc_error(layout);
            }
            start.write(Alarm { state: POLLING.into(), owners: 1.into(), layout });
            start.cast()
        }
    }

    /// # Safety
    ///
    /// The caller owns the alarm for as long as it has the result.
    #[inline(always)]
    pub(super) unsafe fn lend_waker(this: *const Alarm) -> ManuallyDrop<Waker> {
        // SAFETY: the table's functions take an alarm that has an owner, from any thread.
        ManuallyDrop::new(unsafe { Waker::new(this.cast(), &VTABLE) })
    }

    /// Comes before each poll but the first, which then sees what the wakers have done.
    #[inline(always)]
    pub(super) fn reset(&self) {
        self.state.swap(POLLING, AcqRel);
    }

    /// Comes after a poll that is pending. Go does not sleep if a wake came meanwhile.
    #[inline(always)]
    pub(super) fn set(&self) {
        let _ = self.state.compare_exchange(POLLING, ASLEEP, AcqRel, Acquire);
    }
}

// Each of these is given an alarm of which its caller is an owner.

unsafe fn clone(alarm: *const ()) -> RawWaker {
    // SAFETY: see above.
    if unsafe { &*alarm.cast::<Alarm>() }.owners.fetch_add(1, Relaxed) > isize::MAX as usize {
        std::process::abort();
    }
    RawWaker::new(alarm, &VTABLE)
}

unsafe fn wake(alarm: *const ()) {
    // SAFETY: see above.
    unsafe {
        wake_by_ref(alarm);
        release(alarm);
    }
}

unsafe fn wake_by_ref(alarm: *const ()) {
    // SAFETY: see above.
    let state = &unsafe { &*alarm.cast::<Alarm>() }.state;
    if state.swap(WOKEN, AcqRel) == ASLEEP {
        host::wake(state);
    }
}

/// # Safety
///
/// The caller is an owner of the alarm, until now.
#[inline]
pub(super) unsafe fn release(alarm: *const ()) {
    let alarm = alarm.cast::<Alarm>();
    // SAFETY: only an owner can add another, so the last one has the memory to itself.
    unsafe {
        if (*alarm).owners.load(Acquire) == 1 || (*alarm).owners.fetch_sub(1, AcqRel) == 1 {
            alloc::dealloc(alarm.cast_mut().cast(), (*alarm).layout);
        }
    }
}
