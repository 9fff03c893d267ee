//! Chooses what the crate is linked with. A name is the crate's if it has one, else the OS
//! layer's, else the C library's.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::link::{self, Inputs, Linked};
use super::{Build, Job, load, symbolizer};
use crate::rust::Target;
use crate::rust::c_library::Selection;
use crate::symbols::Symbols;
use crate::{files, llvm};

/// The OS layer's own functions take blocks from its heap, and callers free them with these.
const HEAP: &str = "aligned_alloc calloc free malloc malloc_usable_size memalign posix_memalign \
    realloc valloc";

/// Links the image, again with more of the C library for as long as it lacks names that may be
/// there. Returns that part of the library too.
pub fn link(job: &Job, build: &Build) -> Result<(Linked, Selection)> {
    let target = Target { arch: build.arch, level: build.level };
    let scratch = job.scratch.join(target.to_string());
    let own = Symbols::of_archive(&build.archive, |_| true)?;
    let layer = Symbols::of_archive(&build.os_archive, |name| name.starts_with(b"rustgo_os"))?;
    // A weak definition, such as the compiler's `memcpy`, asks to give way.
    let replaced = own.strong.intersection(&layer.defined);
    let replaced = replaced.filter(|name| !HEAP.split_whitespace().any(|fixed| fixed == *name));
    let os_archive = without(job, &build.os_archive, replaced.collect(), &scratch)?;

    let archive = symbolizer::without(&build.archive, &scratch)?;
    let whole = build.contents.whole.iter().map(|object| symbolizer::without(object, &scratch));
    let whole: Vec<_> = whole.collect::<Result<_>>()?;

    let provided = &own.defined | &layer.defined;
    let (mut library, mut asked) = (Selection::default(), BTreeSet::new());
    loop {
        let trim = |(path, names): (&PathBuf, &BTreeSet<_>)| {
            without(job, path, names.intersection(&provided).collect(), &scratch)
        };
        let mut objects: Vec<_> = library.objects.iter().map(trim).collect::<Result<_>>()?;
        objects.extend_from_slice(&whole);
        // The OS layer goes first, so that its `memcpy` and maths win over the compiler's.
        let archives = [os_archive.as_path(), &archive];
        let inputs = Inputs { archives, objects: &objects, aliases: &library.aliases };
        let linked = link::link(job, build, &inputs)?;

        let missing = &load::missing_names(&linked)? - &asked;
        let before = (library.objects.len(), library.aliases.len());
        library.extend(&job.toolchain, &build.contents.c_compiler, target, &missing, &provided)?;
        if before == (library.objects.len(), library.aliases.len()) {
            return Ok((linked, library));
        }
        asked.extend(missing);
    }
}

/// An archive or object file like `path`, in which these names are private.
fn without(job: &Job, path: &Path, names: Vec<&String>, scratch: &Path) -> Result<PathBuf> {
    if names.is_empty() {
        return Ok(path.to_owned());
    }
    files::create_folder(scratch)?;
    let copy = scratch.join(path.file_name().unwrap_or_default());
    let objcopy = job.toolchain.llvm_tool("rust-objcopy", "llvm-objcopy")?;
    let answer = llvm::command(&objcopy)
        .args(names.iter().map(|name| format!("--localize-symbol={name}")))
        .args([path, &copy])
        .output()
        .with_context(|| format!("cannot run {}", objcopy.display()))?;
    let message = String::from_utf8_lossy(&answer.stderr);
    ensure!(answer.status.success(), "{} failed:\n{}", objcopy.display(), message.trim_end());
    Ok(copy)
}
