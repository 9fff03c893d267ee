//! Tells git and code hosts which files are generated.

use std::path::Path;

use anyhow::Result;

use super::{File, header};
use crate::{files, terminal};

/// The file's name.
pub const NAME: &str = ".gitattributes";

const TEXT: &str = "\
rustgo_* linguist-generated text eol=lf
rustgo_*.s -diff
rustgo_*.h -diff
rustgo_*.a binary
**/rustgo_support/** linguist-generated
";

/// The file for the package in `folder`, unless the user keeps their own there.
pub fn file(folder: &Path) -> Result<Option<File>> {
    let path = folder.join(NAME);
    if !path.exists() || header::marks_file(&path)? {
        return Ok(Some(File { name: NAME.to_owned(), text: TEXT.to_owned() }));
    }
    if !files::read_text(&path)?.contains("rustgo_") {
        terminal::note(
            "to mark the output as generated, add `rustgo_* linguist-generated` to your .gitattributes",
        );
    }
    Ok(None)
}
