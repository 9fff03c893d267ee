//! Which Go platform a Rust target serves.

use anyhow::{Context, Result, bail, ensure};

const ARCHES: [(&str, &str); 11] = [
    ("x86_64", "amd64"),
    ("aarch64", "arm64"),
    ("i686", "386"),
    ("i586", "386"),
    ("armv7", "arm"),
    ("arm", "arm"),
    ("riscv64gc", "riscv64"),
    ("loongarch64", "loong64"),
    ("powerpc64le", "ppc64le"),
    ("powerpc64", "ppc64"),
    ("s390x", "s390x"),
];

/// Android's targets name Linux too, so it comes first.
const SYSTEMS: [&str; 9] =
    ["android", "linux", "darwin", "ios", "windows", "freebsd", "netbsd", "openbsd", "illumos"];

/// A Rust target, and the Go platform whose programs can link it.
#[derive(Clone, Debug, PartialEq)]
pub struct Platform {
    /// The Rust target.
    pub triple: String,
    /// `GOOS`.
    pub os: &'static str,
    /// `GOARCH`.
    pub arch: &'static str,
}

impl Platform {
    /// Finds the platform of each target. No two may share one.
    pub fn all(triples: &[String]) -> Result<Vec<Self>> {
        let mut all: Vec<Self> = Vec::new();
        for triple in triples {
            let platform = Self::of(triple)?;
            if let Some(twin) = all.iter().find(|other| other.name() == platform.name()) {
                bail!(
                    "{} and {triple} in `cgo-targets` are both {} to Go: keep one",
                    twin.triple,
                    twin.name()
                );
            }
            all.push(platform);
        }
        Ok(all)
    }

    /// The target that cgo can link on a host: on Windows it links with MinGW.
    pub fn for_host(host: &str) -> String {
        let gnu = if host.starts_with("aarch64") { "-gnullvm" } else { "-gnu" };
        host.replace("-msvc", gnu)
    }

    fn of(triple: &str) -> Result<Self> {
        let (first, rest) = triple.split_once('-').unwrap_or_default();
        let arch = ARCHES.iter().find(|(rust, _)| *rust == first).map(|(_, go)| *go);
        let os = SYSTEMS.into_iter().find(|os| rest.split('-').any(|part| part.starts_with(os)));
        let (arch, os) = arch.zip(os).with_context(|| {
            format!(
                "{triple:?} in `cgo-targets` is no Rust target that cgo supports: \
                 name one such as \"riscv64gc-unknown-linux-gnu\""
            )
        })?;
        ensure!(
            !triple.ends_with("x32") && !triple.ends_with("ilp32"),
            "Go's pointers have 64 bits on {arch}, so cgo cannot link {triple}"
        );
        ensure!(
            !triple.ends_with("-msvc"),
            "cgo cannot link {triple}: use {} in `cgo-targets`",
            Self::for_host(triple)
        );
        ensure!(
            triple != "powerpc64-unknown-linux-gnu",
            "{triple} has the ELFv1 convention, and cgo needs ELFv2: \
             use powerpc64-unknown-linux-musl in `cgo-targets`, with Go 1.27 or later"
        );
        Ok(Platform { triple: triple.to_owned(), os, arch })
    }

    /// Such as `linux/riscv64`.
    pub fn name(&self) -> String {
        format!("{}/{}", self.os, self.arch)
    }

    /// Whether `usize` and Go's `int` have 64 bits, rather than 32.
    pub fn is_wide(&self) -> bool {
        !matches!(self.arch, "386" | "arm")
    }

    /// The build tags that hold on this platform and no other.
    pub fn tags(&self) -> Vec<&'static str> {
        // Go sets `linux` on Android too, and `darwin` on iOS.
        let not = match self.os {
            "linux" => Some("!android"),
            "darwin" => Some("!ios"),
            _ => None,
        };
        [Some(self.os), not, Some(self.arch)].into_iter().flatten().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(triples: &str) -> Result<Vec<String>, String> {
        let triples: Vec<_> = triples.split(' ').map(str::to_owned).collect();
        let all = Platform::all(&triples).map_err(|error| error.to_string())?;
        Ok(all.iter().map(Platform::name).collect())
    }

    #[test]
    fn targets_map_to_platforms() {
        let triples = "riscv64gc-unknown-linux-gnu armv7-linux-androideabi aarch64-apple-darwin";
        assert_eq!(names(triples).unwrap(), ["linux/riscv64", "android/arm", "darwin/arm64"]);
    }

    #[test]
    fn unusable_targets_get_a_remedy() {
        for (triples, remedy) in [
            ("x86_64-pc-windows-msvc", "use x86_64-pc-windows-gnu"),
            ("x86_64-unknown-linux-gnux32", "64 bits on amd64"),
            ("powerpc64-unknown-linux-gnu", "use powerpc64-unknown-linux-musl"),
            ("wasm32-wasip1", "name one such as"),
            ("riscv64", "name one such as"),
            ("i686-unknown-linux-gnu i686-unknown-linux-musl", "both linux/386"),
        ] {
            assert!(names(triples).unwrap_err().contains(remedy), "{triples}");
        }
    }
}
