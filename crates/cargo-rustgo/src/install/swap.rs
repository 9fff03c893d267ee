//! Replaces a package's generated files, all or nothing.
//!
//! Every new file is first written under a name that Go ignores, so a full disk changes nothing.
//! Renaming them takes several steps, and Go code of one build must never run with the machine
//! code of another. So meanwhile the package holds a file that does not compile.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::manifest::{self, Manifest};
use crate::files;
use crate::output::{Artifact, File, header};

const DRAFT: &str = ".rustgo-draft-";
const BARRIER: &str = "rustgo_incomplete.go";

/// One change to the package's folder. The process may die between any two.
enum Step<'a> {
    Draft(&'a Artifact),
    Publish(&'a Artifact),
    Remove(String),
}

/// Makes `generated` the only generated files of the Go package `package` in `folder`.
pub fn install(folder: &Path, package: &str, generated: &[Artifact], rustc: &str) -> Result<()> {
    run(folder, &plan(folder, generated, &barrier(package, rustc))?)
}

fn plan<'a>(
    folder: &Path,
    generated: &'a [Artifact],
    barrier: &'a Artifact,
) -> Result<Vec<Step<'a>>> {
    let mut outdated = owned(folder)?;
    let mut changed = Vec::new();
    let last = generated.iter().find(|file| file.name == BARRIER);
    for file in [barrier].into_iter().chain(generated.iter().filter(|file| file.name != BARRIER)) {
        let path = folder.join(&file.name);
        ensure!(
            outdated.contains(&file.name) || fs::symlink_metadata(&path).is_err(),
            "rustgo did not write {}, and needs its name: rename or delete it",
            path.display()
        );
        if files::read_if_present(&path)?.as_deref() != Some(&file.bytes) {
            changed.push(file);
        }
    }
    outdated.retain(|name| generated.iter().all(|file| file.name != *name));

    let mut steps: Vec<_> = drafts(folder)?.into_iter().map(Step::Remove).collect();
    if changed.iter().any(|file| file.name != BARRIER) || !outdated.is_empty() || last.is_some() {
        steps.extend(changed.iter().map(|file| Step::Draft(file)));
        steps.extend(changed.iter().map(|file| Step::Publish(file)));
        steps.extend(outdated.into_iter().filter(|name| name != BARRIER).map(Step::Remove));
        // The barrier's own placeholder must not replace it before the end.
        steps.extend(match last {
            Some(file) => vec![Step::Draft(file), Step::Publish(file)],
            None => vec![Step::Remove(BARRIER.to_owned())],
        });
    }
    Ok(steps)
}

fn run(folder: &Path, steps: &[Step]) -> Result<()> {
    let result = steps.iter().try_for_each(|step| step.take(folder));
    if result.is_err() {
        drafts(folder)?.iter().try_for_each(|name| files::remove(&folder.join(name)))?;
    }
    result
}

impl Step<'_> {
    fn take(&self, folder: &Path) -> Result<()> {
        let (file, result) = match self {
            Step::Draft(file) => (file, write_through(&draft(folder, file), &file.bytes)),
            Step::Publish(file) => {
                (file, files::rename(&draft(folder, file), &folder.join(&file.name)))
            }
            Step::Remove(name) => return files::remove(&folder.join(name)),
        };
        result.with_context(|| format!("cannot write {}", folder.join(&file.name).display()))
    }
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

fn barrier(package: &str, rustc: &str) -> Artifact {
    let message = "rustgo generate was interrupted: run it again";
    let text = format!("package {package}\n\nconst _ int = \"{message}\"\n");
    header::add(File { name: BARRIER.to_owned(), text }, rustc)
}

fn draft(folder: &Path, file: &Artifact) -> PathBuf {
    folder.join(format!("{DRAFT}{}", file.name))
}

fn drafts(folder: &Path) -> Result<Vec<String>> {
    Ok(files::names(folder)?.into_iter().filter(|name| name.starts_with(DRAFT)).collect())
}

fn write_through(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let mut file = fs::File::create(path)?;
    file.write_all(bytes)?;
    // Some file systems report a full disk only now.
    file.sync_all()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build(names: [&str; 3], version: &str) -> Vec<Artifact> {
        let file = |name: &str| File { name: format!("rustgo_{name}"), text: version.to_owned() };
        names.map(|name| header::add(file(name), "1.94.0")).into()
    }

    /// A package with an old build and a file of the user's, and a new build for it.
    fn package() -> (tempfile::TempDir, Vec<Artifact>) {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("rustgo_mine.go"), "package p").unwrap();
        install(folder.path(), "p", &build(["a.go", "b.s", "old.s"], "old"), "1.94.0").unwrap();
        (folder, build(["a.go", "b.s", "new.s"], "new"))
    }

    fn contents(folder: &Path) -> Vec<(String, String)> {
        let read = |name: String| (name.clone(), files::read_text(&folder.join(name)).unwrap());
        files::names(folder).unwrap().into_iter().map(read).collect()
    }

    #[test]
    fn death_at_any_step_never_leaves_a_mixture_that_compiles() {
        let (folder, new) = package();
        let (before, barrier) = (contents(folder.path()), barrier("p", "1.94.0"));
        let count = plan(folder.path(), &new, &barrier).unwrap().len();
        install(folder.path(), "p", &new, "1.94.0").unwrap();
        let after = contents(folder.path());
        let names: Vec<_> = after.iter().map(|(name, _)| name).collect();
        assert_eq!(names, ["rustgo_a.go", "rustgo_b.s", "rustgo_mine.go", "rustgo_new.s"]);

        for done in 0..count {
            let (folder, new) = package();
            let folder = folder.path();
            run(folder, &plan(folder, &new, &barrier).unwrap()[..done]).unwrap();
            let mut seen = contents(folder);
            seen.retain(|(name, _)| !name.starts_with('.'));
            assert!(seen == before || folder.join(BARRIER).exists(), "after {done} steps");
            install(folder, "p", &new, "1.94.0").unwrap();
            assert_eq!(contents(folder), after, "after {done} steps");
        }
    }

    #[test]
    fn the_barrier_gives_way_to_its_placeholder_last() {
        let (folder, mut new) = package();
        let (folder, barrier) = (folder.path(), barrier("p", "1.94.0"));
        new.insert(0, header::add(File { name: BARRIER.into(), text: "idle".into() }, "1.94.0"));
        let steps = plan(folder, &new, &barrier).unwrap();
        let (last, others) = steps.split_last().unwrap();
        run(folder, others).unwrap();
        assert_eq!(fs::read(folder.join(BARRIER)).unwrap(), barrier.bytes);
        last.take(folder).unwrap();
        assert_eq!(fs::read(folder.join(BARRIER)).unwrap(), new[0].bytes);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_full_disk_changes_nothing() {
        let (folder, new) = package();
        let (folder, barrier) = (folder.path(), barrier("p", "1.94.0"));
        let (before, steps) = (contents(folder), plan(folder, &new, &barrier).unwrap());
        std::os::unix::fs::symlink("/dev/full", draft(folder, &new[2])).unwrap();
        let error = format!("{:#}", run(folder, &steps).unwrap_err());
        assert!(error.contains("rustgo_new.s: No space left"), "{error}");
        assert_eq!(contents(folder), before);
    }
}
