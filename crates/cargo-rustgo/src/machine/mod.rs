//! From static libraries to Go assembly.

mod job;
mod records;

use anyhow::{Result, bail};

pub use job::{Arch, Build, ExportReport, Job, Output, Report};
pub use records::records;

/// Turns each build into Go assembly, and writes the Go file that binds it.
pub fn generate(job: &Job) -> Result<Output> {
    bail!("cannot link package {} yet", job.package)
}
