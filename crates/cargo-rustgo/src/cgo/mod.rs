//! The cgo backend: the same Go API over ordinary static libraries and the platform's C library.

mod archive;
mod binding;
mod coff;
mod platform;
mod symbols;
mod tables;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use anyhow::Result;

pub use binding::{make_way, unsupported};
pub use platform::Platform;

use crate::entry::Entry;
use crate::files;
use crate::go::source::Source;
use crate::output::{Artifact, File, SYMBOL_PREFIX};
use crate::rust::workbench::Archive;

/// One package's worth of work.
pub struct Job<'a> {
    /// The Go package's name.
    pub package: &'a str,
    /// Its import path, which keeps its symbols apart from those of a fork.
    pub import_path: &'a str,
    /// The size of each Rust stack, in bytes.
    pub stack: u64,
    /// The crate, compiled for each platform.
    pub builds: Vec<Build<'a>>,
    /// The path of `rust-objcopy`.
    pub objcopy: PathBuf,
    /// An empty folder for intermediate files.
    pub scratch: PathBuf,
}

/// The crate, compiled for one platform.
pub struct Build<'a> {
    /// The platform.
    pub platform: &'a Platform,
    /// The crate's static library.
    pub archive: &'a Archive,
    /// The functions that Go calls. Builds differ only in their sizes.
    pub entries: &'a [Entry],
    /// The folder of the target's `std`.
    pub libraries: PathBuf,
}

/// The files of the cgo backend.
#[derive(Default)]
pub struct Output {
    /// The Go that binds the entries.
    pub sources: Vec<Source>,
    /// Its headers.
    pub files: Vec<File>,
    /// Each platform's archive.
    pub archives: Vec<Artifact>,
}

/// Prepares the archives, and writes the Go files that call into them.
pub fn generate(job: &Job) -> Result<Output> {
    let slim = |build: &Build| archive::slim(&job.objcopy, &build.archive.path, &job.scratch);
    let archives = job.builds.iter().map(slim).collect::<Result<Vec<_>>>()?;

    // Go's build cache does not look at archives. It does see this in the Go file.
    let contents: String = archives.iter().map(files::digest).collect();
    let prefix = format!("{SYMBOL_PREFIX}{}_", files::short_digest(contents + job.import_path));

    let mut output = Output::default();
    for (build, bytes) in job.builds.iter().zip(archives) {
        let symbols = symbols::find(&bytes, &archive::builtins(&build.libraries)?)?;
        let bytes = archive::rename(&job.objcopy, &bytes, &symbols, &prefix, &job.scratch)?;
        output.archives.push(Artifact { name: file_name(build.platform, "a"), bytes });
        let header = binding::header(&symbols, &prefix);
        output.files.extend(header.map(|text| File { name: file_name(build.platform, "h"), text }));
    }
    output.sources = binding::sources(job, &prefix, &output.files)?;
    Ok(output)
}

fn file_name(platform: &Platform, extension: &str) -> String {
    format!("rustgo_{}_{}.{extension}", platform.os, platform.arch)
}
