//! Cargo's configuration, for the settings that rustgo adds to and would otherwise hide.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use cargo_config2::{PathAndArgs, ResolveOptions, Walk};
use toml::{Table, Value};

use super::krate::read_toml;
use super::toolchain::Toolchain;
use crate::files;

/// What cargo's files and environment variables say to a build in one folder.
pub struct Config(cargo_config2::Config);

impl Config {
    /// Reads the configuration for `folder`. It may write a file into `scratch`.
    pub fn read(folder: &Path, toolchain: &Toolchain, scratch: &Path) -> Result<Self> {
        let rustc = PathAndArgs::new(toolchain.rustc());
        let mut options = ResolveOptions::default().rustc(rustc).host_triple(&toolchain.host);
        let mut start = folder;
        // The library does not follow `include`, so it gets all the files as one.
        if let Some(merged) = merge_includes(Walk::new(folder).collect())? {
            files::update(&scratch.join("config.toml"), merged.to_string().as_bytes())?;
            options = options.cargo_home(scratch.to_owned());
            start = folder.ancestors().last().unwrap_or(folder);
        }
        let config = cargo_config2::Config::load_with_options(start, options);
        config.map(Config).context("cannot read cargo's configuration")
    }

    /// The flags that cargo would give rustc for `triple`.
    pub fn rust_flags(&self, triple: &str) -> Result<Vec<String>> {
        Ok(self.0.rustflags(triple)?.unwrap_or_default().flags)
    }

    /// The user's wrapper of rustc, such as sccache.
    pub fn rustc_wrapper(&self) -> Option<&Path> {
        self.0.build.rustc_wrapper.as_deref()
    }

    /// An environment variable as build scripts would see it.
    pub fn variable(&self, name: &str) -> Option<OsString> {
        match self.0.env.get(name) {
            Some(entry) if entry.force || env::var_os(name).is_none() => Some(entry.value.clone()),
            _ => env::var_os(name),
        }
    }

    /// Gives build scripts a variable, even if `[env]` forces another value.
    pub fn set_variable(&self, cargo: &mut Command, name: &str, value: &str) {
        cargo.env(name, value);
        if self.0.env.get(name).is_some_and(|entry| entry.force) {
            let key = format!("--config=env.{}", Value::from(name));
            cargo.arg(format!("{key}.value={}", Value::from(value)));
            cargo.arg(format!("{key}.relative=false"));
        }
    }
}

/// A configuration file and all that it includes, the weakest first. Optional ones may be absent.
pub fn with_includes(path: &Path) -> Result<Vec<PathBuf>> {
    fn visit(path: &Path, depth: usize, all: &mut Vec<PathBuf>) -> Result<()> {
        ensure!(depth < 64, "{} includes itself: remove that `include`", path.display());
        let table = if path.is_file() { read_toml(path)? } else { Table::new() };
        for entry in table.get("include").and_then(Value::as_array).into_iter().flatten() {
            if let Some(name) = entry.get("path").unwrap_or(entry).as_str() {
                visit(&path.with_file_name("").join(name), depth + 1, all)?;
            }
        }
        all.push(path.to_owned());
        Ok(())
    }
    let mut all = Vec::new();
    visit(path, 0, &mut all).map(|()| all)
}

/// Merges the files, given strongest first, with those that they include. `None` if none does.
fn merge_includes(paths: Vec<PathBuf>) -> Result<Option<Table>> {
    let all = paths.iter().rev().map(|path| with_includes(path));
    let all = all.collect::<Result<Vec<_>>>()?.concat();
    if all.len() == paths.len() {
        return Ok(None);
    }
    let mut merged = Table::new();
    for path in all.iter().filter(|path| path.is_file()) {
        let mut table = read_toml(path)?;
        anchor_paths(&mut table, path.ancestors().nth(2).unwrap_or(path));
        merge(&mut merged, table);
    }
    merged.retain(|name, _| ["build", "env", "target"].contains(&name));
    Ok(Some(merged))
}

/// Makes the paths that [`Config`] gives out absolute. They start above their file's folder.
fn anchor_paths(table: &mut Table, base: &Path) {
    let anchor = |value: Option<&mut Value>| {
        if let Some(Value::String(path)) = value {
            *path = base.join(&path).to_string_lossy().into_owned();
        }
    };
    for (_, entry) in table.get_mut("env").and_then(Value::as_table_mut).into_iter().flatten() {
        if entry.get("relative").and_then(Value::as_bool) == Some(true) {
            anchor(entry.get_mut("value"));
        }
    }
    // A bare name is looked up on PATH.
    let wrapper = table.get_mut("build").and_then(|build| build.get_mut("rustc-wrapper"));
    anchor(wrapper.filter(|name| name.as_str().is_some_and(|name| name.contains(['/', '\\']))));
}

/// Cargo's rule: tables merge, arrays are joined, and otherwise the stronger value wins.
fn merge(weak: &mut Table, strong: Table) {
    for (name, value) in strong {
        match (weak.get_mut(&name), value) {
            (Some(Value::Table(old)), Value::Table(new)) => merge(old, new),
            (Some(Value::Array(old)), Value::Array(new)) => old.extend(new),
            (_, value) => drop(weak.insert(name, value)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(files: &[(&str, &str)]) -> (tempfile::TempDir, Result<Config>) {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            files::update(&root.path().join(name), text.as_bytes()).unwrap();
        }
        let (folder, scratch) = (root.path().join("crate"), root.path().join("scratch"));
        let config = Config::read(&folder, &Toolchain::find(Path::new(".")).unwrap(), &scratch);
        (root, config)
    }

    #[test]
    fn included_files_rank_between_their_includer_and_the_folder_above() {
        let file = |head: &str, name: &str, variables: &str| {
            let set: String = variables.chars().map(|v| format!("RUSTGO_{v}='{name}'\n")).collect();
            format!("{head}\n[target.'cfg(unix)']\nrustflags=['{name}']\n[env]\n{set}")
        };
        let includes = "\u{feff}include=['more/one.toml', {path='absent.toml', optional=true}]";
        let tool = "RUSTGO_TOOL={value='tool', relative=true}";
        let (root, config) = read(&[
            (".cargo/config.toml", &file("", "above", "ABCD")),
            ("crate/.cargo/config.toml", &file(includes, "own", "A").replace('\n', "\r\n")),
            ("crate/.cargo/more/one.toml", &file("include=['two.toml']", "one", "AB")),
            ("crate/.cargo/more/two.toml", &(file("", "two", "ABC") + tool)),
        ]);
        let config = config.unwrap();
        let variable = |name| config.variable(&format!("RUSTGO_{name}")).unwrap();
        assert_eq!(["A", "B", "C", "D"].map(variable), ["own", "one", "two", "above"]);
        assert_eq!(variable("TOOL"), root.path().join("crate/.cargo/tool"));
        let flags = config.rust_flags("aarch64-unknown-linux-gnu").unwrap();
        assert_eq!(flags, ["above", "two", "one", "own"]);
    }

    #[test]
    fn a_circle_of_includes_is_refused() {
        let (_root, config) = read(&[(".cargo/config.toml", "include=['config.toml']")]);
        assert!(config.err().unwrap().to_string().contains("includes itself"));
    }
}
