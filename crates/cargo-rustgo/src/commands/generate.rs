//! `rustgo generate`.

use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::output::install::install;
use crate::output::manifest::{self, Manifest};
use crate::pipeline::{self, Compiled, Project};
use crate::rust::workbench::Mode;
use crate::settings::Flags;
use crate::{files, terminal};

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
    let generated = compiled.generate()?;
    terminal::step("writing the package");
    let package = &project.package;
    install(&package.folder, &package.name, &generated.files, &project.toolchain.release)?;
    files::update(&path, stamp(&project, &compiled)?.as_bytes()).map(drop)
}

fn stamp(project: &Project, compiled: &Compiled) -> Result<String> {
    let manifest = manifest::state(&project.package.folder.join(manifest::NAME))?;
    Ok(files::digest(compiled.key()? + &manifest))
}

fn is_intact(project: &Project) -> Result<bool> {
    let Ok(Some(manifest)) = Manifest::read(&project.package.folder) else { return Ok(false) };
    Ok(manifest.changes(&project.package)?.is_empty())
}
