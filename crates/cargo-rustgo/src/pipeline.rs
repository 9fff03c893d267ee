//! The stages from a crate to a Go package, in order.
//!
//! ```text
//! crate ─rust─▶ archives ─api─▶ Go API ─machine─▶ assembly ─output─▶ files
//! ```

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::entry::File;
use crate::go::{gofmt::Gofmt, module::Module, package::Package};
use crate::machine::{self, Arch, Report};
use crate::output::manifest::{self, Manifest};
use crate::output::{header, notices};
use crate::rust::workbench::{Archives, Mode, Workbench};
use crate::rust::{Target, inputs, krate::Crate, os_layer, toolchain::Toolchain};
use crate::settings::{Backend, Overrides, Settings};
use crate::{api, files, terminal};

const GITATTRIBUTES: &str = "rustgo_* linguist-generated text eol=lf\nrustgo_*.s -diff\n\
    **/rustgo_support/** linguist-generated\n";

/// A Go package, its crate, and the tools that they select.
pub struct Project {
    /// The hand-written Go.
    pub package: Package,
    /// The Rust compiler.
    pub toolchain: Toolchain,
    krate: Crate,
    overrides: Overrides,
    settings: Settings,
    targets: Vec<Target>,
    gofmt: Gofmt,
}

/// A project whose crate has been compiled.
pub struct Compiled<'a> {
    project: &'a Project,
    workbench: Workbench<'a>,
    archives: Archives,
    /// The state of each source when cargo finished.
    inputs: BTreeMap<String, String>,
}

/// A whole generated package, in memory.
pub struct Generated {
    /// Its files, the manifest last.
    pub files: Vec<File>,
    /// What the analysis found in each image.
    pub reports: Vec<Report>,
}

impl Project {
    /// Reads the package in `folder`, and finds whatever is wrong without building.
    pub fn open(folder: &Path, overrides: Overrides) -> Result<Self> {
        let package = Package::read(folder)?;
        let krate =
            Crate::open(&folder.join(overrides.get("crate").map_or("rust", String::as_str)))?;
        let settings = Settings::read(&krate.manifest, &overrides)?;
        ensure!(
            settings.backend == Backend::Asm && settings.cgo_targets.is_empty(),
            "this version of rustgo has only the asm backend: remove `backend = \"cgo\"` and `cgo-targets`"
        );
        package.check_takes_assembly()?;
        let toolchain = Toolchain::find(&krate.folder)?;
        let targets = targets(&settings, &toolchain)?;
        let gofmt = Gofmt::find(&package.folder)?;
        Ok(Project { package, toolchain, krate, overrides, settings, targets, gofmt })
    }

    /// Builds the crate into a static library for each target.
    pub fn compile(&self, mode: Mode) -> Result<Compiled<'_>> {
        let Project { krate, toolchain, settings, package, .. } = self;
        let triples: Vec<_> = self.targets.iter().map(|target| target.triple()).collect();
        let workbench =
            Workbench::open(krate, toolchain, settings, &triples, &package.folder, mode)?;
        let archives = workbench.build(&self.targets)?;

        let top =
            Module::find(&package.folder)?.map_or(package.folder.clone(), |module| module.root);
        let mut inputs = BTreeMap::new();
        for path in
            archives.inputs.iter().cloned().chain(inputs::configuration(&krate.folder, &top))
        {
            inputs.insert(files::relative(&path, &package.folder), manifest::state(&path)?);
        }
        Ok(Compiled { project: self, workbench, archives, inputs })
    }
}

impl Compiled<'_> {
    /// Runs the remaining stages. Nothing is written to the package.
    pub fn generate(&self) -> Result<Generated> {
        let Project { package, toolchain, settings, targets, krate, gofmt, .. } = self.project;

        terminal::step("writing the Go API");
        let api = api::generate(&self.records()?, &package.name, &package.taken())?;
        package.check_clashes(&api.files)?;

        let mut licences =
            notices::of_packages(&self.workbench.metadata, &self.archives.linked, &krate.folder)?;
        let mut builds = Vec::new();
        for (&target, archive) in targets.iter().zip(self.archives.paths.iter().cloned()) {
            let os = os_layer::get(toolchain, target)?;
            licences.extend(os.notices);
            builds.push(machine::Build {
                arch: target.arch,
                level: target.level,
                archive,
                os_archive: os.archive,
            });
        }

        terminal::step("linking, analysing and writing the assembly");
        let job = machine::Job {
            package: package.name.clone(),
            entries: api.entries,
            stack: settings.stack,
            builds,
            linker: toolchain.linker()?,
            scratch: self.workbench.scratch.join("machine"),
        };
        files::empty_folder(&job.scratch)?;
        let output = machine::generate(&job)?;
        package.check_clashes(&output.files)?;

        terminal::step("formatting");
        let mut files: Vec<_> = api.files.into_iter().chain(output.files).collect();
        files.push(notices::file(licences, &toolchain.release));
        files.extend(gitattributes(&package.folder)?);
        files.iter_mut().for_each(|file| header::add(file, &toolchain.release));
        gofmt.format(&mut files, &self.workbench.scratch.join("gofmt"))?;
        files.push(self.manifest(&files));
        Ok(Generated { files, reports: output.reports })
    }

    /// Identifies everything that [`Self::generate`] reads.
    pub fn key(&self) -> Result<String> {
        let Project { package, overrides, settings, .. } = self.project;
        let mut key =
            format!("{} {overrides:?} {settings:?} {:?}", manifest::GENERATOR, self.inputs);
        key += &format!("{} {:?} {:?}", package.name, package.claims(), package.taken());
        key += &format!("{}", package.folder.join(".gitattributes").exists());
        for archive in &self.archives.paths {
            let file = fs::metadata(archive)?;
            key += &format!(" {} {:?}", file.len(), file.modified()?);
        }
        Ok(key)
    }

    /// A folder for this package that lasts between runs.
    pub fn scratch(&self) -> &Path {
        &self.workbench.scratch
    }

    /// The export records, which every target must agree on.
    fn records(&self) -> Result<Vec<u8>> {
        let targets = &self.project.targets;
        let first = machine::records(&self.archives.paths[0])?;
        for (target, archive) in targets.iter().zip(&self.archives.paths).skip(1) {
            let other = machine::records(archive)?;
            if other != first {
                self.compare_apis((targets[0], &first), (*target, &other))?;
            }
        }
        Ok(first)
    }

    /// Records may come in any order, so it is the Go made from them that counts.
    fn compare_apis(&self, a: (Target, &[u8]), b: (Target, &[u8])) -> Result<()> {
        let package = &self.project.package;
        let text = |records| -> Result<String> {
            let api = api::generate(records, &package.name, &package.taken())?;
            let entries = api.entries.iter().map(|entry| format!("{entry:?}\n"));
            Ok(api.files.into_iter().map(|file| file.text).chain(entries).collect())
        };
        let (a, b) = ((a.0, text(a.1)?), (b.0, text(b.1)?));
        if a.1 == b.1 {
            return Ok(());
        }
        let mut examples = String::new();
        for ((target, own), (_, other)) in [(&a, &b), (&b, &a)] {
            let other: std::collections::BTreeSet<_> = other.lines().collect();
            let only = || own.lines().filter(|line| !other.contains(line));
            let exported =
                |line: &&str| ["func ", "type ", "const "].iter().any(|k| line.starts_with(k));
            let line = only().find(exported).or_else(|| only().next());
            examples.extend(line.map(|line| {
                format!("\n    only on {target}: {}", line.trim_matches([' ', '\t', '{']))
            }));
        }
        bail!(
            "the crate's exports differ between {} and {}:{examples}\n\
             A Go package has one API: move each #[cfg] from the export into its body.",
            a.0,
            b.0
        )
    }

    fn manifest(&self, generated: &[File]) -> File {
        let Project { package, toolchain, overrides, .. } = self.project;
        let output = |file: &File| (file.name.clone(), manifest::state_of(file.text.as_bytes()));
        let manifest = Manifest {
            generator: manifest::GENERATOR.to_owned(),
            rustc: toolchain.release.clone(),
            flags: overrides.clone(),
            directives: package.directives.clone(),
            inputs: self.inputs.clone(),
            outputs: generated.iter().map(output).collect(),
        };
        let mut file = File { name: manifest::NAME.to_owned(), text: manifest.text() };
        header::add(&mut file, &toolchain.release);
        file
    }
}

/// The images that the settings ask for, each of whose Rust targets must be installed.
fn targets(settings: &Settings, toolchain: &Toolchain) -> Result<Vec<Target>> {
    let mut targets = Vec::new();
    for &arch in &settings.arch {
        let levels = if arch == Arch::Amd64 { &settings.cpu[..] } else { &[1] };
        targets.extend(levels.iter().map(|&level| Target { arch, level }));
    }
    if let Some(missing) = targets.iter().find(|target| !toolchain.has_target(target.triple())) {
        bail!(
            "Rust's standard library for {0} is not installed: run `rustup target add {1}`, \
             or leave {0} out of `arch` in [package.metadata.rustgo]",
            missing.arch.name(),
            missing.triple()
        );
    }
    Ok(targets)
}

/// Marks the output as generated, unless the user keeps a `.gitattributes` of their own.
fn gitattributes(folder: &Path) -> Result<Option<File>> {
    let path = folder.join(".gitattributes");
    if !path.exists() || header::marks_file(&path)? {
        return Ok(Some(File {
            name: ".gitattributes".to_owned(),
            text: GITATTRIBUTES.to_owned(),
        }));
    }
    if !files::read_text(&path)?.contains("rustgo_") {
        terminal::note(
            "to mark the output as generated, add `rustgo_* linguist-generated` to your .gitattributes",
        );
    }
    Ok(None)
}
