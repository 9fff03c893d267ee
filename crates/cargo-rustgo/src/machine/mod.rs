//! From static libraries to Go assembly.
//!
//! Each build is linked into an image, inspected, adapted to Go's linker,
//! written out as assembly, and checked against what Go makes of that.

mod amd64;
mod analysis;
mod arm64;
mod attempt;
mod contract;
mod copy;
mod emit;
mod image;
mod job;
mod libraries;
mod link;
mod load;
mod loggers;
mod missing;
mod needs;
mod owners;
mod patch;
mod placement;
mod plan;
mod records;
mod report;
mod services;
mod source_map;
mod symbolizer;
mod verify;

use anyhow::{Context, Result};

pub use emit::SYSTEMS;
#[cfg(test)]
pub use emit::go_files;
pub use job::{Build, ExportReport, Job, Output, Report};
pub use loggers::own_loggers;
pub use needs::Need;
pub use records::{exporters, has_records, records};

use crate::arch::Arch;
use crate::output::File;
use crate::output::notices::Notice;
use owners::Owners;
use patch::Patches;
use source_map::SourceMap;

/// The analysis recurses along call chains, which a host's default stack may not hold.
const THREAD_STACK: usize = 256 << 20;

/// Turns each build into Go assembly, and writes the Go files that bind it.
pub fn generate(job: &Job) -> Result<Output> {
    std::fs::create_dir_all(&job.scratch)
        .with_context(|| format!("cannot create {}", job.scratch.display()))?;
    let images = std::thread::scope(|scope| {
        let mut threads = Vec::new();
        for build in &job.builds {
            let builder = std::thread::Builder::new().stack_size(THREAD_STACK);
            threads.push(builder.spawn_scoped(scope, || translate(job, build))?);
        }
        let joined = threads.into_iter().map(|thread| thread.join());
        joined
            .map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect::<Result<Vec<_>>>()
    })?;
    let (files, reports, notices, packages): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) =
        images.into_iter().collect();
    let sources = emit::go_files(job).into_iter().chain(services::imports(packages)).collect();
    let files = files.into_iter().flatten().collect();
    Ok(Output { files, sources, reports, notices: notices.into_iter().flatten().collect() })
}

/// The whole pipeline for one image.
fn translate(
    job: &Job,
    build: &Build,
) -> Result<(Vec<File>, Report, Option<Notice>, services::Packages)> {
    let (linked, library) = libraries::link(job, build)?;
    let sources = SourceMap::read(&linked.elf)?;
    let owners = Owners::read(&linked, &sources, &build.contents.origins)?;
    let blame = |error| owners.blame(error);
    missing::refuse(&owners)?;
    let mut image = load::load(&linked, build.arch).map_err(blame)?;
    load::describe_stack(&mut image, job.stack)?;
    image.name_shims(&job.entries);
    let mut patches = Patches::new();
    match build.arch {
        Arch::Amd64 => amd64::inspect(&mut image).map_err(blame)?,
        Arch::Arm64 => patches = arm64::inspect(&mut image).map_err(blame)?,
    }
    let mut analysis = analysis::Analysis::new(&image);
    let plans = plan::plan(&job.entries, &image, &mut analysis)?;
    let mut report = report::report(build, &image, &plans, &mut analysis, &sources, &owners);
    report.c_compilers = library.compilers()?;
    let packages = services::needed(&image, &owners);
    let stubs = emit::stubs(&image, &plans);
    let expected: Vec<_> = plans.iter().map(|plan| verify::Expected::of(&image, plan)).collect();
    patches.extend(match build.arch {
        Arch::Amd64 => amd64::relocate(&mut image).map_err(blame)?,
        Arch::Arm64 => arm64::relocate(&mut image).map_err(blame)?,
    });
    let files = emit::assembly(job, build, &image, &plans, stubs, &patches, &sources)?;
    verify::verify(job, build, &image, &patches, &expected, &files)?;
    Ok((files, report, library.notice, packages))
}
