//! Writes the image's code and constants as one Go function.

use std::collections::BTreeMap;

use super::Assembly;
use crate::machine::Arch;
use crate::machine::image::{Image, Region};
use crate::machine::patch::Patches;
use crate::machine::source_map::{Source, SourceMap};

/// The most runs of source that get a line of their own; each takes two of the
/// million lines that Go's assembler can count.
const MAX_RUNS: usize = 350_000;
/// The longest function name that is kept whole.
const MAX_NAME: usize = 160;

/// Writes the text. Its line table is all that Go's tools know of the Rust inside.
pub fn write(out: &mut Assembly, image: &Image, patches: &Patches, sources: &SourceMap) {
    let mut runs: BTreeMap<u64, Source> =
        image.functions.iter().flat_map(|function| sources.runs(function)).collect();
    if runs.len() > MAX_RUNS {
        runs.retain(|&at, _| {
            image.function_at(at).is_some_and(|function| function.range.start == at)
        });
    }
    let nameless = |what: &str| Source { function: what.to_owned(), file: String::new(), line: 0 };
    runs.entry(Region::Text.base()).or_insert_with(|| nameless("(code)"));
    runs.insert(image.code_end, nameless("(constants and veneers)"));

    // TOPFRAME stops Go's unwinder, which knows nothing of these frames.
    let region = Region::Text;
    // With a literal 0, vet would take a patch that names BP for clobbering the frame pointer.
    out.line("\n#define NO_FRAME 0");
    out.line(format_args!("\nTEXT {}(SB), NOSPLIT|NOFRAME|TOPFRAME, $NO_FRAME", region.symbol()));
    out.code(&format!("PCALIGN ${}", region.alignment()));
    let mut address = region.base();
    let mut runs = runs.into_iter().peekable();
    while let Some((_, source)) = runs.next() {
        let end = runs.peek().map_or(image.text_end(), |(next, _)| *next);
        let mut statements = Vec::new();
        while address < end {
            if let Some(patch) = patches.get(&address) {
                statements.push(patch.instruction.clone());
                address += patch.len;
                continue;
            }
            let until = patches.range(address..end).next().map_or(end, |(&at, _)| at);
            address += raw(image, address, until, &mut statements);
        }
        if !statements.is_empty() {
            // Go's assembler gives the next line the number before the one named here.
            out.line(format_args!("#line {} \"{}\"", source.line.max(1) + 1, label(&source)));
            // Constants have no lines to keep, and one huge line would choke editors.
            let per_line = if source.line == 0 { 64 } else { usize::MAX };
            statements.chunks(per_line).for_each(|line| out.line(line.join(";")));
        }
    }
}

/// The "file name" that carries a Rust function and its file: see `internal/symbols`.
fn label(source: &Source) -> String {
    let keep = |c: char| if c.is_control() || matches!(c, '"' | '\\') { '?' } else { c };
    let mut function: String = source.function.chars().take(MAX_NAME).map(keep).collect();
    if source.function.chars().count() > MAX_NAME {
        function.push('…');
    }
    let file: String = source.file.replace("../", "").chars().map(keep).collect();
    format!("rust: {} @ {file}", function.replace('/', "∕"))
}

/// Adds the bytes from `address` up to `until`, and returns how many those are.
fn raw(image: &Image, address: u64, until: u64, statements: &mut Vec<String>) -> u64 {
    let mut bytes = &image.text_from(address)[..(until - address) as usize];
    let mut at = address;
    while !bytes.is_empty() {
        let (name, size) = match (image.arch, bytes.len()) {
            (Arch::Amd64, _) => amd64_directive(bytes.len()),
            // The assembler would pad before a misaligned DWORD.
            (Arch::Arm64, 8..) if at.is_multiple_of(8) => ("DWORD", 8),
            (Arch::Arm64, _) => ("WORD", 4),
        };
        statements.push(directive(name, &bytes[..size]));
        bytes = &bytes[size..];
        at += size as u64;
    }
    until - address
}

/// An instruction's bytes as directives, with semicolons between them.
pub fn raw_bytes(arch: Arch, mut bytes: &[u8]) -> String {
    if arch == Arch::Arm64 {
        return directive("WORD", bytes);
    }
    let mut statements = Vec::new();
    while !bytes.is_empty() {
        let (name, size) = amd64_directive(bytes.len());
        statements.push(directive(name, &bytes[..size]));
        bytes = &bytes[size..];
    }
    statements.join(";")
}

fn amd64_directive(available: usize) -> (&'static str, usize) {
    match available {
        8.. => ("QUAD", 8),
        4.. => ("LONG", 4),
        2.. => ("WORD", 2),
        _ => ("BYTE", 1),
    }
}

fn directive(name: &str, bytes: &[u8]) -> String {
    let value = bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte));
    format!("{name} ${value:#x}")
}
