//! Builds the user's crate, in a folder of its own inside cargo's target folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow, bail};
use cargo_metadata::{Package, PackageId};

use super::c_compiler::{self, Choice};
use super::config::Config;
use super::freshness::Ledger;
use super::krate::Crate;
use super::metadata::{Folder, Metadata};
use super::native::Native;
use super::origins::Origins;
use super::recipe::Recipe;
use super::sources::Sources;
use super::toolchain::{Toolchain, not_started};
use super::{cargo, flags, inputs, refusals, support, unmerged, wrapper};
use crate::settings::Settings;
use crate::{files, terminal};

/// How far a build may trust and change what is there.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// Reuses earlier work, and updates the lock file and the support crates.
    Update,
    /// The same, but writes the support crates only if there are none.
    Inspect,
    /// Compiles the user's packages again, and changes nothing outside the target folder.
    Verify,
}

/// A crate that is ready to build. No other rustgo uses its target folder meanwhile.
pub struct Workbench<'a> {
    krate: &'a Crate,
    toolchain: &'a Toolchain,
    config: Config,
    /// The crate in the metadata.
    root: PackageId,
    /// The features and lock-file flags of every cargo command.
    options: Vec<String>,
    mode: Mode,
    folder: PathBuf,
    _lock: File,
    /// The crate's dependencies.
    pub metadata: Metadata,
    /// A folder for this Go package's intermediate files, which lasts between runs.
    pub scratch: PathBuf,
}

/// The crate as one static library.
pub struct Archive {
    /// Its recipe's name.
    pub name: String,
    /// Where it is.
    pub path: PathBuf,
    /// For cgo, the linker flags of the system libraries that it needs.
    pub libraries: String,
    /// What compiled its C.
    pub compilers: BTreeSet<String>,
    /// What an image needs to know of it.
    pub contents: Contents,
}

/// What an archive holds besides Rust, and whose each part is.
#[derive(Clone, Debug)]
pub struct Contents {
    /// Its packages.
    pub origins: Origins,
    /// Object files that are linked even if nothing refers to them.
    pub whole: Vec<PathBuf>,
    /// The C compiler that its build scripts were given.
    pub c_compiler: Choice,
}

impl Default for Contents {
    fn default() -> Self {
        Contents { origins: Origins::default(), whole: Vec::new(), c_compiler: Err(String::new()) }
    }
}

/// The crate, built for every target.
pub struct Archives {
    /// One for each recipe, in order.
    pub all: Vec<Archive>,
    /// Cargo's identifiers of the packages in them.
    pub linked: BTreeSet<PackageId>,
    /// The Rust libraries of the first one's dependencies.
    pub rlibs: BTreeMap<PackageId, PathBuf>,
    /// The state of each of the user's files that they came from.
    pub inputs: BTreeMap<PathBuf, String>,
}

impl<'a> Workbench<'a> {
    /// Sees to the support crates, resolves dependencies and takes the target folder.
    pub fn open(
        krate: &'a Crate,
        toolchain: &'a Toolchain,
        settings: &Settings,
        recipes: &[Recipe],
        go_package: &Path,
        mode: Mode,
    ) -> Result<Self> {
        if let Some(folder) = &krate.dependency_folder {
            match mode {
                Mode::Update => support::install(folder)?,
                Mode::Inspect if !folder.exists() => support::install(folder)?,
                Mode::Inspect | Mode::Verify => support::verify(folder)?,
            }
        }
        let mut options = vec![format!("--features={}/image", krate.dependency)];
        options.extend(settings.features.iter().map(|feature| format!("--features={feature}")));
        options.extend((!settings.default_features).then(|| "--no-default-features".into()));
        options.extend((mode == Mode::Verify).then(|| "--locked".into()));
        let triples: Vec<_> = recipes.iter().map(|recipe| recipe.triple.as_str()).collect();
        let metadata = Metadata::read(toolchain.cargo(&krate.folder), &triples, &options)?;

        let root = metadata.root_package().context("cargo names no package")?.id.clone();

        let folder = metadata.target_directory.as_std_path().join("rustgo");
        let _lock = files::lock(&folder)?;
        // Neither git nor `go build ./...` should look inside.
        files::update(&folder.join(".gitignore"), b"*\n")?;
        files::update(&folder.join("go.mod"), b"module rustgo.invalid/target\n")?;
        let name = files::short_digest(go_package.as_os_str().as_encoded_bytes());
        let scratch = folder.join("packages").join(name);
        files::create_folder(&scratch)?;
        terminal::step(format_args!("working in {}", scratch.display()));
        let config = Config::read(&krate.folder, toolchain, &scratch.join("cargo"))?;
        Ok(Workbench {
            krate,
            toolchain,
            config,
            root,
            options,
            mode,
            folder,
            _lock,
            metadata,
            scratch,
        })
    }

    /// Fails if an image of these `recipes` would hold a crate that is known not to work, unless
    /// it is `proven`, by its name and version.
    pub fn refuse_known(&self, recipes: &[Recipe], proven: impl Fn(&str) -> bool) -> Result<()> {
        let images = recipes.iter().filter(|recipe| !recipe.cgo);
        let targets: BTreeSet<_> =
            images.map(|image| format!("--target={}", image.triple)).collect();
        if targets.is_empty() {
            return Ok(());
        }
        let mut tree = self.toolchain.cargo(&self.krate.folder);
        tree.arg("tree").args(&self.options).args(targets);
        refusals::check(&self.metadata, &self.root, tree, proven)
    }

    /// Builds a static library from each recipe. The macro refuses more than `max_exports` at
    /// once, rather than the generator after the whole build.
    pub fn build(&self, recipes: &[Recipe], max_exports: usize) -> Result<Archives> {
        let mut ledger = Ledger::read(&self.folder);
        let suspect = |package: &&Package| {
            ledger.suspects(package)
                || self.mode == Mode::Verify && !support::is_ours(package.folder())
        };
        let suspects: Vec<_> = self.metadata.local().filter(suspect).collect();
        self.forget(&suspects)?;
        suspects.iter().for_each(|package| ledger.reset(package));
        ledger.write(&self.folder)?;

        let root = &self.krate.folder;
        let lock_file = self.metadata.workspace_root.join("Cargo.lock").into();
        let mut sources = Sources::start(&self.scratch, [lock_file])?;
        // The settings were read from it long ago.
        sources.states.insert(root.join("Cargo.toml"), self.krate.manifest_state.clone());
        let (mut all, mut linked, mut rlibs) = (Vec::new(), BTreeSet::new(), None);
        for same_triple in recipes.chunk_by(|a, b| a.triple == b.triple) {
            let user_flags = flags::user_flags(&self.config, &same_triple[0].triple)?;
            for recipe in same_triple {
                let (archive, built) = self.build_one(recipe, &user_flags, max_exports)?;
                let paths = inputs::collect(&self.metadata, root, &built)?;
                sources.add(paths, &inputs::own_scripts(&self.metadata, &built))?;
                ledger.record(&self.metadata, root, &sources.states);
                ledger.write(&self.folder)?;
                all.push(archive);
                linked.extend(built.linked);
                rlibs.get_or_insert(built.rlibs);
            }
        }
        Ok(Archives { all, linked, rlibs: rlibs.unwrap_or_default(), inputs: sources.states })
    }

    fn build_one(
        &self,
        recipe: &Recipe,
        user_flags: &[String],
        max_exports: usize,
    ) -> Result<(Archive, cargo::Built)> {
        let Recipe { name, triple, .. } = recipe;
        terminal::step(format_args!("building the crate for {name}"));
        let mut command = self.toolchain.cargo(&self.krate.folder);
        cargo::configure(
            &mut command,
            triple,
            &[user_flags, &recipe.rust_flags].concat(),
            &self.folder,
        );
        cargo::add_c_flags(&mut command, &self.config, triple, &recipe.c_flags);
        wrapper::attach(&mut command, self.toolchain, &self.metadata.twins())?;
        wrapper::run_through(&mut command, self.config.rustc_wrapper());
        command.env("RUSTGO_MAX_EXPORTS", max_exports.to_string());
        command.args(&self.options);
        command.args(recipe.profile());
        if recipe.dev {
            // It outranks the profile, and sccache refuses to start if it is 1.
            command.env_remove("CARGO_INCREMENTAL");
        }

        // Archives for cgo have other targets, for which the `cc` crate makes its own choice.
        let c_compiler = match recipe.cgo {
            true => Err(String::new()),
            false => c_compiler::find(&self.config, &self.toolchain.host, triple),
        };
        if let Ok(compiler) = &c_compiler {
            let (choice, folder) = ((triple.as_str(), compiler), self.folder.join("tools"));
            wrapper::cc::attach(&mut command, &self.config, &self.metadata, choice, &folder)?;
        }
        if recipe.cgo {
            command.arg(format!("--features={}/cgo", self.krate.dependency));
        }
        let built =
            cargo::build(command, triple, &self.folder).map_err(|error| match &c_compiler {
                Err(remedy) if !recipe.cgo && is_of_script(&error) => {
                    anyhow!(
                        "{error}\nIf a build script has failed to compile C, it is because {remedy}"
                    )
                }
                _ => error,
            })?;

        let objects = self.scratch.join("native").join(name);
        let mut native = Native::read(&built, &self.root, &objects)?;
        if let Some(package) = native.foreign(triple).filter(|_| !recipe.cgo) {
            let usual = "Have its build script use the `cc` crate's compiler.".to_owned();
            let (package, remedy) = (
                &self.metadata[package].name,
                c_compiler.err().map_or(usual, |why| format!("That is because {why}")),
            );
            bail!("the native code of the crate `{package}` is not for {name}\n{remedy}");
        }
        let path = match native.complete(&built.archive)? {
            Some(bytes) => {
                let path = self.scratch.join(format!("{name}-complete.a"));
                files::update(&path, &bytes).map(|_| path)?
            }
            None => keep(&built.archive, self.scratch.join(format!("{name}.a")))?,
        };
        if recipe.dev {
            native.whole.extend(unmerged::objects(self.toolchain, recipe, &path, &objects)?);
        }
        let origins = Origins::new(&self.metadata, &self.root, &native.members);
        let contents = Contents { origins, whole: native.whole, c_compiler };
        let (libraries, compilers) = (native.flags, native.compilers);
        Ok((Archive { name: name.clone(), path, libraries, compilers, contents }, built))
    }

    /// Has cargo delete what it built for these packages, for the host and every target.
    fn forget(&self, packages: &[&Package]) -> Result<()> {
        if packages.is_empty() {
            return Ok(());
        }
        let mut command = self.toolchain.cargo(&self.krate.folder);
        command.args(["clean", "--quiet", "--release", "--offline"]);
        command.args(packages.iter().map(|package| format!("--package={}", package.id)));
        let mut targets = files::names(&self.folder)?;
        targets.retain(|name| self.folder.join(name).join("release").is_dir());
        command.args(targets.iter().map(|target| format!("--target={target}")));
        cargo::build_in(&mut command, &self.folder);
        // It knows only the lock file's packages, and a `dependency/feature` flag may bring in others.
        if !command.output().map_err(|error| not_started("cargo", error))?.status.success() {
            for name in targets.iter().map(String::as_str).chain([""]) {
                files::empty_folder(&self.folder.join(name).join("release"))?;
            }
        }
        Ok(())
    }
}

fn is_of_script(error: &Error) -> bool {
    error.downcast_ref::<cargo::Failure>().is_some_and(|failure| !failure.is_rustc)
}

/// Gives an archive a second name, which the next build leaves alone.
fn keep(archive: &Path, name: PathBuf) -> Result<PathBuf> {
    files::remove(&name)?;
    let kept = fs::hard_link(archive, &name).or_else(|_| fs::copy(archive, &name).map(drop));
    kept.with_context(|| format!("cannot write {}", name.display()))?;
    Ok(name)
}
