//! Links the assembly with Go's own tools, and compares the result with the image.

mod stubs;

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use object::{Object, ObjectSection};

pub use stubs::Expected;

use super::emit::{REGIONS_AT, stub_at, table_variable};
use super::image::{Image, Region};
use super::patch::{Hole, Patches};
use super::{Build, Job, arm64, contract};
use crate::output::File;

/// Names the systems to link for, with commas between them. One is enough to
/// check the assembly; the others check Go's linker. `system=program` links externally.
const SYSTEMS_VARIABLE: &str = "RUSTGO_VERIFY";

/// Fails unless Go's assembler and linker reproduce the image, and each entry's stub, from `files`.
pub fn verify(
    job: &Job,
    build: &Build,
    image: &Image,
    patches: &Patches,
    stubs: &[Option<Expected>],
    files: &[File],
) -> Result<()> {
    let folder = job.scratch.join(format!("verify-{}-v{}", build.arch.name(), build.level));
    let table = table_variable(build.level);
    let main =
        format!("package main\n\nvar {table} uintptr\n\nfunc main() {{ println({table}) }}\n");
    let write = || -> std::io::Result<()> {
        std::fs::create_dir_all(&folder)?;
        std::fs::write(folder.join("go.mod"), "module verify\n\ngo 1.24\n")?;
        std::fs::write(folder.join("main.go"), main)?;
        files.iter().try_for_each(|file| std::fs::write(folder.join(&file.name), &file.text))
    };
    write().with_context(|| format!("cannot write to {}", folder.display()))?;
    for system in std::env::var(SYSTEMS_VARIABLE).as_deref().unwrap_or("linux").split(',') {
        let program = go_build(&folder, build, system)?;
        compare(&program, image, patches, stubs).with_context(|| {
            format!(
                "Go's tools did not reproduce the image for {system}/{}, so nothing was written\n\
                 This is a fault in rustgo: please report it, with your Go version.",
                build.arch.name()
            )
        })?;
    }
    Ok(())
}

fn go_build(folder: &Path, build: &Build, system: &str) -> Result<Vec<u8>> {
    let (system, linker) = system.split_once('=').unwrap_or((system, ""));
    let external = if linker.is_empty() { "0" } else { "1" };
    let result = Command::new("go")
        .args(["build", "-buildvcs=false", "-ldflags=-s -w", "-o", "program"])
        .current_dir(folder)
        .envs([("GOOS", system), ("GOARCH", build.arch.name()), ("GOAMD64", "v1")])
        .envs([("CGO_ENABLED", "0"), ("GOFLAGS", "-mod=mod"), ("GOWORK", "off")])
        .envs([("GO_EXTLINK_ENABLED", external), ("CC", linker)])
        .output()
        .context("cannot run `go`\nInstall Go from go.dev, and put it on PATH.")?;
    let errors = String::from_utf8_lossy(&result.stderr);
    let errors: Vec<&str> = errors.lines().take(20).collect();
    ensure!(result.status.success(), "Go could not assemble the image:\n{}", errors.join("\n"));
    Ok(std::fs::read(folder.join("program"))?)
}

/// A linked Go program's memory.
struct Program<'a> {
    sections: Vec<(u64, &'a [u8])>,
    /// The image's table, and whatever follows it.
    table: &'a [[u8; 8]],
}

impl<'a> Program<'a> {
    fn read(bytes: &'a [u8]) -> Result<Self> {
        let file = object::File::parse(bytes)?;
        let loaded = file.sections().filter(|section| section.address() != 0);
        let sections: Vec<_> =
            loaded.filter_map(|section| Some((section.address(), section.data().ok()?))).collect();
        // Data follows the text, where a crate's constants could spell the same word.
        let magic = contract::TABLE_MAGIC.to_le_bytes();
        let words = sections.iter().rev().find_map(|(_, data)| {
            let (words, _) = data.as_chunks::<8>();
            Some(&words[words.iter().position(|word| *word == magic)?..])
        });
        Ok(Self { table: words.context("the table is missing")?, sections })
    }

    fn table_word(&self, index: usize) -> u64 {
        u64::from_le_bytes(self.table[index])
    }

    /// The bytes that the file holds from an address of the program on.
    fn from(&self, address: u64) -> &'a [u8] {
        let rest = |&(at, data): &(u64, &'a [u8])| {
            data.get(address.checked_sub(at)? as usize..).filter(|rest| !rest.is_empty())
        };
        self.sections.iter().find_map(rest).unwrap_or_default()
    }

    /// Where an address of the image has ended up.
    fn place(&self, address: u64) -> u64 {
        let region = Region::of(address).expect("addresses are checked when they are read");
        address
            .wrapping_sub(region.base())
            .wrapping_add(self.table_word(REGIONS_AT + region as usize))
    }

    /// The bytes of a region. Those that the file leaves out are zeros.
    fn region(&self, region: Region, len: usize) -> Vec<u8> {
        let stored = self.from(self.place(region.base()));
        let mut bytes = stored[..len.min(stored.len())].to_vec();
        bytes.resize(len, 0);
        bytes
    }
}

fn compare(
    program: &[u8],
    image: &Image,
    patches: &Patches,
    stubs: &[Option<Expected>],
) -> Result<()> {
    let program = Program::read(program)?;
    for (index, stub) in stubs.iter().enumerate() {
        if let Some(stub) = stub {
            stub.compare(&program, image, program.table_word(stub_at(index)))?;
        }
    }
    for region in Region::ALL {
        let start = program.place(region.base());
        ensure!(start.is_multiple_of(Region::SURE_ALIGNMENT), "{region:?} is misaligned");
    }
    let mut text = program.region(Region::Text, image.text.len());
    for (&address, patch) in patches {
        let start = (address - Region::Text.base()) as usize;
        let word = |at: usize| u32::from_le_bytes(std::array::from_fn(|index| text[at + index]));
        let here = program.place(address);
        // Once a hole's address is read, the hole gets the image's bits, and the rest must match.
        let reached = match patch.hole {
            Hole::Distance { offset, end } => {
                let hole = start + offset as usize..start + offset as usize + 4;
                let reached = (here + end).wrapping_add_signed((word(hole.start) as i32).into());
                text[hole.clone()].copy_from_slice(&image.text[hole]);
                reached
            }
            Hole::PageAndOffset => {
                let (page, offset) = (word(start), word(start + 4));
                text[start..start + 4].copy_from_slice(&(page & 0x9f00_001f).to_le_bytes());
                text[start + 4..start + 8].copy_from_slice(&(offset & !0x003f_fc00).to_le_bytes());
                (here & !0xfff).wrapping_add_signed(arm64::adr_immediate(page) << 12)
                    + u64::from(offset >> 10 & 0xfff)
            }
        };
        ensure!(
            reached == program.place(patch.target),
            "`{}` in {} misses its static",
            patch.instruction,
            image.name_at(address)
        );
    }
    if let Some(at) = first_difference(&text, &image.text) {
        bail!("the code of {} differs", image.name_at(Region::Text.base() + at as u64));
    }
    for (region, bytes) in [(Region::Data, &image.data), (Region::Aligned, &image.aligned)] {
        let mut expected = bytes.clone();
        for (&address, &target) in
            image.pointers.range(region.base()..region.base() + bytes.len() as u64)
        {
            let at = (address - region.base()) as usize;
            expected[at..at + 8].copy_from_slice(&program.place(target).to_le_bytes());
        }
        if let Some(at) = first_difference(&program.region(region, bytes.len()), &expected) {
            bail!("{region:?} differs at offset {at:#x}");
        }
    }
    Ok(())
}

fn first_difference(found: &[u8], expected: &[u8]) -> Option<usize> {
    found.iter().zip(expected).position(|(found, expected)| found != expected)
}
