//! The C compiler for a target.

use std::env;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::toolchain::Toolchain;

/// A C compiler that runs.
pub struct Compiler {
    /// The program, and the arguments that make it compile for the target.
    words: Vec<String>,
    /// What it says of its version.
    pub identity: String,
}

impl Compiler {
    /// A command that lacks only the options and files.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]);
        command
    }
}

/// Finds the compiler that the `cc` crate gives build scripts for `triple`.
pub fn find(toolchain: &Toolchain, triple: &str) -> Result<Compiler> {
    let native = toolchain.host == triple;
    let variable = format!("CC_{}", triple.replace('-', "_"));
    let names =
        [&*format!("CC_{triple}"), &variable, if native { "HOST_CC" } else { "TARGET_CC" }, "CC"];
    let chosen = names.iter().filter_map(|name| env::var(name).ok()).find(|v| !v.trim().is_empty());
    let usual = if native { "cc".to_owned() } else { triple.replace("-unknown", "") + "-gcc" };
    let words = chosen.unwrap_or(usual).split_whitespace().map(str::to_owned).collect();

    let mut compiler = Compiler { words, identity: String::new() };
    let failed = format!(
        "the C compiler `{}` does not run: install it, or name another in {variable}",
        compiler.words[0]
    );
    let answer = compiler.command().arg("--version").output().context(failed.clone())?;
    ensure!(answer.status.success(), failed);
    compiler.identity = String::from_utf8_lossy(&answer.stdout).into_owned();
    if compiler.identity.contains("clang") && !compiler.words.iter().any(|w| w.contains("-target"))
    {
        compiler.words.push(format!("--target={triple}"));
    }
    Ok(compiler)
}
