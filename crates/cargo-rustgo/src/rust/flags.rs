//! The user's own rustc flags: where cargo finds them, and which of them apply.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;
use toml::Value;

use super::krate::read_toml;
use super::toolchain::Toolchain;
use crate::terminal;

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
