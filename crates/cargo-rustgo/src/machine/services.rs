//! Links Go's side of files and of the network only into the packages that need it.

use std::collections::BTreeSet;

use super::image::Image;
use super::needs;
use super::owners::{Owners, Use};
use crate::go::code::{Code, go};
use crate::go::source::Source;

/// The OS layer's ways into the network, and the Go packages that serve them and all that follows.
const WAYS_IN: [(&str, &str); 3] = [
    ("socket", "rt/network"),
    ("socketpair", "rt/network"),
    ("getaddrinfo", "rt/network/resolver"),
];

/// The Go package that serves files, memory maps, pipes and polling.
const SYSTEM: &str = "rt/system";

/// The OS layer's names that work without [`SYSTEM`]. A star stands for any ending. A name that is
/// missing here makes programs larger, and breaks none.
const PLAIN: &str = "rustgo_* _Unwind_* __gcc_personality_v0 __tls_get_addr __errno_location \
    __cxa_atexit __cxa_thread_atexit_impl __wrap_rust_psm_* __udivti3 __umodti3 __divti3 __modti3 \
    malloc malloc_usable_size calloc realloc free aligned_alloc posix_memalign \
    memcpy memmove memset memcmp bcmp memchr memrchr strlen strnlen strerror __xpg_strerror_r \
    abort exit _exit atexit environ getenv setenv unsetenv getcwd write writev \
    pthread_* sched_* gettid getpid sysconf getpagesize getauxval getrandom getentropy \
    clock_* nanosleep gettimeofday localtime_r gmtime_r tzset \
    dlsym dl_iterate_phdr dladdr gnu_get_libc_version";

/// Its maths functions, which are plain too, also with an `f` at the end.
const MATHS: &str = "sin cos tan asin acos atan atan2 sincos sinh cosh tanh asinh acosh atanh \
    exp exp2 exp10 expm1 log log2 log10 log1p pow hypot erf erfc tgamma lgamma lgamma_r \
    rint nearbyint floor ceil trunc fma fmod remainder nextafter ldexp scalbn frexp modf ilogb";

/// Those of the packages that an image needs.
pub type Packages = BTreeSet<&'static str>;

/// What `image` needs.
pub fn needed(image: &Image, owners: &Owners) -> Packages {
    let os_section = |address| owners.section_at(address).filter(|it| it.is_os_layer);
    let needs_system = |&Use { place, name, target }: &Use| {
        let Some(target) = target.filter(|_| os_section(place).is_none()) else { return false };
        let Some(section) = os_section(target) else { return false };
        if name == "syscall" {
            // Only `fcntl` takes a descriptor. A number that does not show is taken for `std`'s
            // `futex`; the standard streams then still have their flags, but take no locks.
            return needs::is_raw_fcntl(image, place);
        }
        !(is_plain(name) || section.name == needs::UNSUPPORTED)
    };
    let network = WAYS_IN.iter().filter(|way| image.symbols.contains_key(way.0)).map(|way| way.1);
    network.chain(owners.uses.iter().any(needs_system).then_some(SYSTEM)).collect()
}

fn is_plain(name: &str) -> bool {
    let is_it = |plain: &str| match plain.strip_suffix('*') {
        Some(start) => name.starts_with(start),
        None => name == plain,
    };
    let is_maths = |maths| matches!(name.strip_prefix(maths), Some("" | "f"));
    PLAIN.split(' ').any(is_it) || MATHS.split(' ').any(is_maths)
}

/// The file that imports what any image needs, if there is anything.
pub fn imports(images: Vec<Packages>) -> Option<Source> {
    let needed: Packages = images.into_iter().flatten().collect();
    let imports: Code = needed.iter().map(|path| Code::link(path)).collect();
    let body = imports + go!("// These packages serve what the Rust code can ask of the system.\n");
    (!needed.is_empty()).then(|| Source::new("rustgo_services.go", body))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_writing_to_a_stream_is_plain() {
        for name in ["write", "writev", "pthread_create", "clock_gettime", "getcwd", "erf", "powf"]
        {
            assert!(is_plain(name), "{name}");
        }
        for name in ["pwrite", "read", "fcntl", "isatty", "close", "mmap", "truncate", ""] {
            assert!(!is_plain(name), "{name}");
        }
    }
}
