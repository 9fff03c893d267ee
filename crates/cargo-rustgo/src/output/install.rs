//! Replaces a package's generated files, all or nothing.
//!
//! Every new file is first written under a name that Go ignores, so a full disk changes nothing.
//! Renaming them takes several steps, and Go code of one build must never run with the machine
//! code of another. So meanwhile the package holds a file that does not compile.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::header;
use super::manifest::{self, Manifest};
use crate::entry::File;
use crate::files;
use crate::go::package::Package;

const DRAFT: &str = ".rustgo-draft-";
const BARRIER: &str = "rustgo_incomplete.go";

/// Makes `generated` the package's only generated files.
pub fn install(package: &Package, generated: &[File], rustc: &str) -> Result<()> {
    let folder = &package.folder;
    let mut outdated = owned(folder)?;
    let mut changed = Vec::new();
    for file in generated {
        let path = folder.join(&file.name);
        ensure!(
            outdated.contains(&file.name) || fs::symlink_metadata(&path).is_err(),
            "rustgo did not write {}, and needs its name: rename or delete it",
            path.display()
        );
        if files::read_if_present(&path)?.as_deref() != Some(file.text.as_bytes()) {
            changed.push(file);
        }
    }
    outdated.retain(|name| name != BARRIER && generated.iter().all(|file| file.name != *name));

    remove_drafts(folder)?;
    if !changed.is_empty() || !outdated.is_empty() {
        let barrier = barrier(&package.name, rustc);
        let path = folder.join(BARRIER);
        ensure!(
            !path.exists() || header::marks_file(&path)?,
            "rustgo did not write {}, and needs its name: rename or delete it",
            path.display()
        );
        changed.insert(0, &barrier);
        if let Err(error) = changed.iter().try_for_each(|file| write_draft(folder, file)) {
            remove_drafts(folder)?;
            return Err(error);
        }
        for file in changed {
            let path = folder.join(&file.name);
            let renamed = fs::rename(draft(folder, file), &path);
            renamed.with_context(|| format!("cannot replace {}", path.display()))?;
        }
        outdated.iter().try_for_each(|name| files::remove(&folder.join(name)))?;
    }
    if header::marks_file(&folder.join(BARRIER))? {
        files::remove(&folder.join(BARRIER))?;
    }
    Ok(())
}

/// The files that the tool may replace: those with its header, and those that it listed and
/// that have since been emptied, as a crash can do.
fn owned(folder: &Path) -> Result<Vec<String>> {
    let mut owned = header::marked_files(folder)?;
    let listed = Manifest::read(folder).ok().flatten().unwrap_or_default().outputs.into_keys();
    let emptied = |name: &String| {
        header::is_generated_name(name)
            && !name.contains(['/', '\\'])
            && fs::metadata(folder.join(name)).is_ok_and(|file| file.len() == 0)
    };
    owned.extend(listed.chain([manifest::NAME.to_owned()]).filter(emptied));
    Ok(owned)
}

fn barrier(package: &str, rustc: &str) -> File {
    let message = "rustgo generate was interrupted: run it again";
    let text = format!("package {package}\n\nconst _ int = \"{message}\"\n");
    let mut file = File { name: BARRIER.to_owned(), text };
    header::add(&mut file, rustc);
    file
}

fn draft(folder: &Path, file: &File) -> PathBuf {
    folder.join(format!("{DRAFT}{}", file.name))
}

fn write_draft(folder: &Path, file: &File) -> Result<()> {
    let written = fs::File::create(draft(folder, file)).and_then(|mut draft| {
        draft.write_all(file.text.as_bytes())?;
        // Some file systems report a full disk only now.
        draft.sync_all()
    });
    written.with_context(|| format!("cannot write {}", folder.join(&file.name).display()))
}

fn remove_drafts(folder: &Path) -> Result<()> {
    let names = files::names(folder)?;
    names
        .iter()
        .filter(|name| name.starts_with(DRAFT))
        .try_for_each(|name| files::remove(&folder.join(name)))
}
