//! `rustgo check`.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::files;
use crate::go::package::Package;
use crate::install::manifest::Manifest;
use crate::pipeline::{self, Project};
use crate::rust::workbench::Mode;
use crate::settings::DEV;

/// Fails if the package in `folder` is not what `generate` would write.
pub fn run(folder: &Path, rebuild: bool) -> Result<()> {
    let package = Package::read(folder)?;
    let manifest = Manifest::read(&package.folder)?.with_context(|| {
        format!("nothing has been generated in {}: run `go generate`", folder.display())
    })?;
    ensure!(
        !manifest.flags.contains_key(DEV),
        "the package was generated with --dev, for one machine and without full optimisation: \
         run `go generate`"
    );
    let changes = manifest.changes(&package)?;
    ensure!(
        changes.is_empty(),
        "the generated files are out of date:\n    {}\nRun `go generate`.",
        changes.join("\n    ")
    );
    if rebuild { compare_with_rebuild(folder, manifest) } else { Ok(()) }
}

/// Anyone can edit the manifest along with a file, so only this shows that the code matches its source.
fn compare_with_rebuild(folder: &Path, manifest: Manifest) -> Result<()> {
    let project = Project::open(folder, manifest.flags)?;
    let (theirs, ours) = (&manifest.rustc, &project.toolchain.release);
    ensure!(
        theirs == ours,
        "the package was generated with Rust {theirs}, and this is {ours}, which gives other bytes: \
         run `rustup toolchain install {theirs}`, and set RUSTUP_TOOLCHAIN={theirs}"
    );
    let mut different = Vec::new();
    let generated = pipeline::compile(&project, Mode::Verify)?.generate()?;
    let list = |compilers: &BTreeSet<String>| Vec::from_iter(compilers.clone()).join("\n    ");
    ensure!(
        manifest.c_compilers == generated.manifest.c_compilers,
        "the package's C was compiled by\n    {}\nand here by\n    {}\nwhich gives other bytes: \
         name the first in CC_<target>, such as CC_x86_64_unknown_linux_gnu",
        list(&manifest.c_compilers),
        list(&generated.manifest.c_compilers)
    );
    for file in generated.files {
        let found = files::read_if_present(&folder.join(&file.name))?;
        // Git on Windows may have changed the line ends of text.
        let is_text = !file.name.ends_with(".a");
        if found
            .is_none_or(|bytes| file.bytes != if is_text { files::plain(&bytes) } else { bytes })
        {
            different.push(file.name);
        }
    }
    ensure!(
        different.is_empty(),
        "building the crate again gives other bytes for:\n    {}\n\
         Run `go generate` and review the difference.",
        different.join("\n    ")
    );
    Ok(())
}
