//! Calls that are long in their call-outs, or after one.

/// Asks until the answer is yes, or many seconds have passed. Being brief, it never gives way itself.
#[rustgo::export(brief)]
pub fn ask_until(done: impl Fn(u64) -> bool) -> bool {
    (0..1 << 31).any(done)
}

/// Is long after one system service.
#[rustgo::export]
pub fn long_after_opening(path: &std::path::Path, gate: u64) -> bool {
    std::fs::File::open(path).is_ok_and(|_file| crate::long::pass(gate))
}
