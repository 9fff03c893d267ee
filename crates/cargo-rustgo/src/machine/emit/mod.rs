//! Writes an image as Go assembly, and the Go files that go with it.

mod data;
mod go;
mod parts;
mod shorthand;
mod table;
mod text;

use std::collections::BTreeMap;
use std::fmt::Write as _;

use anyhow::Result;

pub use go::{go_files, table_variable};
pub use shorthand::raw_bytes;
pub use table::{REGIONS_AT, stub_at};

use super::image::{Image, operand};
use super::patch::Patches;
use super::plan::Plan;
use super::source_map::SourceMap;
use super::{Arch, Build, Job, amd64, arm64, contract};
use crate::output::File;
use shorthand::Shorthand;

/// The systems that an image runs on.
pub const SYSTEMS: [&str; 4] = ["linux", "darwin", "windows", "freebsd"];

/// The build constraint for [`SYSTEMS`]. Go also sets `linux` on Android, and `darwin` on iOS.
fn on_systems() -> String {
    format!("({}) && !android && !ios", SYSTEMS.join(" || "))
}

/// Go assembly being written.
#[derive(Default)]
pub struct Assembly {
    text: String,
    /// The offsets in that text at which one file may end and another go on.
    cuts: Vec<usize>,
    /// The addresses in the table `entrances<>`, and the offset of each there.
    entrances: BTreeMap<u64, usize>,
}

impl Assembly {
    /// Adds instructions, given with semicolons between them, one to a line.
    pub fn code(&mut self, instructions: &str) {
        for instruction in instructions.split("; ").filter(|text| !text.is_empty()) {
            self.line(format_args!("\t{instruction}"));
        }
    }

    /// Adds instructions that only Windows runs.
    pub fn on_windows(&mut self, instructions: &str) {
        self.line("#ifdef GOOS_windows");
        self.code(instructions);
        self.line("#endif");
    }

    /// Adds a label.
    pub fn label(&mut self, name: &str) {
        self.line(format_args!("{name}:"));
    }

    /// The offset in `entrances<>` of a word that holds `address`.
    pub fn entrance(&mut self, address: u64) -> usize {
        let next = 8 * self.entrances.len();
        *self.entrances.entry(address).or_insert(next)
    }

    fn write_entrances(&mut self) {
        let mut words: Vec<_> = std::mem::take(&mut self.entrances).into_iter().collect();
        // The assembler wants a symbol's data in order.
        words.sort_by_key(|&(_, offset)| offset);
        if !words.is_empty() {
            self.line(format_args!("\nGLOBL entrances<>(SB), NOPTR, ${}", 8 * words.len()));
        }
        for (address, offset) in words {
            self.line(format_args!("DATA entrances<>+{offset}(SB)/8, ${}", operand(address)));
        }
    }

    fn allow_cut(&mut self) {
        self.cuts.push(self.text.len());
    }

    fn line(&mut self, text: impl std::fmt::Display) {
        writeln!(self.text, "{text}").expect("a String takes any text");
    }
}

/// Writes the stubs. They copy from the image, so this comes before it is patched.
pub fn stubs(image: &Image, plans: &[Plan]) -> Assembly {
    let mut out = Assembly::default();
    for plan in plans {
        let Some(symbol) = plan.stub() else { continue };
        out.allow_cut();
        // No frame and no stack check by the assembler: the stub does its own.
        out.line(format_args!("\nTEXT {symbol}(SB), NOSPLIT|NOFRAME, $0"));
        match image.arch {
            Arch::Amd64 => amd64::stub(&mut out, image, plan),
            Arch::Arm64 => arm64::stub(&mut out, image, plan),
        }
    }
    out.write_entrances();
    out
}

/// Writes one image's assembly: a `.s` file, and then any that it includes.
pub fn assembly(
    job: &Job,
    build: &Build,
    image: &Image,
    plans: &[Plan],
    stubs: Assembly,
    patches: &Patches,
    sources: &SourceMap,
) -> Result<Vec<File>> {
    let mut constraint = on_systems();
    let levels =
        job.builds.iter().filter(|other| other.arch == build.arch).map(|other| other.level);
    // GOAMD64 promises the next level, so this one could never be chosen.
    if let Some(next) = levels.filter(|&level| level > build.level).min() {
        write!(constraint, " && !amd64.v{next}")?;
    }
    let (macros, stem) = match build.arch {
        Arch::Amd64 => (amd64::MACROS.to_owned(), format!("rustgo_v{}", build.level)),
        Arch::Arm64 => ([arm64::MACROS, arm64::entrance::MACRO].concat(), "rustgo".to_owned()),
    };
    let mut head = Assembly::default();
    head.line(format_args!("//go:build {constraint}\n\n#include \"textflag.h\"\n"));
    head.line(format_args!("{}\n{macros}\n{}", contract::DEFINES, text::MACRO));

    let (mut body, mut bulk) = (stubs, Shorthand::default());
    body.line("");
    table::write(&mut body, build, image, plans)?;
    data::write(&mut bulk, image);
    text::write(&mut bulk, image, patches, sources);
    bulk.write(&mut body, build.arch);
    Ok(parts::files(&stem, build.arch.name(), head, &body))
}
