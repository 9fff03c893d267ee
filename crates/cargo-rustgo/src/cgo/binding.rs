//! Writes the Go files that bind the entries to an archive.

use std::fmt::Write;

use anyhow::Result;

use super::symbols::Symbols;
use super::{Job, Platform, file_name};
use crate::entry::{Entry, Param};
use crate::go::MODULE;
use crate::machine::{entry_spec, func_type};
use crate::output::File;

/// The binding, and the file that stands in for it when cgo is off.
pub fn files(job: &Job, prefix: &str, headers: &[File]) -> Result<Vec<File>> {
    let platforms: Vec<_> = job.builds.iter().map(|build| build.platform.clone()).collect();
    let (any, package) = (any_of(&platforms), job.package);
    let (narrow, entries) = (entries_of(job, false), entries_of(job, true));
    let mut text = format!(
        "//go:build cgo && ({any})

package {package}

/*
{preamble}*/
import \"C\"

import (
\t\"unsafe\"

\t\"{MODULE}/rt\"
\t// If this is missing, {MODULE} is too old for this package: update it with go get.
\trustgoCgo \"{MODULE}/rt/cgolib\"
)

const _ = rt.SupportsContract2

var rustgoLibrary = rustgoCgo.New(rustgoCgo.Spec{{Package: {package:?}, Stack: {stack}, Dispatch: C.rustgo_dispatcher(), Entries: []rt.EntrySpec{{
",
        preamble = preamble(job, prefix, headers)?,
        stack = job.stack
    );
    for (narrow, wide) in narrow.iter().zip(entries) {
        writeln!(text, "{},", entry_spec(narrow, wide).trim_start_matches("rt.EntrySpec"))?;
    }
    text += "}})\n";
    for (index, entry) in entries.iter().enumerate() {
        text += &bind(index, entry);
    }

    let reason = format!(
        "package {package} needs cgo on this platform: set CGO_ENABLED=1 and install a C compiler"
    );
    Ok(vec![
        File { name: "rustgo_cgo.go".to_owned(), text },
        refusal("rustgo_nocgo.go", &format!("!cgo && ({any})"), package, entries, &reason),
    ])
}

/// The entries of a build with 64-bit words, or 32-bit ones. If there is none, any will do.
fn entries_of<'a>(job: &Job<'a>, wide: bool) -> &'a [Entry] {
    let found = job.builds.iter().find(|build| build.platform.is_wide() == wide);
    found.unwrap_or(&job.builds[0]).entries
}

/// The header through which the package's own cgo files reach the C that its crate bundles, if any.
pub fn header(symbols: &Symbols, prefix: &str) -> Option<String> {
    let is_c = |name: &&str| {
        !name.starts_with("_Z")
            && !name.starts_with(|c: char| c.is_ascii_digit())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let underscore = symbols.object.underscore;
    let names = symbols.bundled.iter().filter_map(|symbol| symbol.strip_prefix(underscore));
    // Compilers take the new name as it stands.
    let line = |name| format!("#pragma redefine_extname {name} {underscore}{prefix}{name}\n");
    let lines: String = names.filter(is_c).map(line).collect();
    (!lines.is_empty()).then(|| {
        format!(
            "// C that includes this first can use the C that the crate bundles.\n\n\
             #ifndef __ASSEMBLER__\n{lines}#endif\n"
        )
    })
}

/// The file for the platforms that have no code, when there is no assembly at all.
pub fn unsupported(package: &str, entries: &[Entry], platforms: &[Platform]) -> File {
    let names: Vec<_> = platforms.iter().map(Platform::name).collect();
    let reason = format!(
        "package {package} has code only for {}: its author can add platforms with the cgo-targets setting",
        names.join(", ")
    );
    refusal(
        "rustgo_unsupported.go",
        &format!("!({})", any_of(platforms)),
        package,
        entries,
        &reason,
    )
}

/// Keeps the Go `files` of the asm backend off the `platforms` that cgo serves.
pub fn make_way(files: &mut [File], platforms: &[Platform]) {
    let not = format!("//go:build !({})", any_of(platforms));
    for file in files.iter_mut().filter(|file| file.name.ends_with(".go") && !platforms.is_empty())
    {
        let constrained =
            file.text.strip_prefix("//go:build ").and_then(|rest| rest.split_once('\n'));
        file.text = match constrained {
            Some((own, rest)) => format!("{not} && ({own})\n{rest}"),
            None => format!("{not}\n\n{}", file.text),
        };
    }
}

fn any_of(platforms: &[Platform]) -> String {
    platforms.iter().map(|platform| platform.tags().join(" && ")).collect::<Vec<_>>().join(" || ")
}

/// A file whose one compile error is `reason`. It declares the entries, so that there is no other.
fn refusal(name: &str, constraint: &str, package: &str, entries: &[Entry], reason: &str) -> File {
    let mut text =
        format!("//go:build {constraint}\n\npackage {package}\n\nconst _ int = \"{reason}\"\n\n");
    text.extend(
        entries.iter().map(|entry| format!("var {} {}\n", entry.variable, func_type(entry))),
    );
    File { name: name.to_owned(), text }
}

/// One C function that calls any entry, given its words and its Go pointers apart.
fn preamble(job: &Job, prefix: &str, headers: &[File]) -> Result<String> {
    let mut text = String::new();
    for build in &job.builds {
        let (tags, archive) = (build.platform.tags().join(","), file_name(build.platform, "a"));
        writeln!(
            text,
            "#cgo {tags} LDFLAGS: ${{SRCDIR}}/{archive} {}",
            build.archive.libraries.trim()
        )?;
        let header = file_name(build.platform, "h");
        if headers.iter().any(|file| file.name == header) {
            writeln!(text, "#cgo {tags} CPPFLAGS: -include ${{SRCDIR}}/{header}")?;
        }
    }
    text += "
#include <stdint.h>

typedef struct { uint64_t value, status; } rustgo_status;

// Go aligns a uint64 only as it does a pointer.
typedef uint64_t rustgo_word __attribute__((aligned(sizeof(void *))));

";
    let mut cases = String::new();
    for (index, entry) in entries_of(job, true).iter().enumerate() {
        let words = words(entry);
        // `out` is a word like the others.
        let types = vec!["uint64_t"; words.len() + 1].join(", ");
        let (symbol, mut pointers) = (&entry.symbol, 0..);
        writeln!(text, "extern rustgo_status {prefix}{symbol}({types});")?;
        write!(cases, "\tcase {index}: return {prefix}{symbol}(")?;
        for (at, word) in words.iter().enumerate() {
            match word {
                Word::Pointer => write!(cases, "p[{}], ", pointers.next().unwrap_or_default())?,
                _ => write!(cases, "w[{at}], ")?,
            }
        }
        cases += "(uintptr_t)out);\n";
    }
    write!(
        text,
        "extern rustgo_status {prefix}rustgo_cgo_main(uint64_t, uint64_t, uint64_t, uint64_t);

{threads}
static rustgo_status rustgo_call(int index, char *words, char *pointers, char *out) {{
\tconst rustgo_word *w = (const rustgo_word *)words;
\tconst uintptr_t *p = (const uintptr_t *)pointers;
\t(void)p;
\tswitch (index) {{
{cases}\tcase -2: return rustgo_attach(w[0], w[1]);
\tdefault: return {prefix}rustgo_cgo_main(w[0], w[1], w[2], w[3]);
\t}}
}}

static void *rustgo_dispatcher(void) {{ return (void *)rustgo_call; }}
",
        threads = include_str!("threads.h").replace("PREFIX_", prefix)
    )?;
    Ok(text)
}

#[derive(Clone, Copy)]
enum Word {
    Bits,
    Pointer,
    Length,
}

fn words(entry: &Entry) -> Vec<Word> {
    let of = |param: &Param| match param {
        Param::Bits | Param::Count => &[Word::Bits][..],
        Param::Pointer { .. } => &[Word::Pointer],
        Param::Slice { .. } => &[Word::Pointer, Word::Length],
    };
    entry.params.iter().flat_map(of).copied().collect()
}

/// The entry's func variable. Its body takes as pointers what its callers pass as `uintptr`.
fn bind(index: usize, entry: &Entry) -> String {
    let (mut params, mut values, mut pointers) = (Vec::new(), Vec::new(), Vec::new());
    for (at, word) in words(entry).into_iter().enumerate() {
        let (go, value) = match word {
            Word::Bits => ("uint64", format!("w{at}")),
            Word::Length => ("int", format!("uint64(w{at})")),
            Word::Pointer => ("unsafe.Pointer", "0".to_owned()),
        };
        params.push(format!("w{at} {go}"));
        values.push(value);
        pointers.extend(matches!(word, Word::Pointer).then(|| format!("w{at}")));
    }
    let (params, values, pointers) = (params.join(", "), values.join(", "), pointers.join(", "));
    let call = format!(
        "rustgoLibrary.Call({index}, []uint64{{{values}}}, []unsafe.Pointer{{{pointers}}})"
    );
    let results: Vec<_> = (0..entry.results).map(|at| format!("out[{at}]")).collect();
    let body = match entry.results {
        0 => call,
        _ => format!("out := {call}\nreturn {}", results.join(", ")),
    };
    format!(
        "\nvar {} = rt.Retype[{}](func({params}) ({}) {{\n{body}\n}})\n",
        entry.variable,
        func_type(entry),
        vec!["uint64"; entry.results].join(", ")
    )
}
