//! File operations whose errors name the file.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::time::Duration;
use std::{env, process, thread};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

use crate::terminal;

/// Reads a file, or gives `None` if there is none.
pub fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}

/// Reads a text file, without its byte-order mark and with LF line ends.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let utf16 = bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff");
    anyhow::ensure!(!utf16, "{} is in UTF-16: save it as UTF-8", path.display());
    Ok(String::from_utf8_lossy(&plain(&bytes)).into_owned())
}

/// Undoes what editors and git do to text on Windows: a byte-order mark, and CRLF.
pub fn plain(bytes: &[u8]) -> Vec<u8> {
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    if !bytes.contains(&b'\r') {
        return bytes.to_vec();
    }
    let kept = |&(i, &byte): &(usize, &u8)| byte != b'\r' || bytes.get(i + 1) != Some(&b'\n');
    bytes.iter().enumerate().filter(kept).map(|(_, &byte)| byte).collect()
}

/// Gives a file these contents in one step, unless it has them. Reports whether it wrote.
pub fn update(path: &Path, contents: &[u8]) -> Result<bool> {
    if read_if_present(path)?.as_deref() == Some(contents) {
        return Ok(false);
    }
    create_folder(path.parent().expect("a file is in a folder"))?;
    let draft = path.with_file_name(format!(".rustgo-draft-{}", process::id()));
    let written = fs::write(&draft, contents).and_then(|()| rename(&draft, path));
    if written.is_err() {
        let _ = fs::remove_file(&draft);
    }
    written.with_context(|| format!("cannot write {}", path.display()))?;
    Ok(true)
}

/// Removes a file if it is there.
pub fn remove(path: &Path) -> Result<()> {
    match patiently(|| fs::remove_file(path)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        other => other.with_context(|| format!("cannot remove {}", path.display())),
    }
}

/// Gives a file another's name, in one step.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    patiently(|| fs::rename(from, to))
}

/// Windows refuses to replace or remove a file while an editor or virus scanner is reading it.
/// So this tries for two seconds there.
fn patiently(change: impl Fn() -> io::Result<()>) -> io::Result<()> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    let in_use =
        |e: &io::Error| matches!(e.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION));
    for pause in 0..11 {
        match change() {
            Err(error) if cfg!(windows) && in_use(&error) => {
                thread::sleep(Duration::from_millis(1 << pause));
            }
            other => return other,
        }
    }
    change()
}

/// Creates a folder and its parents.
pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot create {}", path.display()))
}

/// Makes `path` an empty folder. It must be one of the tool's own.
pub fn empty_folder(path: &Path) -> Result<()> {
    if path.exists() {
        fs::remove_dir_all(path).with_context(|| format!("cannot remove {}", path.display()))?;
    }
    create_folder(path)
}

/// Lists the names in a folder, sorted.
pub fn names(folder: &Path) -> Result<Vec<String>> {
    let list = || -> io::Result<Vec<String>> {
        let entries = fs::read_dir(folder)?;
        entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    };
    let mut names = list().with_context(|| format!("cannot read {}", folder.display()))?;
    names.sort();
    Ok(names)
}

/// Takes a folder for this process alone until the result is dropped, or the process dies.
pub fn lock(folder: &Path) -> Result<File> {
    create_folder(folder)?;
    let path = folder.join("lock");
    let failed = || format!("cannot lock {}", path.display());
    // Locks on Windows are mandatory, so another's may forbid truncating.
    let file = File::options().write(true).create(true).truncate(false).open(&path);
    let file = file.with_context(failed)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            terminal::note(format_args!(
                "waiting for another rustgo that uses {}",
                folder.display()
            ));
            file.lock().with_context(failed)?;
        }
        other => other.with_context(failed)?,
    }
    Ok(file)
}

/// The folder for what all of a user's packages share. `cmd/rustgo` finds the same one.
pub fn cache() -> Result<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    if let Some(folder) = variable("RUSTGO_CACHE") {
        return Ok(std::path::absolute(folder)?);
    }
    let base = if cfg!(windows) {
        variable("LocalAppData")
    } else if cfg!(target_os = "macos") {
        variable("HOME").map(|home| home.join("Library").join("Caches"))
    } else {
        variable("XDG_CACHE_HOME").or_else(|| variable("HOME").map(|home| home.join(".cache")))
    };
    Ok(base.context("there is no cache folder: set RUSTGO_CACHE to one")?.join("rustgo"))
}

/// Resolves links, as the working directory of a child process will have them.
pub fn resolve(path: &Path) -> Result<PathBuf> {
    // Windows resolves to `\\?\` paths, which C compilers refuse.
    let resolved = match cfg!(windows) {
        true => fs::metadata(path).and_then(|_| std::path::absolute(path)),
        false => fs::canonicalize(path),
    };
    resolved.with_context(|| format!("cannot open {}", path.display()))
}

/// Spells the absolute `path` from the folder `base`, with forward slashes.
pub fn relative(path: &Path, base: &Path) -> String {
    let mut parts = Vec::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(parts.pop()),
            part => parts.push(part),
        }
    }
    let shared = parts.iter().zip(base.components()).take_while(|(a, b)| *a == b).count();
    if shared == 0 {
        return path.to_string_lossy().replace('\\', "/");
    }
    let up = base.components().skip(shared).map(|_| "..".into());
    let down = parts[shared..].iter().map(|part| part.as_os_str().to_string_lossy());
    let steps: Vec<_> = up.chain(down).collect();
    if steps.is_empty() { ".".into() } else { steps.join("/") }
}

/// SHA-256, in hexadecimal.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A digest that is short enough for a file name.
pub fn short_digest(bytes: impl AsRef<[u8]>) -> String {
    digest(bytes)[..16].to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_keeps_a_lone_carriage_return() {
        assert_eq!(plain(b"\xef\xbb\xbfa\r\nb\rc\r"), b"a\nb\rc\r");
    }

    #[test]
    fn relative_paths_climb_and_descend() {
        let from = |path| relative(Path::new(path), Path::new("/a/b"));
        assert_eq!(from("/a/b/rust/src/../x.txt"), "rust/x.txt");
        assert_eq!(from("/a/c/d"), "../c/d");
        assert_eq!(from("/a/b"), ".");
    }
}
