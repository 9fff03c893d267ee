//! Writes the image's code and constants as one Go function.

use std::collections::BTreeMap;

use super::shorthand::Shorthand;
use crate::machine::Arch;
use crate::machine::image::{Image, Region};
use crate::machine::patch::Patches;
use crate::machine::source_map::{Source, SourceMap};

/// The most runs of source that get a line of their own. Each costs every importer's build time.
const MAX_RUNS: usize = 350_000;
/// The longest function name that is kept whole.
const MAX_NAME: usize = 160;
/// Bytes to a line, where they have no source.
const LINE_BYTES: u64 = 512;

/// With a literal 0, vet would take a patch that names BP for clobbering the frame pointer.
pub const MACRO: &str = "#define NO_FRAME 0";

/// Writes the text. Its line table is all that Go's tools know of the Rust inside.
pub fn write(out: &mut Shorthand, image: &Image, patches: &Patches, sources: &SourceMap) {
    let mut runs: BTreeMap<u64, Source> =
        image.functions.iter().flat_map(|function| sources.runs(function)).collect();
    if runs.len() > MAX_RUNS {
        runs.retain(|&at, _| {
            image.function_at(at).is_some_and(|function| function.range.start == at)
        });
    }
    let nameless = |what: &str| Source { function: what.to_owned(), file: String::new(), line: 0 };
    runs.entry(Region::Text.base()).or_insert_with(|| nameless("(code)"));
    // Some veneers are functions, and lie between the constants and the other veneers.
    let last = image.functions.last().map_or(0, |function| function.range.end);
    for start in [image.code_end, last.max(image.code_end)] {
        runs.insert(start, nameless("(constants and veneers)"));
    }

    // TOPFRAME stops Go's unwinder, which knows nothing of these frames.
    let region = Region::Text;
    out.statement(&format!("TEXT {}(SB), NOSPLIT|NOFRAME|TOPFRAME, $NO_FRAME", region.symbol()));
    out.statement(&format!("PCALIGN ${}", region.alignment()));
    let mut address = region.base();
    let mut runs = runs.into_iter().peekable();
    while let Some((_, source)) = runs.next() {
        let end = runs.peek().map_or(image.text_end(), |(next, _)| *next);
        if address < end {
            out.place(&label(&source), source.line.max(1));
        }
        while address < end {
            let next = patches.range(address..end).next();
            let until = next.map_or(end, |(&at, _)| at);
            raw(out, image, address, until, source.line != 0);
            address = until;
            if let Some((_, patch)) = next {
                out.around_offset(&format!(";{}", patch.instruction));
                address += patch.len;
            }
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

/// Adds the bytes from `address` up to `until`.
fn raw(out: &mut Shorthand, image: &Image, mut address: u64, until: u64, has_line: bool) {
    while address < until {
        // On arm64 the assembler would pad before a misaligned DWORD.
        let most = if image.arch == Arch::Arm64 { 8 - address % 8 } else { 8 };
        let size = most.min(until - address);
        out.bytes(&image.text_from(address)[..size as usize]);
        // Constants have no lines to keep, and one huge line would choke editors.
        if !has_line && address / LINE_BYTES != (address + size) / LINE_BYTES {
            out.newline();
        }
        address += size;
    }
}
