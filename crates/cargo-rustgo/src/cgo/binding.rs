//! Writes the Go files that bind the entries to an archive.

use std::fmt::Write;

use anyhow::Result;

use super::symbols::Symbols;
use super::{Job, Platform, file_name};
use crate::entry::{Entry, Word};
use crate::go::binding::{self, func_type};
use crate::go::code::{Code, Import, RT, UNSAFE, go};
use crate::go::source::Source;
use crate::output::File;

const CGOLIB: Import = Import::own("rt/cgolib", "rustgoCgo");

/// The binding, and the file that stands in for it when cgo is off.
pub fn sources(job: &Job, prefix: &str, headers: &[File]) -> Result<Vec<Source>> {
    let platforms: Vec<_> = job.builds.iter().map(|build| build.platform.clone()).collect();
    let (any, package, stack) = (any_of(&platforms), job.package, job.stack);
    let (narrow, entries) = (entries_of(job, false), entries_of(job, true));
    let spec = |(narrow, wide)| go!("{},\n", binding::spec(narrow, wide));
    let specs: Code = narrow.iter().zip(entries).map(spec).collect();
    let (library, name) = (Code::declare("rustgoLibrary"), Code::quote(package));
    let body = binding::contract()
        + go!("var {library} = {CGOLIB}.New({CGOLIB}.Spec{{Package: {name}, Stack: {stack}, ")
        + go!("Dispatch: C.rustgo_dispatcher(), Entries: []{RT}.EntrySpec{{\n{specs}}}}})\n")
        + entries.iter().enumerate().map(bind).collect();
    let preamble = Some(preamble(job, prefix, headers)?);

    let reason = format!(
        "package {package} needs cgo on this platform: set CGO_ENABLED=1 and install a C compiler"
    );
    Ok(vec![
        Source { preamble, ..Source::new("rustgo_cgo.go", body) }.only_if("cgo").only_if(&any),
        refusal("rustgo_nocgo.go", entries, &reason).only_if("!cgo").only_if(&any),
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
pub fn unsupported(package: &str, entries: &[Entry], platforms: &[Platform]) -> Source {
    let names: Vec<_> = platforms.iter().map(Platform::name).collect();
    let reason = format!(
        "package {package} has code only for {}: its author can add platforms with the cgo-targets setting",
        names.join(", ")
    );
    refusal("rustgo_unsupported.go", entries, &reason).only_if(none_of(platforms))
}

/// Keeps the `sources` of the asm backend off the `platforms` that cgo serves.
pub fn make_way(sources: &mut [Source], platforms: &[Platform]) {
    for source in sources.iter_mut().filter(|_| !platforms.is_empty()) {
        source.constraints.insert(0, none_of(platforms));
    }
}

fn none_of(platforms: &[Platform]) -> String {
    format!("!({})", any_of(platforms))
}

fn any_of(platforms: &[Platform]) -> String {
    platforms.iter().map(|platform| platform.tags().join(" && ")).collect::<Vec<_>>().join(" || ")
}

/// A file whose one compile error is `reason`. It declares the entries, so that there is no other.
fn refusal(name: &'static str, entries: &[Entry], reason: &str) -> Source {
    let declare =
        |entry: &Entry| go!("var {} {}\n", Code::declare(&entry.variable), func_type(entry));
    Source::new(name, binding::refusal(reason) + entries.iter().map(declare).collect())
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
        let words: Vec<_> = entry.words().collect();
        // `out` is a word like the others.
        let types = vec!["uint64_t"; words.len() + 1].join(", ");
        let (symbol, mut pointers) = (&entry.symbol, 0..);
        writeln!(text, "extern rustgo_status {prefix}{symbol}({types});")?;
        write!(cases, "\tcase {index}: return {prefix}{symbol}(")?;
        for (at, word) in words.iter().enumerate() {
            match word {
                Word::Pointer => write!(cases, "p[{}], ", pointers.next().unwrap_or_default())?,
                Word::Bits | Word::Length => write!(cases, "w[{at}], ")?,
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

/// The entry's func variable. Its body takes as pointers what its callers pass as `uintptr`.
fn bind((index, entry): (usize, &Entry)) -> Code {
    let (mut params, mut values, mut pointers) = (Vec::new(), Vec::new(), Vec::new());
    for (at, word) in entry.words().enumerate() {
        let (ty, value) = match word {
            Word::Bits => (go!("uint64"), go!("w{at}")),
            Word::Length => (go!("int"), go!("uint64(w{at})")),
            Word::Pointer => (go!("{UNSAFE}.Pointer"), go!("0")),
        };
        params.push(go!("w{at} {ty}"));
        values.push(value);
        pointers.extend((word == Word::Pointer).then(|| go!("w{at}")));
    }
    let [params, values, pointers] = [params, values, pointers].map(Code::list);
    let call =
        go!("rustgoLibrary.Call({index}, []uint64{{{values}}}, []{UNSAFE}.Pointer{{{pointers}}})");
    let body = match entry.results {
        0 => call,
        count => go!("out := {call}\nreturn {}", Code::list((0..count).map(|at| go!("out[{at}]")))),
    };
    let (variable, results) = (Code::declare(&entry.variable), binding::results(entry));
    go!(
        "\nvar {variable} = {RT}.Retype[{}](func({params}){results} {{\n{body}\n}})\n",
        func_type(entry)
    )
}
