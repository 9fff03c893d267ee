//! The one function through which Go calls the OS layer.

use core::ffi::{c_char, c_int};

use crate::library::{env, heap, thread};
use crate::numbers::Op;
use crate::{cpu, host, stack};

type Constructor = unsafe extern "C" fn(c_int, *mut *mut c_char, *mut *mut c_char);

unsafe extern "C" {
    static rustgo_init_array_start: [Constructor; 0];
    static rustgo_init_array_end: [Constructor; 0];
    fn rustgo_start();
}

#[repr(C)]
struct Outcome {
    value: u64,
    status: u64,
}

/// Runs one of the operations that docs/contract.md lists.
///
/// # Safety
///
/// It runs on one of the runtime's stacks, with the arguments that `op` takes. `Start` comes
/// first, and only once.
#[unsafe(no_mangle)]
unsafe extern "C" fn rustgo_os_main(op: u64, a: usize, b: usize, _c: usize) -> Outcome {
    let mut value = 0;
    match Op::from_number(op) {
        Some(Op::Start) => start(a as *const host::Table, b),
        Some(Op::Thread) => thread::run(a as *mut thread::Thread),
        Some(Op::Stats) => value = heap::stats::publish() as u64,
        Some(Op::Scavenge) => heap::scavenge(a as i64, b),
        Some(Op::InUse) => value = heap::stats::in_use() as u64,
        Some(Op::FlushCache) => heap::flush_cache(a),
        None => value = u64::MAX,
    }
    Outcome { value, status: 0 }
}

/// # Safety
///
/// Nothing else in the image has run. `table` lasts for ever, and `mask` fits the image's stacks.
unsafe fn start(table: *const host::Table, mask: usize) {
    host::rustgo_host = table;
    stack::rustgo_stack_mask = mask;
    cpu::detect();
    let (argc, argv, envp) = env::start();

    // Addresses, because the compiler may assume that two statics are never the same one.
    let first = core::hint::black_box(&raw const rustgo_init_array_start as usize);
    let end = core::hint::black_box(&raw const rustgo_init_array_end as usize);
    for slot in (first..end).step_by(size_of::<Constructor>()) {
        (*(slot as *const Constructor))(argc, argv, envp);
    }
    rustgo_start();
}
