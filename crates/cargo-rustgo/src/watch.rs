//! Identifies files and folders, so that `check` can tell when they have changed.

use std::path::Path;

use anyhow::Result;

use crate::files;

/// The state of a path at which there is nothing.
pub const ABSENT: &str = "absent";

/// Identifies what is at `path`: a file by its contents, a folder by its names, or nothing.
pub fn state(path: &Path) -> Result<String> {
    if path.is_dir() {
        return Ok(files::digest(watched_names(path)?.join("\n")));
    }
    if !path.exists() {
        return Ok(ABSENT.to_owned());
    }
    Ok(files::read_if_present(path)?.map_or(ABSENT.to_owned(), |bytes| state_of(&bytes)))
}

/// Identifies a file's contents, however git and editors on Windows have saved them.
pub fn state_of(bytes: &[u8]) -> String {
    files::digest(files::plain(bytes))
}

/// The names in a watched folder, without those that building and editing leave there.
pub fn watched_names(folder: &Path) -> Result<Vec<String>> {
    let mut names = files::names(folder)?;
    names.retain(|name| !name.starts_with('.') && !name.starts_with("rustgo_") && name != "target");
    Ok(names)
}
