//! The generator: turns a Rust crate into a Go package. `pipeline` lists the stages.

mod api;
mod arch;
mod cgo;
mod cli;
mod commands;
mod entry;
mod files;
#[cfg(test)]
mod fuzz;
mod go;
mod install;
#[cfg(test)]
mod layers;
mod llvm;
mod machine;
mod output;
mod pipeline;
mod rust;
mod settings;
mod symbols;
mod terminal;
mod watch;

use std::process::ExitCode;

fn main() -> ExitCode {
    let result = match rust::wrapper::is_requested() {
        true => rust::wrapper::run(),
        false => cli::run().map(|()| ExitCode::SUCCESS),
    };
    result.unwrap_or_else(|error| {
        terminal::note(format_args!("{error:#}"));
        ExitCode::FAILURE
    })
}
