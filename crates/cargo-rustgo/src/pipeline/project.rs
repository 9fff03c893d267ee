//! What is to be built, and with which tools.

use std::path::Path;

use anyhow::{Result, bail};

use super::host::Host;
use crate::arch::Arch;
use crate::cgo::Platform;
use crate::go::{gofmt::Gofmt, module::Module, package::Package};
use crate::rust::{Recipe, Target, krate::Crate, toolchain::Toolchain};
use crate::settings::{Backend, Overrides, Settings};

/// A Go package, its crate, and the tools that they select.
pub struct Project {
    /// The hand-written Go.
    pub package: Package,
    /// The Rust compiler.
    pub toolchain: Toolchain,
    pub(super) module: Option<Module>,
    pub(super) krate: Crate,
    pub(super) overrides: Overrides,
    pub(super) settings: Settings,
    /// What gets an image.
    pub(super) targets: Vec<Target>,
    /// What gets an archive.
    pub(super) platforms: Vec<Platform>,
    pub(super) gofmt: Gofmt,
}

impl Project {
    /// Reads the package in `folder`, and finds whatever is wrong without building.
    pub fn open(folder: &Path, overrides: Overrides) -> Result<Self> {
        let package = Package::read(folder)?;
        let module = Module::find(&package.folder)?;
        let crate_folder = overrides.get("crate").map_or("rust", String::as_str);
        let krate = Crate::open(&folder.join(crate_folder))?;
        let mut settings = Settings::read(&krate.manifest, &overrides)?;
        let gofmt = Gofmt::find(&package.folder)?;
        if settings.dev {
            Host::find()?.narrow(&mut settings, overrides.contains_key("arch"))?;
        }
        let toolchain = Toolchain::find(&krate.folder)?;
        let targets = targets(&settings, &toolchain)?;
        let platforms = platforms(&settings, &toolchain, &targets)?;
        if !targets.is_empty() {
            package.check_takes_assembly()?;
        }
        Ok(Project {
            package,
            toolchain,
            module,
            krate,
            overrides,
            settings,
            targets,
            platforms,
            gofmt,
        })
    }

    /// Every build of the crate: those for images, then those for cgo.
    pub(super) fn recipes(&self) -> Vec<Recipe> {
        let images = self.targets.iter().map(|target| target.recipe(self.settings.dev));
        images
            .chain(self.platforms.iter().map(|platform| Recipe::for_cgo(&platform.triple)))
            .collect()
    }
}

fn targets(settings: &Settings, toolchain: &Toolchain) -> Result<Vec<Target>> {
    let mut targets = Vec::new();
    for &arch in settings.arch.iter().filter(|_| settings.backend == Backend::Asm) {
        let levels = if arch == Arch::Amd64 { &settings.cpu[..] } else { &[1] };
        targets.extend(levels.iter().map(|&level| Target { arch, level }));
    }
    for target in &targets {
        require(toolchain, target.triple(), target.arch.name(), "arch")?;
    }
    Ok(targets)
}

fn platforms(
    settings: &Settings,
    toolchain: &Toolchain,
    images: &[Target],
) -> Result<Vec<Platform>> {
    let platforms = match settings.backend == Backend::Cgo && settings.cgo_targets.is_empty() {
        true => Platform::all(&[Platform::for_host(&toolchain.host)])?,
        false => Platform::all(&settings.cgo_targets)?,
    };
    for Platform { triple, os, arch } in &platforms {
        let has_assembly = crate::machine::SYSTEMS.contains(os);
        if has_assembly && images.iter().any(|image| image.arch.name() == *arch) {
            bail!(
                "{triple} is in `cgo-targets`, but `arch` already covers {os}/{arch}: \
                 remove one of the two, or set `backend = \"cgo\"`"
            );
        }
        require(toolchain, triple, triple, "cgo-targets")?;
    }
    Ok(platforms)
}

fn require(toolchain: &Toolchain, triple: &str, name: &str, setting: &str) -> Result<()> {
    anyhow::ensure!(
        toolchain.has_target(triple),
        "Rust's standard library for {name} is not installed: run `rustup target add {triple}`, \
         or leave {name} out of `{setting}` in [package.metadata.rustgo]\n{}",
        toolchain.whereabouts()
    );
    Ok(())
}
