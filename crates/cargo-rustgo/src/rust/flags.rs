//! What the compilers are told about each target.

use std::path::{Path, PathBuf};
use std::{env, fmt};

use anyhow::Result;
use toml::Value;

use super::krate::read_toml;
use super::toolchain::Toolchain;
use crate::machine::Arch;
use crate::terminal;

/// The profile of the user's crate. Only overflow checks and debug assertions stay theirs to choose.
pub const PROFILE: [&str; 8] = [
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

/// How to build the crate once.
pub struct Recipe {
    /// Names the build in messages and file names.
    pub name: String,
    /// The Rust target.
    pub triple: String,
    /// Whether the archive is linked through cgo, rather than into an image.
    pub cgo: bool,
    pub(super) rust_flags: Vec<String>,
    pub(super) c_flags: String,
}

impl Recipe {
    /// The build that cgo links: an ordinary one.
    pub fn for_cgo(triple: &str) -> Self {
        let (name, triple) = (triple.to_owned(), triple.to_owned());
        let rust_flags = vec!["-Csymbol-mangling-version=v0".to_owned()];
        Recipe { name, triple, cgo: true, rust_flags, c_flags: "-g0".to_owned() }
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
    pub fn recipe(self) -> Recipe {
        let (rust_flags, c_flags) = (self.rust_flags(), self.c_flags());
        Recipe {
            name: self.to_string(),
            triple: self.triple().into(),
            cgo: false,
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
    /// paths, and the hardening that distributions turn on reads glibc's thread block.
    fn c_flags(self) -> String {
        let common = "-g0 -fno-stack-protector -U_FORTIFY_SOURCE";
        match self.arch {
            Arch::Amd64 => common.into(),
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

/// The user's own rustc flags that choose source code or lints. Those that shape machine code
/// would tie the package to their machine, so each is dropped with a note.
pub fn user_flags(toolchain: &Toolchain, folder: &Path, triple: &str) -> Result<Vec<String>> {
    let (kept, dropped) = sort_flags(configured_flags(toolchain, folder, triple)?);
    if !dropped.is_empty() {
        let hint = match dropped.iter().any(|flag| flag.contains("target-")) {
            true => "choose instruction sets with the `cpu` setting",
            false => "only --cfg and lint flags apply to generated code",
        };
        terminal::note(format_args!(
            "ignoring `{}` in RUSTFLAGS for {triple}: {hint}",
            dropped.join(" ")
        ));
    }
    Ok(kept)
}

fn sort_flags(flags: Vec<String>) -> (Vec<String>, Vec<String>) {
    const KEPT: [&str; 11] = [
        "--cfg",
        "--check-cfg",
        "--cap-lints",
        "--allow",
        "--warn",
        "--deny",
        "--forbid",
        "-A",
        "-W",
        "-D",
        "-F",
    ];
    let (mut kept, mut dropped) = (Vec::new(), Vec::new());
    let mut flags = flags.into_iter();
    while let Some(flag) = flags.next() {
        if KEPT.contains(&flag.as_str()) {
            kept.push(flag);
            kept.extend(flags.next());
        } else if KEPT.iter().any(|name| flag.starts_with(name)) {
            kept.push(flag);
        } else {
            dropped.push(flag);
        }
    }
    (kept, dropped)
}

/// The flags that cargo would use. It takes the first of these sources that has any.
fn configured_flags(toolchain: &Toolchain, folder: &Path, triple: &str) -> Result<Vec<String>> {
    let split = |text: &str| text.split_whitespace().map(str::to_owned).collect::<Vec<_>>();
    if let Ok(flags) = env::var("CARGO_ENCODED_RUSTFLAGS") {
        return Ok(flags.split('\x1f').filter(|f| !f.is_empty()).map(str::to_owned).collect());
    }
    if let Ok(flags) = env::var("RUSTFLAGS") {
        return Ok(split(&flags));
    }
    let words = |value: Option<&Value>| match value.and_then(|table| table.get("rustflags")) {
        Some(Value::String(text)) => split(text),
        Some(Value::Array(all)) => {
            all.iter().filter_map(Value::as_str).map(str::to_owned).collect()
        }
        _ => Vec::new(),
    };
    let (mut for_target, mut for_all) = (Vec::new(), Vec::new());
    for path in config_files(folder).iter().rev() {
        let config = read_toml(path)?;
        for (name, table) in config.get("target").and_then(Value::as_table).into_iter().flatten() {
            if table.get("rustflags").is_some() && applies(name, triple, &toolchain.cfg(triple)?) {
                for_target.extend(words(Some(table)));
            }
        }
        for_all.extend(words(config.get("build")));
    }
    let variable = |name: &str| split(&env::var(name).unwrap_or_default());
    let upper = triple.to_uppercase().replace('-', "_");
    for_target.extend(variable(&format!("CARGO_TARGET_{upper}_RUSTFLAGS")));
    for_all.extend(variable("CARGO_BUILD_RUSTFLAGS"));
    Ok(if for_target.is_empty() { for_all } else { for_target })
}

/// Whether `[target.<name>]` covers a target with these `cfg` lines.
fn applies(name: &str, triple: &str, cfg: &str) -> bool {
    let facts: Vec<_> = cfg.lines().filter_map(|fact| fact.parse().ok()).collect();
    name.parse::<cargo_platform::Platform>().is_ok_and(|platform| platform.matches(triple, &facts))
}

/// Cargo's configuration files, nearest first.
fn config_files(folder: &Path) -> Vec<PathBuf> {
    let mut homes: Vec<_> = folder.ancestors().map(|folder| folder.join(".cargo")).collect();
    let home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let home = home.or_else(|| Some(env::home_dir()?.join(".cargo")));
    homes.extend(home.filter(|home| !homes.contains(home)));
    let first = |home: &PathBuf| {
        ["config", "config.toml"].iter().map(|name| home.join(name)).find(|path| path.is_file())
    };
    homes.iter().filter_map(first).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_source_and_lint_flags_are_kept() {
        let flags = "--cfg a -C target-cpu=native -Dwarnings --cfg=b -Cpanic=abort";
        let (kept, dropped) = sort_flags(flags.split(' ').map(str::to_owned).collect());
        assert_eq!(kept, ["--cfg", "a", "-Dwarnings", "--cfg=b"]);
        assert_eq!(dropped, ["-C", "target-cpu=native", "-Cpanic=abort"]);
    }

    #[test]
    fn target_tables_match_by_name_or_cfg() {
        let triple = "aarch64-unknown-linux-gnu";
        let applies = |name, triple| applies(name, triple, "unix\ntarget_arch=\"aarch64\"\n");
        assert!(applies(triple, triple));
        assert!(applies("cfg(all(unix, target_arch = \"aarch64\"))", triple));
        assert!(!applies("cfg(windows)", triple));
    }

    #[test]
    fn fuzz_flags() {
        crate::fuzz::run(1000, |input| {
            let text = crate::fuzz::splice(input, "--cfg a -C lto -Dwarnings --cfg=b -A x")?;
            let flags: Vec<_> = text.split_whitespace().map(str::to_owned).collect();
            let (kept, dropped) = sort_flags(flags.clone());
            assert_eq!(kept.len() + dropped.len(), flags.len());
            assert_eq!(sort_flags(kept.clone()), (kept, Vec::new()));
            Ok(())
        });
    }
}
