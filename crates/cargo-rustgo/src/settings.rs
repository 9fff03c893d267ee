//! `[package.metadata.rustgo]`, and the flags that override it.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, bail, ensure};
use toml::{Table, Value};

use crate::arch::Arch;

const NAMES: [&str; 7] =
    ["arch", "cpu", "backend", "cgo-targets", "stack", "features", "default-features"];
const MIN_STACK: u64 = 64 << 10;
const MAX_STACK: u64 = 1 << 30;

/// What the command line says about a build.
#[derive(clap::Args, Clone, Default)]
pub struct Flags {
    /// Architectures, comma-separated: amd64, arm64 [default: both]
    #[arg(long, value_name = "LIST")]
    arch: Vec<String>,
    /// amd64 levels to build side by side, comma-separated: v1 to v4 [default: v1]
    #[arg(long, value_name = "LIST")]
    cpu: Vec<String>,
    /// How the Rust code is linked: asm or cgo [default: asm]
    #[arg(long, value_name = "NAME")]
    backend: Option<String>,
    /// Rust targets whose archives ship with the package, comma-separated
    #[arg(long, value_name = "LIST")]
    cgo_targets: Vec<String>,
    /// Address space for each Rust stack [default: 8MiB]
    #[arg(long, value_name = "SIZE")]
    stack: Option<String>,
    /// Cargo features to turn on, comma-separated
    #[arg(long, value_name = "LIST")]
    features: Vec<String>,
    /// Whether the crate's default features are on [default: true]
    #[arg(long, value_name = "BOOL")]
    default_features: Option<String>,
    /// The crate's folder, from the package's [default: rust]
    #[arg(long = "crate", value_name = "DIR")]
    krate: Option<String>,
    /// Build for this machine alone, as fast as possible. `check` rejects the output
    #[arg(long)]
    dev: bool,
}

/// The name of `--dev` among the [`Overrides`].
pub const DEV: &str = "dev";

/// Flags by name, as the manifest records them.
pub type Overrides = BTreeMap<String, String>;

impl From<Flags> for Overrides {
    fn from(flags: Flags) -> Self {
        // The manifest has one line for each.
        let list = |items: Vec<String>| {
            (!items.is_empty()).then(|| items.join(",").replace(['\n', '\r'], " "))
        };
        let given = [
            ("arch", list(flags.arch)),
            ("cpu", list(flags.cpu)),
            ("backend", flags.backend),
            ("cgo-targets", list(flags.cgo_targets)),
            ("stack", flags.stack),
            ("features", list(flags.features)),
            ("default-features", flags.default_features),
            ("crate", flags.krate.map(|folder| folder.replace('\\', "/"))),
            (DEV, flags.dev.then(|| "true".to_owned())),
        ];
        given.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
    }
}

/// How the Rust code gets into a Go program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// As Go assembly.
    Asm,
    /// As an archive, through cgo.
    Cgo,
}

/// The choices for one package. Lists are sorted and hold no repeats.
#[derive(Debug, PartialEq)]
pub struct Settings {
    /// The architectures that get an image.
    pub arch: Vec<Arch>,
    /// The amd64 levels, from 1 to 4.
    pub cpu: Vec<u8>,
    /// How the code is linked.
    pub backend: Backend,
    /// The Rust targets that get an archive.
    pub cgo_targets: Vec<String>,
    /// The size of each Rust stack, in bytes.
    pub stack: u64,
    /// The Cargo features to turn on.
    pub features: Vec<String>,
    /// Whether the crate's default features are on.
    pub default_features: bool,
    /// Whether a quick build matters more than quick code.
    pub dev: bool,
}

impl Settings {
    /// Reads a parsed `Cargo.toml`, then applies the flags.
    pub fn read(cargo_toml: &Table, overrides: &Overrides) -> Result<Self> {
        let mut settings = Settings {
            arch: vec![Arch::Amd64, Arch::Arm64],
            cpu: vec![1],
            backend: Backend::Asm,
            cgo_targets: Vec::new(),
            stack: 8 << 20,
            features: Vec::new(),
            default_features: true,
            dev: overrides.contains_key(DEV),
        };
        for (name, value) in section(cargo_toml)?.into_iter().flatten() {
            let set = text(name, value).and_then(|value| settings.set(name, &value));
            set.context("in [package.metadata.rustgo] of Cargo.toml")?;
        }
        for (name, value) in
            overrides.iter().filter(|(name, _)| !["crate", DEV].contains(&name.as_str()))
        {
            settings.set(name, value).with_context(|| format!("in --{name}"))?;
        }
        Ok(settings)
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let words = || {
            let mut words: Vec<_> = value
                .split(|c: char| c == ',' || c.is_whitespace())
                .filter(|w| !w.is_empty())
                .collect();
            words.sort_unstable();
            words.dedup();
            words.into_iter()
        };
        match NAMES[choose("setting", name, &NAMES)?] {
            "arch" => {
                let all = [Arch::Amd64, Arch::Arm64];
                let one = |word| Ok(all[choose("arch", word, &["amd64", "arm64"])?]);
                self.arch = words().map(one).collect::<Result<_>>()?;
                ensure!(!self.arch.is_empty(), "arch is empty: list amd64, arm64 or both");
            }
            "cpu" => {
                let one =
                    |word| Ok(choose("cpu level", word, &["v1", "v2", "v3", "v4"])? as u8 + 1);
                self.cpu = words().map(one).collect::<Result<_>>()?;
                ensure!(!self.cpu.is_empty(), "cpu is empty: list a level, such as v1");
            }
            "backend" => {
                self.backend = [Backend::Asm, Backend::Cgo][choose(name, value, &["asm", "cgo"])?];
            }
            "cgo-targets" => self.cgo_targets = words().map(str::to_owned).collect(),
            "stack" => self.stack = stack_size(value)?,
            "features" => self.features = words().map(str::to_owned).collect(),
            _ => self.default_features = choose("value", value, &["true", "false"])? == 0,
        }
        Ok(())
    }
}

/// Finds the settings' table. Cargo ignores metadata, so nothing else would notice a misspelt one.
fn section(cargo_toml: &Table) -> Result<Option<&Table>> {
    let metadata = cargo_toml.get("package").and_then(|package| package.get("metadata"));
    let Some(metadata) = metadata.and_then(Value::as_table) else { return Ok(None) };
    for (name, table) in metadata {
        let near = name != "rustgo" && strsim::osa_distance(&name.to_lowercase(), "rustgo") <= 1;
        let meant = NAMES.iter().any(|setting| table.get(setting).is_some());
        ensure!(
            !(near && meant),
            "Cargo.toml has [package.metadata.{name}]: did you mean [package.metadata.rustgo]?"
        );
    }
    let table = metadata.get("rustgo").map(|value| {
        value.as_table().context("package.metadata.rustgo in Cargo.toml must be a table")
    });
    table.transpose()
}

/// Spells a TOML value as its flag would.
fn text(name: &str, value: &Value) -> Result<String> {
    Ok(match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => {
            items.iter().map(|item| text(name, item)).collect::<Result<Vec<_>>>()?.join(",")
        }
        Value::Table(_) => {
            choose("setting", name, &NAMES)?;
            bail!("{name} is a table: give it a string or a list of strings")
        }
        other => other.to_string(),
    })
}

/// Finds `word` among `choices`, or suggests the one that was meant.
fn choose(what: &str, word: &str, choices: &[&str]) -> Result<usize> {
    if let Some(index) = choices.iter().position(|choice| *choice == word) {
        return Ok(index);
    }
    let lower = word.to_lowercase();
    let meant = match lower.as_str() {
        "x86_64" | "x86-64" | "x64" => "amd64",
        "aarch64" => "arm64",
        other => other.strip_prefix("x86-64-").unwrap_or(other),
    };
    let score = |choice: &str| strsim::jaro_winkler(meant, choice);
    let best = choices.iter().max_by(|a, b| score(a).total_cmp(&score(b)));
    Err(match best.filter(|choice| score(choice) > 0.75) {
        Some(choice) => anyhow!("unknown {what} {word:?}: did you mean {choice:?}?"),
        None => anyhow!("unknown {what} {word:?}: use one of {}", choices.join(", ")),
    })
}

fn stack_size(text: &str) -> Result<u64> {
    let size = [("KiB", 10), ("MiB", 20), ("GiB", 30)].iter().find_map(|(unit, shift)| {
        let count: u64 = text.strip_suffix(unit)?.trim().parse().ok()?;
        Some(count.saturating_mul(1 << shift))
    });
    let size = size.with_context(|| {
        format!("stack {text:?} is not a size: write a whole number of KiB, MiB or GiB, such as \"8MiB\"")
    })?;
    ensure!(
        (MIN_STACK..=MAX_STACK).contains(&size),
        "stack {text:?} is out of range: use from 64KiB to 1GiB"
    );
    // Whole pages on every platform.
    Ok(size.next_multiple_of(MIN_STACK))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(section: &str, flags: &[(&str, &str)]) -> Result<Settings, String> {
        let table = format!("[package.metadata.rustgo]\n{section}").parse().unwrap();
        let overrides = flags.iter().map(|&(k, v)| (k.to_owned(), v.to_owned())).collect();
        Settings::read(&table, &overrides).map_err(|error| format!("{error:#}"))
    }

    #[test]
    fn flags_override_the_file() {
        let file = "arch = 'arm64'\ncpu = ['v3', 'v1', 'v3']\nstack = '100 KiB'";
        let settings = read(file, &[("arch", "arm64,amd64")]).unwrap();
        assert_eq!(settings.arch, [Arch::Amd64, Arch::Arm64]);
        assert_eq!(settings.cpu, [1, 3]);
        assert_eq!(settings.stack, 128 << 10);
    }

    #[test]
    fn mistakes_get_a_remedy() {
        for (section, remedy) in [
            ("stak = '1MiB'", "did you mean \"stack\"?"),
            ("cgo_targets = []", "did you mean \"cgo-targets\"?"),
            ("arch = ['aarch64']", "did you mean \"arm64\"?"),
            ("arch = []", "list amd64, arm64 or both"),
            ("cpu = 'x86-64-v3'", "did you mean \"v3\"?"),
            ("cpu = 'native'", "use one of v1, v2, v3, v4"),
            ("stack = 4096", "such as \"8MiB\""),
            ("stack = '8MB'", "such as \"8MiB\""),
            ("stack = '18446744073709551615GiB'", "from 64KiB to 1GiB"),
            ("stack = { size = 1 }", "a string or a list of strings"),
            ("[package.metadata.rust-go]\ncpu = 'v3'", "[package.metadata.rustgo]?"),
        ] {
            let error = read(section, &[]).unwrap_err();
            assert!(error.ends_with(remedy), "{section}: {error}");
        }
    }

    #[test]
    fn fuzz_settings() {
        let sample = "arch = ['arm64']\ncpu = 'v3, v1'\nstack = '100 KiB'\nfeatures = [['a'], 1]\n";
        crate::fuzz::run(2000, |input| {
            let text =
                format!("[package.metadata.rustgo]\n{}", crate::fuzz::splice(input, sample)?);
            let (name, values) = (*input.choose(&NAMES)?, "amd64,v4 cgo false 65KiB 9999999GiB");
            let flags = [(name.to_owned(), crate::fuzz::splice(input, values)?)].into();
            let table = text.parse().unwrap_or_default();
            for found in [&Overrides::new(), &flags].iter().flat_map(|f| Settings::read(&table, f))
            {
                assert!((MIN_STACK..=MAX_STACK).contains(&found.stack));
                assert_eq!(found.stack % MIN_STACK, 0);
                assert!(!found.arch.is_empty() && !found.cpu.is_empty());
                assert!(found.cpu.is_sorted_by(|a, b| a < b) && found.cpu.last() <= Some(&4));
                assert!(found.features.iter().all(|name| !name.contains(char::is_whitespace)));
            }
            Ok(())
        });
    }
}
