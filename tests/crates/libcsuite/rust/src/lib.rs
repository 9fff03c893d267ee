//! The `main` of each test program.

type Main = unsafe extern "C" fn(i32, *mut *mut u8) -> i32;

include!(concat!(env!("OUT_DIR"), "/programs.rs"));

/// Lists the programs.
#[rustgo::export]
pub fn programs() -> Vec<String> {
    PROGRAMS.iter().map(|program| program.0.to_owned()).collect()
}

/// Runs a program, and ends the process with its status.
#[rustgo::export]
pub fn run(name: &str) {
    let main = PROGRAMS.iter().find(|program| program.0 == name).expect("no such program").1;
    let mut name = *b"test\0";
    // SAFETY: these are a program's arguments.
    std::process::exit(unsafe { main(1, [name.as_mut_ptr(), std::ptr::null_mut()].as_mut_ptr()) })
}
