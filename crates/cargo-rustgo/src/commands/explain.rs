//! `rustgo explain`.

use std::path::Path;

use anyhow::Result;

use crate::install::manifest::Manifest;
use crate::machine::{ExportReport, Need, Report};
use crate::pipeline::{self, Project};
use crate::rust::Target;
use crate::rust::workbench::Mode;
use crate::settings::{DEV, Flags, Overrides};
use crate::terminal;

/// The most crates that the text lists. JSON has them all.
const LARGEST_CRATES: usize = 15;

/// Prints what the analysis finds in the crate as it is now. The package is not written.
pub fn run(folder: &Path, flags: Flags, json: bool) -> Result<()> {
    // Start from the flags that the package was generated with, but explain the code that ships.
    let mut overrides = Manifest::read(folder).ok().flatten().unwrap_or_default().flags;
    overrides.remove(DEV);
    overrides.extend(Overrides::from(flags));
    let project = Project::open(folder, overrides)?;
    let reports = pipeline::compile(&project, Mode::Inspect)?.generate()?.reports;
    terminal::print(&match json {
        true => serde_json::to_string_pretty(&reports)? + "\n",
        false if reports.is_empty() => "Every export is called through cgo.\n".to_owned(),
        false => reports.iter().map(image).collect::<Vec<_>>().join("\n"),
    })
}

fn image(report: &Report) -> String {
    let target = Target { arch: report.arch, level: report.level };
    let (code, data) = (size(report.text_size), size(report.data_size));
    let mut text = format!("{target}: {code} of code and constants, {data} of data\n\n");

    let width = report.exports.iter().map(|export| export.name.chars().count()).fold(6, usize::max);
    text += &format!("  {:width$}  {:8}  {:>9}  {:>9}  why\n", "export", "way", "stack", "code");
    text.extend(report.exports.iter().map(|export| row(export, width)));

    let mut crates: Vec<_> = report.crates.iter().collect();
    crates.sort_by_key(|(name, bytes)| (std::cmp::Reverse(*bytes), name));
    let rest = crates.split_off(crates.len().min(LARGEST_CRATES));
    let others = (format!("{} more", rest.len()), rest.iter().map(|(_, bytes)| bytes).sum());
    crates.extend((!rest.is_empty()).then_some(&others));
    let width = crates.iter().map(|(name, _)| name.chars().count()).fold(5, usize::max);
    text += &format!("\n  {:width$}  {:>9}\n", "crate", "code");
    text.extend(
        crates.iter().map(|(name, bytes)| format!("  {name:width$}  {:>9}\n", size(*bytes))),
    );
    text + &needs(&report.needs)
}

fn needs(needs: &[Need]) -> String {
    let kind = |need: &Need| match need.supported {
        true => need.kind.to_owned(),
        false => format!("{} (unsupported)", need.kind),
    };
    let width = needs.iter().map(|need| kind(need).len()).fold(7, usize::max);
    let row = |need: &Need| {
        let who = match &need.chain {
            None if need.krate == "std" => "std, to report panics",
            chain => chain.as_ref().unwrap_or(&need.krate),
        };
        format!("  {:width$}  {who}\n", kind(need))
    };
    format!("\n  {:width$}  for\n", "can use") + &needs.iter().map(row).collect::<String>()
}

fn row(export: &ExportReport, width: usize) -> String {
    let ExportReport { name, way, reason, .. } = export;
    let stack = export.stack_bound.map_or("-".to_owned(), size);
    let mut text =
        format!("  {name:width$}  {way:8}  {stack:>9}  {:>9}  {reason}\n", size(export.code_size));
    text.extend(export.chain.iter().map(|function| format!("      -> {function}\n")));
    text
}

fn size(bytes: u64) -> String {
    match bytes {
        0..1024 => format!("{bytes} B"),
        1024..1_024_000 => format!("{:.1} KiB", bytes as f64 / 1024.0),
        _ => format!("{:.1} MiB", bytes as f64 / 1_048_576.0),
    }
}
