//! What the machine-code stages are given, and what they give back.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::Serialize;

use super::needs::Need;
use crate::arch::Arch;
use crate::entry::Entry;
use crate::go::source::Source;
use crate::output::File;
use crate::output::notices::Notice;
use crate::rust::toolchain::Toolchain;
use crate::rust::workbench::Contents;

/// The crate, compiled for one architecture and CPU level.
#[derive(Clone, Debug)]
pub struct Build {
    /// The architecture.
    pub arch: Arch,
    /// The amd64 level, 1 to 4; 1 on arm64.
    pub level: u8,
    /// The crate's static library.
    pub archive: PathBuf,
    /// What is in it.
    pub contents: Contents,
    /// The OS layer's static library.
    pub os_archive: PathBuf,
}

/// One package's worth of work.
#[derive(Clone, Debug)]
pub struct Job {
    /// The Go package's name.
    pub package: String,
    /// The functions that Go calls.
    pub entries: Vec<Entry>,
    /// Bytes of address space for each Rust stack.
    pub stack: u64,
    /// One image is made from each.
    pub builds: Vec<Build>,
    /// What has the linker, and fetches the C library.
    pub toolchain: Toolchain,
    /// A folder for intermediate files.
    pub scratch: PathBuf,
}

/// The generated files, and how they came about.
#[derive(Debug)]
pub struct Output {
    /// The assembly.
    pub files: Vec<File>,
    /// The Go that goes with it.
    pub sources: Vec<Source>,
    /// One for each build.
    pub reports: Vec<Report>,
    /// The licences of what was linked besides the builds' archives.
    pub notices: Vec<Notice>,
}

/// What `explain` says about one image.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// The image's architecture.
    pub arch: Arch,
    /// Its CPU level.
    pub level: u8,
    /// Bytes of code and constants.
    pub text_size: u64,
    /// Bytes of statics.
    pub data_size: u64,
    /// How each export is called.
    pub exports: Vec<ExportReport>,
    /// Bytes of code from each crate, largest first.
    pub crates: Vec<(String, u64)>,
    /// What it can ask of the system.
    pub needs: Vec<Need>,
    /// What compiled the part of the C library that it holds.
    #[serde(skip)]
    pub c_compilers: BTreeSet<String>,
}

/// How one export is called, and why.
#[derive(Clone, Debug, Serialize)]
pub struct ExportReport {
    /// Its Go name.
    pub name: String,
    /// `direct`, `switched` or `blocking`.
    pub way: String,
    /// The reason for that way.
    pub reason: String,
    /// The calls that lead to what keeps it from being direct.
    pub chain: Vec<String>,
    /// The most stack that it can use, in bytes, where that is proved.
    pub stack_bound: Option<u64>,
    /// Bytes of code that it is seen to reach.
    pub code_size: u64,
}
