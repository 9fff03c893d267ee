//! Runs the C in `../c`.

mod growth;

use std::ffi::{CStr, CString, c_char, c_int, c_void};

unsafe extern "C" {
    fn run_case(name: *const c_char, seed: u64, rounds: c_int) -> *mut c_char;
    #[link_name = "share"]
    fn share_in_c(command: *const c_char) -> i64;
    fn stop(how: *const c_char, path: *const c_char);
    fn keeps_rounding_upwards(call: extern "C" fn(*const c_void), body: *const c_void) -> c_int;
    fn getenv(name: *const c_char) -> *const c_char;
    fn free(block: *mut c_void);
    safe fn count_iso_functions() -> c_int;
    safe fn own_definitions_win() -> bool;
    safe fn long_double_step(number: u64) -> c_int;
    safe fn c23_failure() -> c_int;
    safe fn habit_failure() -> c_int;
}

unsafe extern "C-unwind" {
    fn sort_with_cleanup(compare: extern "C-unwind" fn() -> c_int, cleaned: &mut bool);
}

/// Runs a case from `c/compared`, and returns what it wrote.
#[rustgo::export]
pub fn transcript(name: &str, seed: u64, rounds: i32) -> Vec<u8> {
    let name = CString::new(name).unwrap();
    // SAFETY: the result is a string from `malloc`.
    unsafe {
        let text = run_case(name.as_ptr(), seed, rounds);
        let bytes = CStr::from_ptr(text).to_bytes().to_vec();
        free(text.cast());
        bytes
    }
}

/// Carries out a command of `c/compared/sharing.c`. The first must map the file.
#[rustgo::export]
pub fn share(command: &str) -> i64 {
    let command = CString::new(command).unwrap();
    // SAFETY: it is a string.
    unsafe { share_in_c(command.as_ptr()) }
}

/// Ends the program in one of C's ways, which may write to the file at `path`.
#[rustgo::export]
pub fn stop_from_c(how: &str, path: &str) {
    let [how, path] = [how, path].map(|text| CString::new(text).unwrap());
    // SAFETY: both are strings.
    unsafe { stop(how.as_ptr(), path.as_ptr()) }
}

/// How many of ISO C's functions have an address.
#[rustgo::export]
pub fn iso_functions() -> i32 {
    count_iso_functions()
}

/// Whether a `long double` holds one more than `number`. It would be called directly, but for that type.
#[rustgo::export]
pub fn holds_successor(number: u64) -> bool {
    long_double_step(number) == 1
}

/// The same, as a blocking call.
#[rustgo::export(blocking)]
pub fn holds_successor_blocking(number: u64) -> bool {
    holds_successor(number)
}

/// Calls `body` while C rounds upwards, and reports whether it still does afterwards.
#[rustgo::export]
pub fn round_upwards_around(body: impl Fn()) -> bool {
    extern "C" fn call(body: *const c_void) {
        // SAFETY: it is the address of the reference below.
        unsafe { (*body.cast::<&dyn Fn()>())() }
    }
    let body: &dyn Fn() = &body;
    // SAFETY: the C only passes `body` on.
    unsafe { keeps_rounding_upwards(call, (&raw const body).cast()) == 1 }
}

/// What a thread got from `getenv`, read after that has ended and the heap has been used again.
#[rustgo::export]
pub fn variable_of_ended_thread(name: &str) -> String {
    let name = CString::new(name).unwrap();
    // SAFETY: the name is a string.
    let get = std::thread::spawn(move || unsafe { getenv(name.as_ptr()) } as usize);
    let value = get.join().unwrap() as *const c_char;
    let _others =
        std::hint::black_box((1..2000).map(|size| vec![b'x'; size / 4]).collect::<Vec<_>>());
    // SAFETY: the variable is set, and has not changed.
    unsafe { CStr::from_ptr(value) }.to_string_lossy().into_owned()
}

/// Whether the crate's own definitions replace the libraries'.
#[rustgo::export]
pub fn own_definitions() -> bool {
    own_definitions_win()
}

/// The line of the first check that fails, of those for names that this machine's glibc may lack.
#[rustgo::export]
pub fn newer_names() -> i32 {
    c23_failure()
}

/// The line of the first check that fails, of those for what C leaves open and glibc settles.
#[rustgo::export]
pub fn habits_of_glibc() -> i32 {
    habit_failure()
}

/// Panics inside `qsort`, and reports whether that was caught after C's cleanup had run.
#[rustgo::export]
pub fn panic_through_c() -> bool {
    extern "C-unwind" fn compare() -> c_int {
        std::panic::resume_unwind(Box::new(()))
    }
    let mut cleaned = false;
    // SAFETY: the C only calls `compare` and sets the flag.
    let sort = std::panic::AssertUnwindSafe(|| unsafe { sort_with_cleanup(compare, &mut cleaned) });
    std::panic::catch_unwind(sort).is_err() && cleaned
}
