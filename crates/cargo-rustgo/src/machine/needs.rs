//! Lists what an image can ask of the system, and for which crate.
//!
//! "Can" means that a chain of references leads there, whether or not a call ever takes it.

use std::collections::BTreeMap;

use iced_x86::{Decoder, DecoderOptions, FlowControl, Mnemonic, Register};
use serde::Serialize;

use super::Arch;
use super::image::Image;
use super::owners::{Owner, Owners, Use};

/// One kind of request, by one crate.
#[derive(Clone, Debug, Serialize)]
pub struct Need {
    /// Such as `files` or `threads`.
    pub kind: &'static str,
    /// Whether the request is served. If not, it fails when it is made.
    pub supported: bool,
    /// The crate. It is `std` for what panics and backtraces need.
    #[serde(rename = "crate")]
    pub krate: String,
    /// The dependencies and features that lead to the crate. `std` and rustgo have none.
    pub chain: Option<String>,
    /// The C functions through which it asks, such as `open` or `syscall(425)`.
    pub functions: Vec<String>,
}

/// The functions with which each kind of work begins. A name stands for its `64` form too.
const KINDS: [(&str, &str); 10] = [
    (
        "files",
        "open openat creat opendir stat lstat fstatat statx access faccessat eaccess mkdir mkdirat \
         mkfifo mkfifoat rmdir unlink unlinkat rename renameat link linkat symlink symlinkat \
         readlink readlinkat realpath chdir getcwd chmod fchmodat chown lchown fchownat truncate \
         utime utimes lutimes utimensat statfs statvfs pathconf",
    ),
    ("network", "socket socketpair getaddrinfo getifaddrs"),
    ("memory maps", "mmap memfd_create"),
    ("threads", "pthread_create"),
    ("environment", "getenv secure_getenv setenv putenv unsetenv clearenv environ"),
    ("clock", "clock_gettime gettimeofday time"),
    ("random numbers", "getrandom getentropy"),
    (
        "processes",
        "fork execv execve execvp posix_spawn posix_spawnp system popen pclose waitid waitpid kill \
         killpg chroot setuid setgid setgroups setpgid setsid",
    ),
    ("signals", "signal sigaction sigaltstack sigprocmask pthread_sigmask pthread_kill raise"),
    ("shared libraries", "dlopen"),
];

/// Unsupported, but no surprise: shortcuts that callers do without, advice, and what only prepares
/// for another call or cleans up after it. `std` has `pause` for a second thread that exits.
/// Each stands for the names that start with it.
const HARMLESS: &str = "copy_file_range mremap renameat2 sendfile splice sync_file_range \
    posix_fadvise sched_getcpu posix_spawn_file_actions_ posix_spawnattr_ dlclose \
    freeifaddrs res_init __res_init pause";

/// The numbers that `syscall` can be given without a note, on amd64 and on arm64. The OS layer
/// serves the first group. Callers do without the others, as with those that are [`HARMLESS`].
const QUIET_NUMBERS: [(u64, u64); 14] = [
    (202, 98),  // futex
    (318, 278), // getrandom
    (186, 178), // gettid
    (39, 172),  // getpid
    (24, 124),  // sched_yield
    (228, 113), // clock_gettime
    FCNTL,
    //
    (326, 285), // copy_file_range
    (309, 168), // getcpu
    (324, 283), // membarrier
    (316, 276), // renameat2
    (275, 76),  // splice
    (332, 291), // statx
    (434, 434), // pidfd_open, which `std` tries on its way to starting a process
];

const FCNTL: (u64, u64) = (72, 25);

/// Whether the call of `syscall` at `place` is seen to ask for `fcntl`.
pub fn is_raw_fcntl(image: &Image, place: u64) -> bool {
    let fcntl = if image.arch == Arch::Amd64 { FCNTL.0 } else { FCNTL.1 };
    constant_argument(image, place, 0) == Some(fcntl)
}

fn quiet_numbers(arch: Arch) -> impl Iterator<Item = u64> {
    QUIET_NUMBERS.iter().map(move |both| if arch == Arch::Amd64 { both.0 } else { both.1 })
}

/// The OS layer's section for the functions that only fail.
pub const UNSUPPORTED: &str = ".text.unsupported";

/// Finds the needs of `image`.
pub fn list(image: &Image, owners: &Owners) -> Vec<Need> {
    let kinds = KINDS.iter().flat_map(|(kind, names)| names.split(' ').map(|name| (name, *kind)));
    let kinds: BTreeMap<_, _> = kinds.collect();
    let mut places = BTreeMap::<_, Vec<u64>>::new();
    for &Use { place, name, target } in &owners.uses {
        let name = name.strip_suffix("64").unwrap_or(name);
        // A crate may have its own function of such a name.
        let section = target.and_then(|target| owners.section_at(target));
        let Some(section) = section.filter(|s| s.is_os_layer) else { continue };
        let number = (name == "syscall").then(|| constant_argument(image, place, 0)).flatten();
        let label = number.map_or(name.to_owned(), |number| format!("{name}({number})"));
        let mut add = |kind, supported| {
            places.entry((kind, supported, label.clone())).or_default().push(place);
        };
        if number.is_some_and(|number| !quiet_numbers(image.arch).any(|quiet| quiet == number)) {
            add("other system calls", false);
        }
        if section.name != UNSUPPORTED {
            kinds.get(name).into_iter().for_each(|kind| add(*kind, true));
        } else if !HARMLESS.split(' ').any(|start| name.starts_with(start)) {
            add(kinds.get(name).copied().unwrap_or("other system calls"), false);
        }
        let is_executable = |protection| protection & 4 != 0;
        if matches!(name, "mmap" | "mprotect")
            && constant_argument(image, place, 2).is_some_and(is_executable)
        {
            add("executable memory", false);
        }
    }

    let mut needs = BTreeMap::<_, Vec<String>>::new();
    for ((kind, supported, name), places) in places {
        for owner in owners.behind(places) {
            needs.entry((!supported, kind, owner)).or_default().push(name.clone());
        }
    }
    let need = |((unsupported, kind, owner), functions): ((bool, _, _), _)| {
        let (krate, chain) = match owner {
            Owner::Crate(origin) if origin.is_ours => (origin.name.clone(), None),
            Owner::Crate(origin) => (origin.name.clone(), Some(origin.chain.clone())),
            Owner::Panics => ("std".to_owned(), None),
        };
        Need { kind, supported: !unsupported, krate, chain, functions }
    };
    needs.into_iter().map(need).collect()
}

/// The constant that a call at `place` passes at `index`, if the code just before it shows one.
fn constant_argument(image: &Image, place: u64, index: u32) -> Option<u64> {
    let start = image.function_at(place)?.range.start;
    let code = &image.text_from(start)[..(place - start) as usize];
    let mut constant = None;
    match image.arch {
        // The call itself is cut short, and so is not valid.
        Arch::Amd64 => {
            let register = [Register::RDI, Register::RSI, Register::RDX][index as usize];
            for next in Decoder::new(64, code, DecoderOptions::NONE).iter() {
                if next.op0_register().full_register() == register {
                    constant =
                        next.try_immediate(1).ok().filter(|_| next.mnemonic() == Mnemonic::Mov);
                } else if next.flow_control() != FlowControl::Next && !next.is_invalid() {
                    constant = None;
                }
            }
        }
        Arch::Arm64 => {
            for word in code.as_chunks().0.iter().map(|bytes| u32::from_le_bytes(*bytes)) {
                let is_branch = word >> 26 & 7 == 5;
                if word & 31 == index || is_branch {
                    let is_mov = word & 0x7fe0_001f == 0x5280_0000 | index;
                    constant = is_mov.then_some(u64::from(word >> 5 & 0xffff));
                }
            }
        }
    }
    constant
}
