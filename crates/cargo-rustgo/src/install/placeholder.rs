//! Empty files that stand in for outdated Go files while `go generate` runs.
//!
//! It lists a package's files first, and fails if one is gone when it comes to read it. It does not
//! list a placeholder, so the next run removes that.

use std::collections::BTreeSet;
use std::env;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::files;
use crate::output::{Artifact, File, header};

/// All that follows the header. `cmd/rustgo` knows it too.
const TEXT: &str = "\
// This file is out of use. The next `go generate` removes it.

//go:build ignore

package ignore
";

/// The placeholders that the package in `folder` needs beside the files `generated`.
pub fn needed(folder: &Path, generated: &[Artifact], rustc: &str) -> Result<Vec<Artifact>> {
    if ["GOFILE", "GOLINE"].iter().any(|name| env::var_os(name).is_none()) {
        return Ok(Vec::new());
    }
    let mut outdated = header::marked_files(folder)?;
    outdated.retain(|name| name.ends_with(".go") && generated.iter().all(|f| f.name != *name));
    if !outdated.is_empty()
        && let Some(listed) = listed_by_go(folder)
    {
        outdated.retain(|name| listed.contains(name));
    }
    let placeholder = |name| header::add(File { name, text: TEXT.to_owned() }, rustc);
    Ok(outdated.into_iter().map(placeholder).collect())
}

/// The files that `go generate` reads, unless Go cannot tell.
fn listed_by_go(folder: &Path) -> Option<BTreeSet<String>> {
    let format = "-f={{range .GoFiles}}{{println .}}{{end}}{{range .CgoFiles}}{{println .}}{{end}}";
    let answer =
        Command::new("go").args(["list", "-e", "-find", format]).current_dir(folder).output();
    let answer = answer.ok().filter(|answer| answer.status.success())?;
    Some(String::from_utf8_lossy(&answer.stdout).lines().map(str::to_owned).collect())
}

/// Whether the generated file at `path` is a placeholder.
pub fn is_at(path: &Path) -> Result<bool> {
    let is_go = path.extension().is_some_and(|extension| extension == "go");
    Ok(is_go && files::read_text(path)?.split_once("\n\n").is_some_and(|(_, text)| text == TEXT))
}
