//! What the compilers are told about each target.

use std::fmt;

use crate::arch::Arch;

/// The profile of the user's crate. Only overflow checks and debug assertions stay theirs to choose.
const PROFILE: [&str; 8] = [
    "opt-level=3",
    // One module: `std` is compiled again with our flags, which keeps it off Go's registers.
    "lto='fat'",
    "codegen-units=1",
    "panic='unwind'",
    "debug='line-tables-only'",
    "split-debuginfo='off'",
    "strip='none'",
    "incremental=false",
];

/// What `--dev` changes. Dependencies become machine code once, and the user's crates piece by
/// piece. All that follows takes time by the byte, so the code is made small.
const DEV_PROFILE: [&str; 3] = ["opt-level='s'", "lto='off'", "incremental=true"];

/// How to build the crate once.
pub struct Recipe {
    /// Names the build in messages and file names.
    pub name: String,
    /// The Rust target.
    pub triple: String,
    /// Whether the archive is linked through cgo, rather than into an image.
    pub cgo: bool,
    /// Whether it is built without LTO, for `--dev`.
    pub(super) dev: bool,
    pub(super) rust_flags: Vec<String>,
    pub(super) c_flags: String,
}

impl Recipe {
    /// The build that cgo links: an ordinary one.
    pub fn for_cgo(triple: &str) -> Self {
        let (name, triple) = (triple.to_owned(), triple.to_owned());
        let rust_flags = vec!["-Csymbol-mangling-version=v0".to_owned()];
        // Symbols cannot be renamed in the intermediate code that `-flto` leaves.
        let c_flags = "-g0 -fno-lto".to_owned();
        Recipe { name, triple, cgo: true, dev: false, rust_flags, c_flags }
    }

    /// Cargo's flags for the profile. Of two for one setting, the later wins.
    pub(super) fn profile(&self) -> impl Iterator<Item = String> {
        let settings = PROFILE.iter().chain(DEV_PROFILE.iter().filter(|_| self.dev));
        settings.map(|setting| format!("--config=profile.release.{setting}"))
    }
}

/// One image's architecture and CPU level.
#[derive(Clone, Copy, PartialEq)]
pub struct Target {
    /// The architecture.
    pub arch: Arch,
    /// From 1 to 4 on amd64, and 1 on arm64.
    pub level: u8,
}

impl Target {
    /// The Rust target. It is Linux whatever the Go program's OS, since the OS layer stands in.
    pub fn triple(self) -> &'static str {
        match self.arch {
            Arch::Amd64 => "x86_64-unknown-linux-gnu",
            Arch::Arm64 => "aarch64-unknown-linux-gnu",
        }
    }

    /// The build that the image is linked from.
    pub fn recipe(self, dev: bool) -> Recipe {
        let (rust_flags, c_flags) = (self.rust_flags(), self.c_flags());
        Recipe {
            name: self.to_string(),
            triple: self.triple().into(),
            cgo: false,
            dev,
            rust_flags,
            c_flags,
        }
    }

    /// Flags for rustc.
    pub fn rust_flags(self) -> Vec<String> {
        let own = match (self.arch, self.level) {
            (Arch::Amd64, 1) => "-Ctarget-cpu=x86-64".into(),
            (Arch::Amd64, level) => format!("-Ctarget-cpu=x86-64-v{level}"),
            // x28 is Go's, and x18 is the platform's on macOS and Windows.
            (Arch::Arm64, _) => "-Cllvm-args=-reserve-regs-for-regalloc=X18,X28".into(),
        };
        // Left to itself, rustix (under tempfile and many others) makes system calls.
        let common =
            ["-Crelocation-model=pic", "-Csymbol-mangling-version=v0", "--cfg=rustix_use_libc"];
        common.into_iter().map(String::from).chain([own]).collect()
    }

    /// Flags for C and assembly that build scripts compile. Debug information would hold local
    /// paths, and the hardening that distributions turn on reads glibc's thread block. Without
    /// probes, a large frame could step over a stack's guard. The cc crate's own flags would stop
    /// inlining and take a register, though nothing replaces an image's functions or walks its frames.
    pub(super) fn c_flags(self) -> String {
        let common = "-g0 -fno-stack-protector -U_FORTIFY_SOURCE -fstack-clash-protection \
                      -fno-semantic-interposition";
        match self.arch {
            Arch::Amd64 => format!("{common} -fomit-frame-pointer"),
            Arch::Arm64 => format!("{common} -ffixed-x18 -ffixed-x28"),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.level {
            1 => f.write_str(self.arch.name()),
            level => write!(f, "{}-v{level}", self.arch.name()),
        }
    }
}
