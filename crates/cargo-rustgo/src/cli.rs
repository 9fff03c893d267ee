//! The command line.

use std::env;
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
    let arguments = Arguments::parse_from(words);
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
