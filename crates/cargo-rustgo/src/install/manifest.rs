//! The record of what a package was generated from. `docs/commands.md` gives the format.
//!
//! Plain `check` must work without Rust, so `cmd/rustgo` has a twin of [`Manifest::changes`].

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::placeholder;
use crate::files;
use crate::go::package::Package;
use crate::output::{File, header};
use crate::settings::Overrides;
use crate::watch::{ABSENT, state};

/// The manifest's name in the package.
pub const NAME: &str = "rustgo_manifest.txt";
/// The version of this generator, and a digest of its sources.
pub const GENERATOR: &str = concat!(env!("CARGO_PKG_VERSION"), " ", env!("RUSTGO_FINGERPRINT"));

/// What went into a generated package, and what came out.
#[derive(Debug, Default, PartialEq)]
pub struct Manifest {
    /// The [`GENERATOR`] that wrote it.
    pub generator: String,
    /// The compiler's release.
    pub rustc: String,
    /// Each build that has C, and what compiled it.
    pub c_compilers: BTreeSet<String>,
    /// The flags that `generate` was given.
    pub flags: Overrides,
    /// The arguments of the package's `//go:generate` lines.
    pub directives: Vec<String>,
    /// The [`state`] of each source, by its path from the package.
    pub inputs: BTreeMap<String, String>,
    /// The digest of each generated file.
    pub outputs: BTreeMap<String, String>,
}

impl Manifest {
    /// Reads the manifest in a package's folder, if it has one.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(NAME);
        if !path.exists() {
            return Ok(None);
        }
        let parsed = Self::parse(&files::read_text(&path)?);
        parsed
            .map(Some)
            .with_context(|| format!("{NAME} is damaged: run `go generate` to write it again"))
    }

    fn parse(text: &str) -> Result<Self> {
        let mut manifest = Manifest::default();
        for (line, number) in text.lines().zip(1..) {
            let (kind, rest) = line.split_once(' ').unwrap_or((line, ""));
            let pair = rest.split_once(' ').map(|(a, b)| (a.to_owned(), b.to_owned()));
            match (kind, pair) {
                ("" | "#", _) => {}
                ("rustgo", _) => manifest.generator = rest.to_owned(),
                ("rustc", _) => manifest.rustc = rest.to_owned(),
                ("cc", _) => drop(manifest.c_compilers.insert(rest.to_owned())),
                ("directive", _) => manifest.directives.push(rest.to_owned()),
                ("flag", Some((name, value))) => drop(manifest.flags.insert(name, value)),
                ("input", Some((state, path))) => drop(manifest.inputs.insert(path, state)),
                ("output", Some((state, name))) => drop(manifest.outputs.insert(name, state)),
                _ => bail!("line {number} is not understood"),
            }
        }
        anyhow::ensure!(!manifest.outputs.is_empty(), "it lists no output");
        Ok(manifest)
    }

    /// The manifest as a file.
    pub fn file(&self) -> File {
        File { name: NAME.to_owned(), text: self.text() }
    }

    fn text(&self) -> String {
        let mut text = format!("rustgo {}\nrustc {}\n", self.generator, self.rustc);
        let mut line =
            |kind: &str, rest: String| writeln!(text, "{kind} {rest}").expect("strings grow");
        self.c_compilers.iter().for_each(|compiler| line("cc", compiler.clone()));
        self.flags.iter().for_each(|(name, value)| line("flag", format!("{name} {value}")));
        self.directives.iter().for_each(|arguments| line("directive", arguments.clone()));
        self.inputs.iter().for_each(|(path, state)| line("input", format!("{state} {path}")));
        self.outputs.iter().for_each(|(name, state)| line("output", format!("{state} {name}")));
        text
    }

    /// Says, a line each, how the package differs from this record.
    pub fn changes(&self, package: &Package) -> Result<Vec<String>> {
        let mut changes = Vec::new();
        if self.generator != GENERATOR {
            changes.push(format!("rustgo has changed from {} to {GENERATOR}", self.generator));
        }
        if self.directives != package.directives {
            changes.push("the //go:generate line has changed".to_owned());
        }
        let mut missing = BTreeSet::new();
        for (path, recorded) in self.inputs.iter().chain(&self.outputs) {
            // A missing folder speaks for its files.
            if path.match_indices('/').any(|(end, _)| missing.contains(&path[..end])) {
                continue;
            }
            let verb = match state(&package.folder.join(path))?.as_str() {
                now if now == recorded => continue,
                ABSENT => {
                    missing.insert(path.as_str());
                    "is missing"
                }
                _ if recorded == ABSENT => "is new",
                _ => "has changed",
            };
            changes.push(format!("{path} {verb}"));
        }
        for name in header::marked_files(&package.folder)? {
            let expected = name == NAME || self.outputs.contains_key(&name);
            if !expected && !placeholder::is_at(&package.folder.join(&name))? {
                changes.push(format!("{name} is left over"));
            }
        }
        Ok(changes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::watch::state_of;

    fn sample() -> Manifest {
        Manifest {
            generator: GENERATOR.into(),
            rustc: "1.94.0".into(),
            c_compilers: ["amd64 GCC: (Debian) 12.2.0".into()].into(),
            flags: [("crate".into(), "my crate".into()), ("features".into(), String::new())].into(),
            directives: vec!["generate --cpu v3".into()],
            inputs: [("é b/lib.rs".into(), ABSENT.into())].into(),
            outputs: [("rustgo_api.go".into(), state_of(b""))].into(),
        }
    }

    #[test]
    fn text_reads_back() {
        assert_eq!(Manifest::parse(&sample().text()).unwrap(), sample());
    }

    #[test]
    fn fuzz_manifests() {
        crate::fuzz::run(2000, |input| {
            if let Ok(manifest) = Manifest::parse(&crate::fuzz::splice(input, &sample().text())?) {
                assert_eq!(Manifest::parse(&manifest.text()).unwrap(), manifest);
            }
            Ok(())
        });
    }
}
