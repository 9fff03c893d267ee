//! The command line.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::settings::Flags;
use crate::{commands, terminal};

/// Turns a Rust crate into a Go package that needs no cgo.
#[derive(Parser)]
#[command(name = "rustgo", bin_name = "rustgo", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Name each step as it starts
    #[arg(short, long, global = true)]
    verbose: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Write a working sample into a Go package
    Init {
        /// The Go package's folder
        #[arg(default_value = ".")]
        dir: PathBuf,
    },
    /// Build the crate and write the Go package
    Generate {
        /// The Go package's folder
        #[arg(default_value = ".")]
        dir: PathBuf,
        #[command(flatten)]
        flags: Flags,
    },
    /// Fail, naming what changed, if the generated files are out of date
    Check {
        /// The Go package's folder
        #[arg(default_value = ".")]
        dir: PathBuf,
        /// Build the crate again and compare every byte
        #[arg(long)]
        rebuild: bool,
    },
    /// Show how each export is called and why, and which crates take the space
    Explain {
        /// The Go package's folder
        #[arg(default_value = ".")]
        dir: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        flags: Flags,
    },
}

/// Runs the command that the process was started with.
pub fn run() -> Result<()> {
    let mut words: Vec<_> = env::args_os().collect();
    // `cargo rustgo init` runs `cargo-rustgo rustgo init`.
    let through_cargo = words.get(1).is_some_and(|word| word == "rustgo");
    if through_cargo {
        words.remove(1);
    }
    let arguments = Arguments::parse_from(with_two_dashes(words));
    if arguments.verbose {
        terminal::be_verbose();
    }
    match arguments.command {
        Command::Init { dir } => commands::init::run(&dir, through_cargo),
        Command::Generate { dir, flags } => commands::generate::run(&dir, flags),
        Command::Check { dir, rebuild } => commands::check::run(&dir, rebuild),
        Command::Explain { dir, json, flags } => commands::explain::run(&dir, flags, json),
    }
}

/// Go's tools take a long flag after one dash, and so their users type it.
fn with_two_dashes(mut words: Vec<OsString>) -> Vec<OsString> {
    for word in words.iter_mut().skip(1).take_while(|word| *word != "--") {
        let name = word.to_str().and_then(|word| word.strip_prefix('-')).unwrap_or_default();
        let are_short_flags = name.len() == 1 || name.chars().all(|c| "hvV".contains(c));
        if name.starts_with(|c: char| c.is_ascii_alphabetic()) && !are_short_flags {
            *word = format!("--{name}").into();
        }
    }
    words
}

#[cfg(test)]
mod tests {
    #[test]
    fn long_flags_may_have_one_dash() {
        let words = |line: &str| line.split(' ').map(Into::into).collect();
        assert_eq!(
            super::with_two_dashes(words("rustgo -arch=amd64 -cpu v3 -v -vh --json - -- -dir")),
            words("rustgo --arch=amd64 --cpu v3 -v -vh --json - -- -dir")
        );
    }
}
