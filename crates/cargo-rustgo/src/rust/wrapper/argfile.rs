//! rustc's `@file` arguments, for commands that are too long for Windows.

use std::ffi::OsString;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::{env, process};

use anyhow::{Context, Result};

use crate::files;

/// Windows allows 32,767 characters, quotes included.
const LONGEST_COMMAND: usize = 24_000;

/// Replaces each `@file` with its lines, as rustc would.
pub fn expand(words: impl Iterator<Item = OsString>) -> Result<Vec<OsString>> {
    let mut expanded = Vec::new();
    for word in words {
        match word.to_str().and_then(|word| word.strip_prefix('@')) {
            Some(path) => expanded.extend(files::read_text(path.as_ref())?.lines().map(Into::into)),
            None => expanded.push(word),
        }
    }
    Ok(expanded)
}

/// A file of arguments, which is removed when this is dropped.
pub struct Argfile(PathBuf);

impl Argfile {
    /// If the command is too long, moves all from its first flag on into a file.
    pub fn shorten(words: &mut Vec<OsString>) -> Result<Option<Self>> {
        if words.iter().map(|word| word.len() + 1).sum::<usize>() <= LONGEST_COMMAND {
            return Ok(None);
        }
        let programs = words.iter().take_while(|word| !word.as_encoded_bytes().starts_with(b"-"));
        let text = words.split_off(programs.count()).join("\n".as_ref());
        let path = env::temp_dir().join(format!("rustgo-arguments-{}", process::id()));
        files::remove(&path)?;
        let argfile = Argfile(path);
        File::create_new(&argfile.0)
            .and_then(|mut file| file.write_all(text.as_encoded_bytes()))
            .with_context(|| format!("cannot write {}", argfile.0.display()))?;
        words.push(OsString::from_iter(["@".as_ref(), argfile.0.as_os_str()]));
        Ok(Some(argfile))
    }
}

impl Drop for Argfile {
    fn drop(&mut self) {
        let _ = files::remove(&self.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_command_goes_through_a_file() {
        let mut words: Vec<OsString> = ["sccache", "rustc", "--cfg", "é b"].map(Into::into).into();
        assert!(Argfile::shorten(&mut words).unwrap().is_none());
        words.resize(10_000, "-Cx".into());
        let whole = words.clone();
        let argfile = Argfile::shorten(&mut words).unwrap();
        assert_eq!((&words[..2], words.len()), (&whole[..2], 3));
        assert_eq!(expand(words.iter().cloned()).unwrap(), whole);
        drop(argfile);
        assert!(expand(words.into_iter()).is_err());
    }
}
