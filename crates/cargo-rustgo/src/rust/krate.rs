//! The user's crate, as its `Cargo.toml` describes it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use toml::{Table, Value};

use crate::{files, watch};

/// The crate behind a Go package.
pub struct Crate {
    /// Its folder, resolved.
    pub folder: PathBuf,
    /// Its `Cargo.toml`.
    pub manifest: Table,
    /// The state of that file before it was read.
    pub manifest_state: String,
    /// What it calls its dependency on `rustgo`.
    pub dependency: String,
    /// Where it expects that dependency, if by path.
    pub dependency_folder: Option<PathBuf>,
}

impl Crate {
    /// Reads the crate in `folder`.
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join("Cargo.toml");
        ensure!(
            path.is_file(),
            "there is no {}: run `rustgo init` to start a crate, or name yours with --crate",
            path.display()
        );
        let manifest_state = watch::state(&path)?;
        let manifest = read_toml(&path)?;
        ensure!(
            manifest.contains_key("package"),
            "{} has no [package]: name the workspace's member with --crate",
            path.display()
        );
        let folder = files::resolve(folder)?;
        let dependencies = manifest.get("dependencies").and_then(Value::as_table);
        for (name, entry) in dependencies.into_iter().flatten() {
            let (base, entry) = inherit(&folder, name, entry)?;
            if entry.get("package").and_then(Value::as_str).unwrap_or(name) == "rustgo" {
                let dependency_folder =
                    entry.get("path").and_then(Value::as_str).map(|p| base.join(p));
                let dependency = name.clone();
                return Ok(Crate {
                    folder,
                    manifest,
                    manifest_state,
                    dependency,
                    dependency_folder,
                });
            }
        }
        anyhow::bail!(
            "{} does not depend on rustgo: add this line under [dependencies]\n    \
             rustgo = {{ path = \"rustgo_support/rustgo\" }}",
            path.display()
        )
    }
}

/// Follows `workspace = true` to the real entry, and the folder that its paths start from.
fn inherit(folder: &Path, name: &str, entry: &Value) -> Result<(PathBuf, Value)> {
    if entry.get("workspace").is_some()
        && let Some((root, workspace)) = nearest_workspace(folder)?
        && let Some(entry) = workspace.get("dependencies").and_then(|all| all.get(name))
    {
        return Ok((root, entry.clone()));
    }
    Ok((folder.to_owned(), entry.clone()))
}

/// Finds the first `[workspace]` in or above `folder`, and the folder that has it.
pub fn nearest_workspace(folder: &Path) -> Result<Option<(PathBuf, Value)>> {
    for root in folder.ancestors().filter(|root| root.join("Cargo.toml").is_file()) {
        if let Some(workspace) = read_toml(&root.join("Cargo.toml"))?.remove("workspace") {
            return Ok(Some((root.to_owned(), workspace)));
        }
    }
    Ok(None)
}

/// Parses a TOML file.
pub fn read_toml(path: &Path) -> Result<Table> {
    files::read_text(path)?.parse().with_context(|| format!("in {}", path.display()))
}
