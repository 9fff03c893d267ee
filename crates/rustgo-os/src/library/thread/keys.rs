//! `pthread_key_t`.

use core::ffi::{c_int, c_uint, c_void};
use core::ptr::null_mut;
use core::sync::atomic::{AtomicUsize, Ordering::*};

use super::state;
use crate::library::heap;

const MAX_KEYS: usize = 1024;
/// POSIX's `PTHREAD_DESTRUCTOR_ITERATIONS`.
const ROUNDS: usize = 4;

type Destructor = Option<unsafe extern "C" fn(*mut c_void)>;

struct Key {
    /// Odd while the key is in use. A value counts only if it was set in the same generation.
    generation: AtomicUsize,
    destructor: AtomicUsize,
}

static KEYS: [Key; MAX_KEYS] =
    [const { Key { generation: AtomicUsize::new(0), destructor: AtomicUsize::new(0) } }; MAX_KEYS];

struct Slot {
    generation: usize,
    value: *mut c_void,
}

/// One thread's values, indexed by key.
pub struct Values {
    slots: *mut Slot,
    count: usize,
}

impl Values {
    /// Frees the table of a thread that has ended.
    pub unsafe fn free(self) {
        heap::free(self.slots.cast());
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_key_create(out: *mut c_uint, destructor: Destructor) -> c_int {
    let claim = |generation: usize| generation.is_multiple_of(2).then_some(generation + 1);
    for (index, key) in KEYS.iter().enumerate() {
        if key.generation.fetch_update(AcqRel, Relaxed, claim).is_ok() {
            key.destructor.store(destructor.map_or(0, |function| function as usize), Release);
            *out = index as c_uint;
            return 0;
        }
    }
    libc::EAGAIN
}

#[unsafe(no_mangle)]
extern "C" fn pthread_key_delete(key: c_uint) -> c_int {
    let retire = |generation: usize| (generation % 2 == 1).then_some(generation + 1);
    let key = KEYS.get(key as usize);
    key.and_then(|key| key.generation.fetch_update(AcqRel, Relaxed, retire).ok())
        .map_or(libc::EINVAL, |_| 0)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_getspecific(key: c_uint) -> *mut c_void {
    let (values, index) = (&(*state()).keys, key as usize);
    if index >= values.count {
        return null_mut();
    }
    let slot = &*values.slots.add(index);
    if slot.generation == KEYS[index].generation.load(Relaxed) { slot.value } else { null_mut() }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_setspecific(key: c_uint, value: *mut c_void) -> c_int {
    let index = key as usize;
    let Some(key) = KEYS.get(index) else {
        return libc::EINVAL;
    };
    let Values { mut slots, count } = (*state()).keys;
    if index >= count {
        let wider = (index + 1).next_power_of_two();
        slots = heap::realloc(slots.cast(), wider * size_of::<Slot>()).cast();
        if slots.is_null() {
            return libc::ENOMEM;
        }
        slots.add(count).write_bytes(0, wider - count);
        (*state()).keys = Values { slots, count: wider };
    }
    slots.add(index).write(Slot { generation: key.generation.load(Relaxed), value });
    0
}

/// Destroys the values of the running thread, which is ending.
pub unsafe fn run_destructors() {
    for _ in 0..ROUNDS {
        for (index, key) in KEYS.iter().enumerate().take((*state()).keys.count) {
            let value = pthread_getspecific(index as c_uint);
            let destructor =
                core::mem::transmute::<usize, Destructor>(key.destructor.load(Acquire));
            if let Some(destructor) = destructor.filter(|_| !value.is_null()) {
                pthread_setspecific(index as c_uint, null_mut());
                destructor(value);
            }
        }
    }
}
