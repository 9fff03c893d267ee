//! The environment, clocks, randomness and standard streams.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Instant, SystemTime};
use std::{env, thread};

checks!(randomness, hash_seeds, monotonic_clock, processor_clock, constructor, calendar);

fn randomness(_: &Path) {
    let (mut new, mut old) = ([0u8; 1000], [0u8; 1000]);
    getrandom::fill(&mut new).unwrap();
    getrandom_old::getrandom(&mut old).unwrap();
    assert_eq!(
        new.chunks(20).chain(old.chunks(20)).chain([&[0; 20][..]]).collect::<HashSet<_>>().len(),
        101
    );
}

fn hash_seeds(_: &Path) {
    let hash = || thread::spawn(|| RandomState::new().hash_one(1)).join().unwrap();
    assert_ne!(hash(), hash());
}

fn monotonic_clock(_: &Path) {
    let times: Vec<_> = (0..1000).map(|_| Instant::now()).collect();
    assert!(times.is_sorted());
}

fn processor_clock(_: &Path) {
    let read = || {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: the call fills `time`.
        assert_eq!(unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) }, 0);
        time.tv_sec * 1000 + time.tv_nsec / 1_000_000
    };
    let (start, first) = (Instant::now(), read());
    while read() < first + 20 {
        assert!(start.elapsed().as_secs() < 60, "the clock stands still");
    }
    assert!(first < 3_600_000);
}

static CONSTRUCTED: AtomicU32 = AtomicU32::new(0);

#[used]
#[unsafe(link_section = ".init_array")]
static CONSTRUCTOR: extern "C" fn() = {
    extern "C" fn construct() {
        CONSTRUCTED.fetch_add(std::hint::black_box(vec![1])[0], Relaxed);
    }
    construct
};

fn constructor(_: &Path) {
    assert_eq!(CONSTRUCTED.load(Relaxed), 1);
}

fn calendar(_: &Path) {
    // SAFETY: zeros are a valid `tm`, which the call fills.
    let t = unsafe { *libc::gmtime_r(&951_827_696, &mut std::mem::zeroed()) };
    let fields =
        [t.tm_year, t.tm_mon, t.tm_mday, t.tm_hour, t.tm_min, t.tm_sec, t.tm_wday, t.tm_yday];
    assert_eq!(fields, [100, 1, 29, 12, 34, 56, 2, 59]);
}

/// The local zone's offset at a time.
#[rustgo::export]
pub fn zone_offset(seconds: i64) -> i64 {
    // SAFETY: zeros are a valid `tm`, which the call fills.
    unsafe { (*libc::localtime_r(&seconds, &mut std::mem::zeroed())).tm_gmtoff }
}

/// The time.
#[rustgo::export]
pub fn now() -> SystemTime {
    SystemTime::now()
}

/// Reads an environment variable.
#[rustgo::export]
pub fn get_env(name: &str) -> Option<String> {
    env::var(name).ok()
}

/// Sets or removes an environment variable.
#[rustgo::export]
pub fn set_env(name: &str, value: Option<String>) {
    // SAFETY: only `std` reads the environment here, under its own lock.
    unsafe {
        match value {
            Some(value) => env::set_var(name, value),
            None => env::remove_var(name),
        }
    }
}

/// Lists the environment.
#[rustgo::export]
pub fn environment() -> Vec<String> {
    env::vars_os().map(|(name, value)| format!("{}={}", name.display(), value.display())).collect()
}

/// The program's arguments, process id, path and temporary directory.
#[rustgo::export]
pub fn identity() -> (Vec<String>, u32, PathBuf, PathBuf) {
    (env::args().collect(), std::process::id(), env::current_exe().unwrap(), env::temp_dir())
}

/// Prints a line to each of standard output and standard error.
#[rustgo::export]
pub fn print(text: &str) {
    println!("out: {text}");
    eprintln!("err: {text}");
}

/// Copies standard input to standard output in capitals, and says whether either is a terminal.
#[rustgo::export]
pub fn shout() -> Result<bool, io::Error> {
    let mut text = String::new();
    io::stdin().read_to_string(&mut text)?;
    io::stdout().write_all(text.to_uppercase().as_bytes())?;
    io::stdout().flush()?;
    Ok(io::stdin().is_terminal() || io::stdout().is_terminal())
}

/// The kinds of error that processes give. The image fails them before any effect.
#[rustgo::export]
pub fn unsupported() -> Vec<String> {
    use std::process::Command;
    let errors = [
        Command::new("true").status().err(),
        Command::new("true").output().err(),
        Command::new("true").env("PATH", "/bin").current_dir("/").spawn().err(),
    ];
    errors.map(|error| format!("{:?}", error.map(|error| error.kind()))).into()
}

/// Whether the processor has AES and CRC-32 instructions, by `std`'s detection.
#[rustgo::export]
pub fn features() -> (bool, bool) {
    #[cfg(target_arch = "x86_64")]
    return (is_x86_feature_detected!("aes"), is_x86_feature_detected!("sse4.2"));
    #[cfg(target_arch = "aarch64")]
    return (
        std::arch::is_aarch64_feature_detected!("aes"),
        std::arch::is_aarch64_feature_detected!("crc"),
    );
}
