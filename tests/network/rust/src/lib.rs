//! Uses sockets, and the ways to wait for them. Nothing here leaves the loopback interface.
//!
//! A *check* asserts in Rust what holds on any Linux. Go runs each in the image, and `cargo test`
//! runs the same ones on glibc, which shows that they expect the right thing.

use std::io;
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::time::Duration;

/// Defines `CHECKS`, which lists checks. Each is given an empty directory.
macro_rules! checks {
    ($($name:ident),* $(,)?) => {
        pub const CHECKS: &[crate::Check] = &[$((concat!(module_path!(), "::", stringify!($name)), $name)),*];
    };
}

mod datagrams;
mod drivers;
mod failures;
mod peers;
mod polling;
mod streams;

type Check = (&'static str, fn(&Path));

/// Long enough for another thread to start waiting. No check depends on that.
const MOMENT: Duration = Duration::from_millis(10);

fn all_checks() -> impl Iterator<Item = Check> {
    [streams::CHECKS, datagrams::CHECKS, polling::CHECKS, drivers::CHECKS, failures::CHECKS]
        .into_iter()
        .flatten()
        .map(|&(name, check)| (name.trim_start_matches("fixture_network::"), check))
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

/// The two ends of a new connection.
fn connection() -> (TcpStream, TcpStream) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    (TcpStream::connect(listener.local_addr().unwrap()).unwrap(), listener.accept().unwrap().0)
}

#[track_caller]
fn fails<T: std::fmt::Debug>(result: io::Result<T>, number: i32) {
    assert_eq!(result.unwrap_err().raw_os_error(), Some(number));
}

/// More bytes than any socket's buffers hold, in a pattern that shows a gap or a repeat.
fn flood() -> Vec<u8> {
    (0..251).collect::<Vec<u8>>().repeat(50_000)
}

#[cfg(target_os = "linux")]
#[test]
fn checks_hold_on_glibc() {
    for (index, (_, check)) in all_checks().enumerate() {
        let directory =
            std::env::temp_dir().join(format!("fixture-network-{}-{index}", std::process::id()));
        std::fs::create_dir(&directory).unwrap();
        check(&directory);
        std::fs::remove_dir_all(&directory).unwrap();
    }
}
