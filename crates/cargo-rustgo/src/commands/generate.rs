//! `rustgo generate`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::install::manifest::{self, Manifest};
use crate::install::{install, placeholder};
use crate::machine::Report;
use crate::output::header;
use crate::pipeline::{self, Compiled, Generated, Project};
use crate::rust::origins;
use crate::rust::workbench::Mode;
use crate::settings::Flags;
use crate::{files, terminal, watch};

/// Builds the crate and writes the Go package in `folder`.
pub fn run(folder: &Path, flags: Flags) -> Result<()> {
    let project = Project::open(folder, flags.into())?;
    let compiled = pipeline::compile(&project, Mode::Update)?;

    // The stamp says that these archives gave this manifest, and the manifest vouches for the rest.
    let path = compiled.scratch().join("stamp");
    if fs::read_to_string(&path).ok() == Some(stamp(&project, &compiled)?) && is_intact(&project)? {
        terminal::step("nothing has changed");
        return Ok(());
    }
    let Generated { files: mut generated, reports, .. } = compiled.generate()?;
    note_unsupported(&reports);
    terminal::step("writing the package");
    let (package, rustc) = (&project.package, &project.toolchain.release);
    generated.extend(placeholder::needed(&package.folder, &generated, rustc)?);
    install(&package.folder, &package.name, &generated, rustc)?;
    // The package is complete, and the stamp only saves time: a full disk is no failure now.
    let _ = files::update(&path, stamp(&project, &compiled)?.as_bytes());
    compiled.note_edits()
}

/// Tells of each crate that can ask for something which would fail at run time.
fn note_unsupported(reports: &[Report]) {
    let mut crates = BTreeMap::<_, BTreeMap<_, BTreeSet<_>>>::new();
    for need in reports.iter().flat_map(|report| &report.needs).filter(|need| !need.supported) {
        if let Some(chain) = &need.chain {
            let kinds = crates.entry(origins::describe(&need.krate, chain)).or_default();
            kinds.entry(need.kind).or_default().extend(need.functions.iter().map(String::as_str));
        }
    }
    for (krate, kinds) in crates {
        let line = |(kind, names)| format!("\n    {kind}: {}", Vec::from_iter(names).join(", "));
        terminal::note(format_args!(
            "{krate} can reach what an image does not support:{}\n\
             Those calls fail. If you need them, do that part in Go, or set `backend = \"cgo\"`.",
            kinds.into_iter().map(line).collect::<String>()
        ));
    }
}

fn stamp(project: &Project, compiled: &Compiled) -> Result<String> {
    let manifest = watch::state(&project.package.folder.join(manifest::NAME))?;
    Ok(files::digest(compiled.key()? + &manifest))
}

fn is_intact(project: &Project) -> Result<bool> {
    let Ok(Some(manifest)) = Manifest::read(&project.package.folder) else { return Ok(false) };
    let is_listed = |name: &String| name == manifest::NAME || manifest.outputs.contains_key(name);
    Ok(manifest.changes(&project.package)?.is_empty()
        && header::marked_files(&project.package.folder)?.iter().all(is_listed))
}
