//! The stages from a crate to a Go package, in order.
//!
//! ```text
//!                                      ┌─machine─▶ assembly ─┐
//! crate ─rust─▶ archives ─api─▶ Go API ┤                     ├─install─▶ package
//!                                      └───cgo───▶ archives ─┘
//! ```

#[cfg(test)]
mod golden;
mod host;
mod one_api;
mod project;
mod unnamed;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

pub use project::Project;

use crate::entry::Entry;
use crate::install::manifest::{self, Manifest};
use crate::machine::{self, Report};
use crate::output::notices::{self, Notice};
use crate::output::{Artifact, gitattributes, header};
use crate::rust::workbench::{Archives, Mode, Workbench};
use crate::rust::{Target, inputs, os_layer, support};
use crate::{api, cgo, files, rust, terminal, watch};

/// A project whose crate has been compiled.
pub struct Compiled<'a> {
    project: &'a Project,
    workbench: Workbench<'a>,
    archives: Archives,
    /// The state of each source as cargo read it.
    inputs: BTreeMap<String, String>,
}

/// A whole generated package, in memory.
pub struct Generated {
    /// Its files, the manifest last.
    pub files: Vec<Artifact>,
    /// That manifest.
    pub manifest: Manifest,
    /// What the analysis found in each image.
    pub reports: Vec<Report>,
}

/// The first stage: builds the crate into a static library for each target.
pub fn compile(project: &Project, mode: Mode) -> Result<Compiled<'_>> {
    let Project { krate, toolchain, settings, package, module, .. } = project;
    let recipes = project.recipes();
    let workbench = Workbench::open(krate, toolchain, settings, &recipes, &package.folder, mode)?;
    let shipped = files::read_text(&package.folder.join(notices::NAME)).unwrap_or_default();
    workbench.refuse_known(&recipes, |label| shipped.lines().any(|line| line == label))?;

    let top = module.as_ref().map_or(&package.folder, |module| &module.root);
    let mut paths = krate.dependency_folder.as_deref().map_or(Ok(Vec::new()), support::paths)?;
    paths.extend(inputs::configuration(&krate.folder, top)?);
    let mut inputs = BTreeMap::new();
    for path in paths {
        inputs.insert(files::relative(&path, &package.folder), watch::state(&path)?);
    }
    let archives = workbench.build(&recipes, api::MAX_EXPORTS)?;
    for (path, state) in &archives.inputs {
        inputs.entry(files::relative(path, &package.folder)).or_insert_with(|| state.clone());
    }
    Ok(Compiled { project, workbench, archives, inputs })
}

impl Compiled<'_> {
    /// The remaining stages. Nothing is written to the package.
    pub fn generate(&self) -> Result<Generated> {
        let Project { package, toolchain, krate, gofmt, .. } = self.project;
        let Archives { all, linked, .. } = &self.archives;
        let mut licences =
            rust::notices::of_packages(&self.workbench.metadata, linked, &krate.folder)?;

        terminal::step("writing the Go API");
        unnamed::note(&self.workbench.metadata, &self.archives)?;
        let (api, entries) = one_api::generate(package, all)?;
        let assembly = self.assembly(&api.entries, &mut licences)?;
        let cgo = self.cgo(&entries)?;
        let sources: Vec<_> =
            [api.sources, assembly.sources, cgo.sources].into_iter().flatten().collect();
        package.check_clashes(&sources)?;

        terminal::step("formatting");
        let mut texts: Vec<_> = sources.iter().map(|source| source.file(&package.name)).collect();
        texts.extend(assembly.files.into_iter().chain(cgo.files));
        texts.push(notices::file(licences, &toolchain.release));
        texts.extend(gitattributes::file(&package.folder)?);
        gofmt.format(&mut texts, &self.empty_scratch("gofmt")?)?;

        let mut files: Vec<_> =
            texts.into_iter().map(|f| header::add(f, &toolchain.release)).collect();
        files.extend(cgo.archives);
        let manifest = self.manifest(&files, &assembly.reports);
        files.push(header::add(manifest.file(), &toolchain.release));
        Ok(Generated { files, manifest, reports: assembly.reports })
    }

    /// The asm backend, which links the OS layer in and so adds to the `licences`.
    fn assembly(&self, entries: &[Entry], licences: &mut Vec<Notice>) -> Result<machine::Output> {
        let Project { package, toolchain, settings, targets, platforms, .. } = self.project;
        if targets.is_empty() {
            let sources = vec![cgo::unsupported(&package.name, entries, platforms)];
            let (files, reports, notices) = Default::default();
            return Ok(machine::Output { files, sources, reports, notices });
        }
        let mut builds = Vec::new();
        for (&target, archive) in targets.iter().zip(&self.archives.all) {
            let os = os_layer::get(toolchain, target)?;
            licences.extend(os.notices);
            let (archive, contents) = (archive.path.clone(), archive.contents.clone());
            let Target { arch, level } = target;
            builds.push(machine::Build { arch, level, archive, contents, os_archive: os.archive });
        }
        terminal::step("linking, analysing and writing the assembly");
        let mut output = machine::generate(&machine::Job {
            package: package.name.clone(),
            entries: entries.to_vec(),
            stack: settings.stack,
            builds,
            toolchain: toolchain.clone(),
            scratch: self.empty_scratch("machine")?,
        })?;
        licences.append(&mut output.notices);
        cgo::make_way(&mut output.sources, platforms);
        Ok(output)
    }

    /// The cgo backend, given each archive's entries.
    fn cgo(&self, entries: &[Vec<Entry>]) -> Result<cgo::Output> {
        let Project { package, toolchain, module, targets, platforms, .. } = self.project;
        if platforms.is_empty() {
            return Ok(cgo::Output::default());
        }
        terminal::step("preparing the archives for cgo");
        let builds = self.archives.all.iter().zip(entries).skip(targets.len());
        let builds = platforms.iter().zip(builds).map(|(platform, (archive, entries))| {
            let libraries = toolchain.rustlib(&platform.triple).join("lib");
            cgo::Build { platform, archive, entries, libraries }
        });
        cgo::generate(&cgo::Job {
            package: &package.name,
            import_path: &module
                .as_ref()
                .map(|m| m.import_path(&package.folder))
                .unwrap_or_default(),
            stack: self.project.settings.stack,
            builds: builds.collect(),
            objcopy: toolchain.llvm_tool("rust-objcopy", "llvm-objcopy")?,
            scratch: self.empty_scratch("cgo")?,
        })
    }

    fn manifest(&self, generated: &[Artifact], reports: &[Report]) -> Manifest {
        let Project { package, toolchain, overrides, .. } = self.project;
        let output = |file: &Artifact| (file.name.clone(), watch::state_of(&file.bytes));
        let mut c_compilers = BTreeSet::new();
        for (index, archive) in self.archives.all.iter().enumerate() {
            let of_library = reports.get(index).into_iter().flat_map(|report| &report.c_compilers);
            let all = archive.compilers.iter().chain(of_library);
            c_compilers.extend(all.map(|compiler| format!("{} {compiler}", archive.name)));
        }
        Manifest {
            c_compilers,
            generator: manifest::GENERATOR.to_owned(),
            rustc: toolchain.release.clone(),
            flags: overrides.clone(),
            directives: package.directives.clone(),
            inputs: self.inputs.clone(),
            outputs: generated.iter().map(output).collect(),
        }
    }

    /// Identifies everything that [`Self::generate`] reads.
    pub fn key(&self) -> Result<String> {
        let Project { package, module, overrides, settings, .. } = self.project;
        let import_path = module.as_ref().map(|module| module.import_path(&package.folder));
        let go = (&package.name, import_path, package.claims(), package.taken());
        let attributes = package.folder.join(gitattributes::NAME).exists();
        let mut key = format!(
            "{:?}",
            (manifest::GENERATOR, overrides, settings, &self.inputs, go, attributes)
        );
        for archive in &self.archives.all {
            let file = fs::metadata(&archive.path)?;
            let c_compiler = &archive.contents.c_compiler;
            key += &format!(" {} {:?} {c_compiler:?}", file.len(), file.modified()?);
        }
        Ok(key)
    }

    /// Says which sources have been saved since the build began.
    pub fn note_edits(&self) -> Result<()> {
        for (path, state) in &self.inputs {
            if watch::state(&self.project.package.folder.join(path))? != *state {
                terminal::note(format_args!(
                    "{path} changed during the build: run `go generate` again"
                ));
            }
        }
        Ok(())
    }

    /// A folder for this package that lasts between runs.
    pub fn scratch(&self) -> &Path {
        &self.workbench.scratch
    }

    fn empty_scratch(&self, stage: &str) -> Result<PathBuf> {
        let folder = self.scratch().join(stage);
        files::empty_folder(&folder).map(|()| folder)
    }
}
