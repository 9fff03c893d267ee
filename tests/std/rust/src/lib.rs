//! Uses every part of the OS layer.
//!
//! A *check* asserts in Rust what holds on any Linux. Go runs each in the image, and `cargo test`
//! runs the same ones on glibc, which shows that they expect the right thing.

use std::path::Path;

/// Defines checks, and `CHECKS`, which lists them. Each is given an empty directory.
macro_rules! checks {
    ($($name:ident),* $(,)?) => {
        pub const CHECKS: &[crate::Check] = &[$((concat!(module_path!(), "::", stringify!($name)), $name)),*];
    };
}

mod descriptors;
mod files;
mod heap;
mod locks;
mod mappings;
mod maths;
mod memory;
mod names;
mod posix;
mod process;
mod records;
mod threads;
mod unwinding;
mod waits;

type Check = (&'static str, fn(&Path));

fn all_checks() -> impl Iterator<Item = Check> {
    [
        descriptors::CHECKS,
        files::CHECKS,
        heap::CHECKS,
        locks::CHECKS,
        mappings::CHECKS,
        memory::CHECKS,
        names::CHECKS,
        posix::CHECKS,
        process::CHECKS,
        records::CHECKS,
        threads::CHECKS,
        unwinding::CHECKS,
    ]
    .into_iter()
    .flatten()
    .map(|&(name, check)| (name.trim_start_matches("fixture_std::"), check))
}

/// Lists the checks.
#[rustgo::export]
pub fn checks() -> Vec<String> {
    all_checks().map(|(name, _)| name.to_owned()).collect()
}

/// Runs a check, which panics if it fails.
#[rustgo::export]
pub fn check(name: &str, directory: &Path) {
    all_checks().find(|check| check.0 == name).expect("no such check").1(directory);
}

/// The major version of Unicode that this package's unicode-segmentation knows.
#[rustgo::export]
pub fn unicode_version() -> u64 {
    unicode_segmentation::UNICODE_VERSION.0
}

/// Seeded random numbers (SplitMix64).
struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ z >> 31
    }

    fn below(&mut self, limit: usize) -> usize {
        (self.next() % limit as u64) as usize
    }
}

#[cfg(target_os = "linux")]
#[test]
fn checks_hold_on_glibc() {
    for (index, (_, check)) in all_checks().enumerate() {
        let directory =
            std::env::temp_dir().join(format!("fixture-std-{}-{index}", std::process::id()));
        std::fs::create_dir(&directory).unwrap();
        check(&directory);
        std::fs::remove_dir_all(&directory).unwrap();
    }
}
