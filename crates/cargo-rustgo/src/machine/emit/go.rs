//! Writes the Go files that bind the entries to the images.

use std::collections::BTreeSet;

use super::SYSTEMS;
use crate::entry::{Entry, Word};
use crate::go::binding;
use crate::go::code::{Code, RT, go};
use crate::go::source::Source;
use crate::machine::Job;

/// The Go variable that the image of a CPU level defines.
pub fn table_variable(level: u8) -> String {
    format!("rustgoTableV{level}")
}

/// The Go files that are the same for every image.
pub fn go_files(job: &Job) -> Vec<Source> {
    vec![entries(job), race(job), unsupported(job)]
}

fn entries(job: &Job) -> Source {
    let levels: BTreeSet<u8> = job.builds.iter().map(|build| build.level).collect();
    let variables = Code::list(levels.iter().map(|&level| Code::declare(&table_variable(level))));
    let tables = Code::list(levels.iter().map(|&level| go!("{level}: &{}", table_variable(level))));
    let (image, package) = (Code::declare("rustgoImage"), Code::quote(&job.package));
    let mut body = binding::contract();
    body += go!(
        "// The assembly for each CPU level defines its table.
var {variables} {RT}.Table

var {image} = {RT}.NewImage({RT}.ImageSpec{{
    Package: {package},
    Stack: {},
    Tables: map[int]*{RT}.Table{{{tables}}},
}})\n",
        job.stack
    );
    for (index, entry) in job.entries.iter().enumerate() {
        let (func, spec) = (binding::func_type(entry), binding::spec(entry, entry));
        body += go!("\nvar {} = ", Code::declare(&entry.variable));
        body += go!("{RT}.Bind[{func}](rustgoImage, {index}, {RT}.EntrySpec{spec})\n");
    }
    Source::new("rustgo_entries.go", body)
}

/// Wrappers that put the Go caller into the race detector's reports.
fn race(job: &Job) -> Source {
    let has_buffers = |entry: &&Entry| entry.words().any(|word| word == Word::Pointer);
    let mut body =
        go!("// The race detector learns of a caller only from a Go function that it calls. These
// are nosplit because the stack must not move while pointers are held as numbers.\n");
    let mut swaps = Code::default();
    for (index, entry) in job.entries.iter().filter(has_buffers).enumerate() {
        let (original, wrapper) = (format!("rustgoRaceEntry{index}"), format!("rustgoRace{index}"));
        let words = || entry.words().enumerate();
        let params =
            Code::list(words().map(|(at, word)| go!("w{at} {}", binding::word_type(word))));
        let names = Code::list(words().map(|(at, _)| go!("w{at}")));
        let (results, lead) =
            (binding::results(entry), if entry.results > 0 { "return " } else { "" });
        body += go!("\nvar {} = {}\n\n", Code::declare(&original), entry.variable);
        body += go!("//go:nosplit\nfunc {}({params}){results} {{\n", Code::declare(&wrapper));
        body += go!("{lead}{original}({names})\n}}\n");
        swaps += go!("{} = {wrapper}\n", entry.variable);
    }
    Source::new("rustgo_race.go", body + go!("\nfunc init() {{\n{swaps}}}\n")).only_if("race")
}

/// A file whose one compile error says which platforms have code.
fn unsupported(job: &Job) -> Source {
    let arches: BTreeSet<&str> = job.builds.iter().map(|build| build.arch.name()).collect();
    let arches: Vec<&str> = arches.into_iter().collect();
    let reason = format!(
        "package {} has code only for {} on {}: its author can add platforms with the arch and cgo-targets settings",
        job.package,
        arches.join(" and "),
        SYSTEMS.join(", "),
    );
    let served = format!("({}) && ({})", super::on_systems(), arches.join(" || "));
    Source::new("rustgo_unsupported.go", binding::refusal(&reason)).only_if(format!("!({served})"))
}
