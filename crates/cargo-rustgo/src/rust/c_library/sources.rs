//! Has cargo fetch musl's source, and writes rustgo's own C beside it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::NAME;
use crate::arch::Arch;
use crate::files;
use crate::output::notices::Notice;
use crate::rust::metadata::{Folder, Metadata};
use crate::rust::support;
use crate::rust::toolchain::Toolchain;

/// Where the C is.
pub struct Sources {
    /// The `src` of `rustgo-libc`.
    pub ours: PathBuf,
    /// The top of musl's tree.
    pub musl: PathBuf,
}

impl Sources {
    /// Writes `rustgo-libc` to `folder`. Its lock file pins the crate that carries musl.
    pub fn get(toolchain: &Toolchain, folder: &Path) -> Result<Self> {
        support::write(NAME, folder)?;
        let options = ["--locked", "--all-features"].map(str::to_owned);
        let metadata = Metadata::read(toolchain.cargo(folder), &[&toolchain.host], &options)
            .context("the crate calls C library functions, and cargo cannot fetch their source")?;
        let mut trees = metadata.packages.iter().map(|p| p.folder().join("vendored").join("musl"));
        let musl = trees.find(|tree| tree.is_dir()).context("cargo fetched no copy of musl")?;
        Ok(Sources { ours: folder.join("src"), musl })
    }

    /// musl's licence.
    pub fn notice(&self) -> Result<Notice> {
        let read = |name| files::read_text(&self.musl.join(name));
        Ok(Notice {
            name: format!("musl {}", read("VERSION")?.trim()),
            licence: "MIT".to_owned(),
            authors: Vec::new(),
            texts: vec![read("COPYRIGHT")?],
        })
    }
}

/// musl's name for an architecture.
pub fn machine(arch: Arch) -> &'static str {
    match arch {
        Arch::Amd64 => "x86_64",
        Arch::Arm64 => "aarch64",
    }
}
