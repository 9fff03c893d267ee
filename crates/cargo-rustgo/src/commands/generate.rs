//! `rustgo generate`.

use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::install::manifest::{self, Manifest};
use crate::install::{install, placeholder};
use crate::output::header;
use crate::pipeline::{self, Compiled, Project};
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
    let mut generated = compiled.generate()?.files;
    terminal::step("writing the package");
    let (package, rustc) = (&project.package, &project.toolchain.release);
    generated.extend(placeholder::needed(&package.folder, &generated, rustc)?);
    install(&package.folder, &package.name, &generated, rustc)?;
    // The package is complete, and the stamp only saves time: a full disk is no failure now.
    let _ = files::update(&path, stamp(&project, &compiled)?.as_bytes());
    compiled.note_edits()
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
