//! From export records to the Go API: see `docs/types.md` and `docs/wire.md`.

mod codec;
mod declare;
mod doc;
mod file;
mod function;
mod holders;
mod identifiers;
mod loans;
mod logs;
mod method;
mod model;
mod naming;
mod parse;
mod properties;
mod record;
mod rules;
#[cfg(test)]
mod tests;
mod types;

use std::collections::BTreeSet;

use anyhow::{Result, bail};

pub use parse::MAX_EXPORTS;

use crate::entry::Entry;
use crate::go::source::Source;

/// The Go side of a crate's exports.
pub struct Api {
    /// The Rust functions that the files call.
    pub entries: Vec<Entry>,
    /// The Go files.
    pub sources: Vec<Source>,
}

/// Writes the Go API of a package whose own files declare the names in `taken`. If the crate logs,
/// `own_loggers` is asked which loggers it installs itself.
pub fn generate(
    records: &[u8],
    taken: &BTreeSet<String>,
    own_loggers: impl FnOnce() -> Result<u8>,
) -> Result<Api> {
    let mut exports = parse::exports(&record::read(records)?)?;
    if exports.logs {
        exports.own_loggers = own_loggers()?;
    }
    let mut problems = Vec::new();
    let names = naming::assign(&mut exports, taken, &mut problems);
    let known = rules::check(&exports, &mut problems);
    report(problems)?;

    let mut writer = file::Writer::new(&exports, &known, names);
    let declarations = writer.declarations();
    let helpers = writer.declare_logs() + writer.write_helpers();
    report(std::mem::take(&mut writer.problems))?;

    // Both are written even when empty, so that no edit of the exports removes a file.
    let sources = vec![
        writer.source("rustgo_api.go", declarations)?,
        writer.source("rustgo_wire.go", helpers)?,
    ];
    Ok(Api { entries: writer.entries, sources })
}

fn report(problems: Vec<String>) -> Result<()> {
    const SHOWN: usize = 20;
    match problems.len() {
        0 => Ok(()),
        1 => bail!("{}", problems[0]),
        count => {
            let more = if count > SHOWN {
                format!("\n  and {} more", count - SHOWN)
            } else {
                String::new()
            };
            bail!(
                "{count} problems with the exports:\n  {}{more}",
                problems[..count.min(SHOWN)].join("\n  ")
            )
        }
    }
}
