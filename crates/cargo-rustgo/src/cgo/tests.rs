//! Links two renamed archives into one program, with C in place of Rust, since few of these
//! targets have their `std` installed. `tests/cli` does the same with crates.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use object::{Object, ObjectSection};

use super::{archive, binding, symbols};
use crate::rust::toolchain::Toolchain;

/// Each digit of the answer comes from another kind of symbol.
const CRATE: &str = "
    extern int variable;
    int plain(void), from_weak(void), from_cxx(void), helper(void), from_table(void);
    int common;
    void rustgo_start(void) {}
    int answer(void) {
        common += N;
        return plain() + 10 * variable + 100 * from_weak() + 1000 * common + 10000 * from_cxx()
            + 10000000 * from_table() + 100000000 * helper();
    }";

/// Adds up a table that the linker gathers.
const TABLE: &str = r#"
    #if defined _WIN32
    __attribute__((section("entries$a"))) int first[1] = {0};
    __attribute__((section("entries$c"))) int last[1] = {0};
    #define ENTRIES "entries$b"
    #elif defined __APPLE__
    extern int first[] __asm("section$start$__DATA$__entries"), last[] __asm("section$end$__DATA$__entries");
    #define ENTRIES "__DATA,__entries"
    #else
    extern int first[] __asm("__start_entries"), last[] __asm("__stop_entries");
    #define ENTRIES "entries"
    #endif
    __attribute__((section(ENTRIES), used)) static int entry = N;
    int from_table(void) {
        int sum = 0;
        for (int *at = first; at != last; at++) sum += *at;
        return sum;
    }"#;

const BUNDLED: &str = "
    #ifdef _WIN32
    __declspec(dllexport) extern int variable;
    __declspec(dllexport) int plain(void);
    #endif
    int variable = N, common;
    __attribute__((aligned(256))) char wide[8];
    int is_aligned(void) { char *volatile at = wide; return (__UINTPTR_TYPE__)at % 256 == 0; }
    int optional(void) __attribute__((weak));
    __attribute__((weak)) int weak(void) { return N; }
    int from_weak(void) { return is_aligned() * weak(); }
    int plain(void) { return optional ? N * optional() : 0; }";

const BUNDLED_CXX: &str = r#"
    __attribute__((cold)) inline int rare() { return N; }
    inline int inlined() { return rare(); }
    inline int &counter() { static int count; return count; }
    template <class T> struct Box { T value; Box() : value(N) {} };
    template struct Box<int>;
    extern "C" int from_cxx() { return inlined() + 10 * (counter() += N) + 100 * Box<int>().value; }"#;

const MAIN: &str = "
    int p1_answer(void), p2_answer(void);
    int optional(void) { return 1; }
    int plain(void) { return 9; }
    int weak(void) { return 9; }
    int helper(void) { return 7; }
    int own(void);
    int main(void) { return p1_answer() != 711111111 || p2_answer() != 722222222 || own() != 2; }";

/// A cgo file of the second package.
const OWN: &str = r#"
    #include "p2.h"
    int plain(void);
    int own(void) { return plain(); }"#;

struct Bench {
    folder: tempfile::TempDir,
    target: &'static str,
}

impl Bench {
    /// `None` where `scripts/setup` has not installed the tools, which CI does not allow.
    fn new(target: &'static str) -> Option<Self> {
        let has_tools = env::var("RUSTGO_MISSING").is_ok_and(|missing| {
            let needed = ["cc", "clang", "lld", "mingw", "wine-prefix"];
            !missing.split(' ').any(|tool| needed.contains(&tool))
        });
        assert!(has_tools || env::var("CI").as_deref() != Ok("true"), "tools are missing");
        has_tools.then(|| Bench { folder: tempfile::tempdir().unwrap(), target })
    }

    fn run(&self, line: &str) {
        let mut words = line.split_whitespace();
        let mut command = Command::new(words.next().unwrap());
        let output = command.args(words).current_dir(&self.folder).output().unwrap();
        assert!(output.status.success(), "{line}: {output:?}");
    }

    /// Returns the object's name.
    fn compile(&self, name: &str, source: &str, n: u8) -> String {
        fs::write(self.folder.path().join(name), source).unwrap();
        let flags = "-O1 -fno-inline -fPIC -fcommon -fno-exceptions -fno-stack-protector";
        self.run(&format!(
            "clang-19 --target={} {flags} -DN={n} -c {name} -o {name}.o",
            self.target
        ));
        format!("{name}.o")
    }

    fn archive(&self, sources: &[(&str, &str)], n: u8) -> Vec<u8> {
        let objects: Vec<_> = sources.iter().map(|(name, c)| self.compile(name, c, n)).collect();
        self.run(&format!("ar rcS {n}.a {}", objects.join(" ")));
        // An empty index, which `objcopy` fills in. `ar` can make one only for its own system.
        let members = fs::read(self.folder.path().join(format!("{n}.a"))).unwrap();
        let index = format!("{:<16}{:<12}{1:<6}{1:<6}{1:<8}{:<10}`\n\0\0\0\0", "/", 0, 4);
        [&members[..8], index.as_bytes(), &members[8..]].concat()
    }

    /// Writes `p1.a`, `p2.a`, `main.c.o` and `own.c.o`.
    fn prepare(&self) {
        let toolchain = Toolchain::find(Path::new(".")).unwrap();
        let objcopy = toolchain.llvm_tool("rust-objcopy", "llvm-objcopy").unwrap();
        let (scratch, builtins) = (self.folder.path(), BTreeSet::from(["builtin.c.o".to_owned()]));
        let builtin = "int helper(void) { return 0; }";
        let sources = [
            ("crate.c", CRATE),
            ("c.c", BUNDLED),
            ("cxx.cc", BUNDLED_CXX),
            ("table.c", TABLE),
            ("builtin.c", builtin),
        ];
        for n in [1, 2] {
            let bytes = self.archive(&sources, n);
            let symbols = symbols::find(&bytes, &builtins).unwrap();
            let prefix = format!("p{n}_");
            let header = binding::header(&symbols, &prefix).unwrap();
            fs::write(scratch.join(format!("p{n}.h")), header).unwrap();
            let bytes = archive::rename(&objcopy, &bytes, &symbols, &prefix, scratch);
            fs::write(scratch.join(format!("p{n}.a")), bytes.unwrap()).unwrap();
        }
        self.compile("main.c", MAIN, 0);
        self.compile("own.c", OWN, 0);
    }

    fn bundled(&self, sources: &[(&str, &str)]) -> Vec<String> {
        let bytes = self.archive(&[&[("crate.c", CRATE)], sources].concat(), 1);
        symbols::find(&bytes, &BTreeSet::new()).unwrap().bundled.into_iter().collect()
    }
}

fn linux() -> Option<Bench> {
    Bench::new(if cfg!(target_arch = "aarch64") { "aarch64-linux-gnu" } else { "x86_64-linux-gnu" })
}

#[test]
fn bundled_code_stays_apart_on_linux() {
    let Some(bench) = linux() else { return };
    bench.prepare();
    bench.run("cc main.c.o own.c.o p1.a p2.a -o main");
    bench.run("env ./main");
}

#[test]
fn bundled_code_stays_apart_on_windows() {
    let Some(bench) = Bench::new("x86_64-w64-mingw32") else { return };
    bench.prepare();
    bench.run("x86_64-w64-mingw32-gcc -Wl,--fatal-warnings main.c.o own.c.o p1.a p2.a -o main.exe");
    bench.run("wine main.exe");
}

#[test]
fn bundled_code_stays_apart_on_macos() {
    let Some(bench) = Bench::new("arm64-apple-macos11") else { return };
    bench.prepare();
    bench.run(
        "ld64.lld-19 -arch arm64 -platform_version macos 11 11 -map map main.c.o own.c.o p1.a p2.a",
    );
    let map = fs::read_to_string(bench.folder.path().join("map")).unwrap();
    for symbol in ["plain", "variable", "weak", "common", "_Z7inlinedv", "_ZZ7countervE5count"] {
        assert!([1, 2].iter().all(|n| map.contains(&format!(" _p{n}_{symbol}\n"))), "{map}");
    }
    let program = fs::read(bench.folder.path().join("a.out")).unwrap();
    let program = object::File::parse(&*program).unwrap();
    let tables = program.sections().filter(|section| section.name().unwrap().len() == 16);
    let tables: Vec<_> = tables.map(|section| section.data().unwrap()).collect();
    assert_eq!(tables, [[1, 0, 0, 0], [2, 0, 0, 0]]);
    // The linker would make an empty one, if code still asked for its ends.
    assert!(program.section_by_name("__entries").is_none());
}

#[test]
fn an_allocator_keeps_its_names() {
    let Some(bench) = linux() else { return };
    let bundled = bench.bundled(&[
        ("arena.c", "void *arena(void) { return 0; }"),
        ("malloc.c", "void *arena(void); void *malloc(unsigned long n) { return arena(); }"),
        ("valloc.c", "void *valloc(unsigned long n) { return 0; }"),
        ("delete.cc", "void operator delete(void *, unsigned long) noexcept {}"),
        ("placed.cc", "void *operator new(unsigned long, int &at) { return &at; }"),
        ("user.c", "void *malloc(unsigned long); void *user(void) { return malloc(1); }"),
    ]);
    assert_eq!(bundled, ["_ZnwmRi", "user"]);
}

#[test]
fn a_stand_in_for_a_heap_function_is_no_allocator() {
    let Some(bench) = linux() else { return };
    let library = "int own = 1; void *reallocarray(void *old, long n, long size) { return 0; }";
    assert_eq!(bench.bundled(&[("library.c", library)]), ["own", "reallocarray"]);
}

#[test]
fn imports_keep_their_names() {
    let Some(bench) = Bench::new("x86_64-w64-mingw32") else { return };
    let import = ".section .idata$5\n.globl __imp_Sleep\n__imp_Sleep: .quad 0\n";
    assert_eq!(bench.bundled(&[("import.s", import), ("own.c", "int own = 1;")]), ["own"]);
}
