//! Writes the Go files that bind the entries to the images.

use std::collections::BTreeSet;

use super::{Assembly, SYSTEMS};
use crate::entry::{Entry, Param, Schedule};
use crate::go::MODULE;
use crate::machine::Job;
use crate::machine::plan::{Word, words};
use crate::output::File;

/// The Go variable that the image of a CPU level defines.
pub fn table_variable(level: u8) -> String {
    format!("rustgoTableV{level}")
}

/// The Go files that are the same for every image.
pub fn go_files(job: &Job) -> [File; 3] {
    [
        File { name: "rustgo_entries.go".to_owned(), text: entries(job) },
        File { name: "rustgo_race.go".to_owned(), text: race(job) },
        File { name: "rustgo_unsupported.go".to_owned(), text: unsupported(job) },
    ]
}

fn entries(job: &Job) -> String {
    let levels: BTreeSet<u8> = job.builds.iter().map(|build| build.level).collect();
    let variables: Vec<String> = levels.iter().map(|&level| table_variable(level)).collect();
    let tables: Vec<String> =
        levels.iter().map(|&level| format!("{level}: &{}", table_variable(level))).collect();
    let mut out = Assembly::default();
    out.line(format_args!(
        "package {package}

import \"{MODULE}/rt\"

// If this is undefined, {MODULE} is too old for this package: update it with go get.
const _ = rt.SupportsContract2

// The assembly for each CPU level defines its table.
var {variables} rt.Table

var rustgoImage = rt.NewImage(rt.ImageSpec{{
\tPackage: {package:?},
\tStack:   {stack},
\tTables:  map[int]*rt.Table{{{tables}}},
}})",
        package = job.package,
        variables = variables.join(", "),
        stack = job.stack,
        tables = tables.join(", "),
    ));
    for (index, entry) in job.entries.iter().enumerate() {
        bind(&mut out, index, entry);
    }
    out.text
}

fn bind(out: &mut Assembly, index: usize, entry: &Entry) {
    let (variable, func, spec) = (&entry.variable, func_type(entry), entry_spec(entry, entry));
    out.line(format_args!("\nvar {variable} = rt.Bind[{func}](rustgoImage, {index}, {spec})"));
}

/// Wrappers that put the Go caller into the race detector's reports.
fn race(job: &Job) -> String {
    let has_buffers = |entry: &&Entry| {
        entry.params.iter().any(|param| !matches!(param, Param::Bits | Param::Count))
    };
    let mut out = Assembly::default();
    out.line(format_args!(
        "//go:build race

package {}

// The race detector learns of a caller only from a Go function that it calls. These
// are nosplit because the stack must not move while pointers are held as numbers.",
        job.package
    ));
    let mut swaps = String::new();
    for (index, entry) in job.entries.iter().filter(has_buffers).enumerate() {
        let (variable, types) = (&entry.variable, word_types(entry));
        let names: Vec<String> = (0..types.len()).map(|word| format!("w{word}")).collect();
        let params: Vec<String> =
            names.iter().zip(types).map(|(name, go)| format!("{name} {go}")).collect();
        out.line(format_args!(
            "\nvar rustgoRaceEntry{index} = {variable}\n\n//go:nosplit\nfunc rustgoRace{index}({}){} {{\n\t{}rustgoRaceEntry{index}({})\n}}",
            params.join(", "),
            result_types(entry),
            if entry.results > 0 { "return " } else { "" },
            names.join(", "),
        ));
        swaps += &format!("\t{variable} = rustgoRace{index}\n");
    }
    out.line(format_args!("\nfunc init() {{\n{swaps}}}"));
    out.text
}

/// The type of an entry's func variable.
pub fn func_type(entry: &Entry) -> String {
    format!("func({}){}", word_types(entry).join(", "), result_types(entry))
}

fn word_types(entry: &Entry) -> Vec<&'static str> {
    let go = |word| match word {
        Word::Bits => "uint64",
        Word::Pointer => "uintptr",
        Word::Length => "int",
    };
    words(entry).into_iter().map(go).collect()
}

fn result_types(entry: &Entry) -> String {
    match entry.results {
        0 => String::new(),
        1 => " uint64".to_owned(),
        count => format!(" ({})", vec!["uint64"; count].join(", ")),
    }
}

/// The `rt.EntrySpec` literal for `entry`, which is `narrow` where words have 32 bits.
pub fn entry_spec(narrow: &Entry, entry: &Entry) -> String {
    let buffer = |kind: &str, size: u64, writable: bool, narrow: Param| {
        let size = match narrow {
            Param::Pointer { size: least, .. } | Param::Slice { size: least, .. }
                if least != size =>
            {
                // The factor is 1 if a word has 64 bits, and else 0.
                format!("{least} + {}*uint64(^uint(0)>>63)", size - least)
            }
            _ => size.to_string(),
        };
        format!(
            "{{Kind: rt.{kind}, Size: {size}{}}}",
            if writable { ", Writable: true" } else { "" }
        )
    };
    let spec = |(param, &narrow): (&Param, &Param)| match *param {
        Param::Bits => "{Kind: rt.Bits}".to_owned(),
        Param::Count => "{Kind: rt.Count}".to_owned(),
        Param::Pointer { size, writable } => buffer("Pointer", size, writable, narrow),
        Param::Slice { size, writable } => buffer("Slice", size, writable, narrow),
    };
    let params: Vec<String> = entry.params.iter().zip(&narrow.params).map(spec).collect();
    let mut out = Assembly::default();
    out.line(format_args!("rt.EntrySpec{{\n\tName: {},", quote(&entry.name)));
    if !entry.arguments.is_empty() {
        let names: Vec<String> = entry.arguments.iter().map(|name| quote(name)).collect();
        out.line(format_args!("\tArguments: []string{{{}}},", names.join(", ")));
    }
    if !params.is_empty() {
        out.line(format_args!("\tParams: []rt.Param{{{}}},", params.join(", ")));
    }
    if entry.results > 0 {
        out.line(format_args!("\tResults: {},", entry.results));
    }
    if entry.schedule == Schedule::Blocking {
        out.line("\tBlocking: true,");
    }
    out.text + "}"
}

/// A Go string literal.
fn quote(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() || c == '\u{feff}' => format!("\\u{:04x}", u32::from(c)),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// A file whose one compile error says which platforms have code.
fn unsupported(job: &Job) -> String {
    let arches: BTreeSet<&str> = job.builds.iter().map(|build| build.arch.name()).collect();
    let arches: Vec<&str> = arches.into_iter().collect();
    let any = |names: &[&str]| {
        if let [only] = names { (*only).to_owned() } else { format!("({})", names.join(" || ")) }
    };
    format!(
        "//go:build !({} && {})

package {package}

const _ int = \"package {package} has code only for {} on {}: its author can add platforms with the arch and cgo-targets settings\"
",
        super::on_systems(),
        any(&arches),
        arches.join(" and "),
        SYSTEMS.join(", "),
        package = job.package,
    )
}
