//! From export records to the Go API: see `docs/types.md` and `docs/wire.md`.

mod callback;
mod codec;
mod declare;
mod doc;
mod file;
mod function;
mod gotype;
mod identifiers;
mod model;
mod naming;
mod parse;
mod record;
mod rules;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use anyhow::{Result, bail};

pub use parse::MAX_EXPORTS;

use crate::entry::Entry;
use crate::output::File;

/// The Go side of a crate's exports.
pub struct Api {
    /// The Rust functions that the files call.
    pub entries: Vec<Entry>,
    /// The Go files.
    pub files: Vec<File>,
}

/// Writes the Go API of package `package`, whose own files declare the names in `taken`.
pub fn generate(records: &[u8], package: &str, taken: &BTreeSet<String>) -> Result<Api> {
    let mut exports = parse::exports(&record::read(records)?)?;
    let mut problems = Vec::new();
    let names = naming::assign(&mut exports, taken, &mut problems);
    let traits = rules::check(&exports, &mut problems);
    report(problems)?;

    let mut writer = file::Writer::new(&exports, &traits, names);
    let declarations = writer.declarations();
    report(std::mem::take(&mut writer.problems))?;

    // Both are written even when empty, so that no edit of the exports removes a file.
    let files = vec![
        file::assemble("rustgo_api.go", package, &declarations, taken)?,
        file::assemble("rustgo_wire.go", package, &writer.helpers(), taken)?,
    ];
    Ok(Api { entries: writer.entries, files })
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
