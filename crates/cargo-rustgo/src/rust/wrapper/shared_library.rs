//! Keeps rustc from linking a dependency that is also a shared library.
//!
//! Cargo builds every `crate-type` of a dependency, though only the Rust library is used. A shared
//! one needs the target's own linker and C library, which a host rarely has.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;

use crate::files;

/// Has a compiler command make only a Rust library. Cargo would build it again each time if the
/// shared one were missing, so that becomes an empty file.
pub fn leave_out(words: &mut [OsString]) -> Result<()> {
    let value = |flag: &str| Some(words.get(words.iter().position(|w| w == flag)? + 1)?.clone());
    // Cargo's questions about a target name every type, and no folder.
    let (Some(folder), Some(name), Some(triple)) =
        (value("--out-dir"), value("--crate-name"), value("--target"))
    else {
        return Ok(());
    };
    let suffix = words.iter().find_map(|word| word.to_str()?.strip_prefix("extra-filename="));
    let stem = format!("{}{}", name.display(), suffix.unwrap_or_default());
    for at in 1..words.len() {
        if words[at - 1] == "--crate-type" && (words[at] == "cdylib" || words[at] == "dylib") {
            words[at] = "rlib".into();
            for file in file_names(&stem, &triple.to_string_lossy()) {
                files::remove(&Path::new(&folder).join(&file))?;
                std::fs::write(Path::new(&folder).join(file), "")?;
            }
        }
    }
    Ok(())
}

fn file_names(stem: &str, triple: &str) -> Vec<String> {
    if triple.contains("-windows-") {
        vec![format!("{stem}.dll"), format!("lib{stem}.dll.a")]
    } else if triple.contains("-apple-") {
        vec![format!("lib{stem}.dylib")]
    } else {
        vec![format!("lib{stem}.so")]
    }
}
