//! The Go module around a package.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::entry::MODULE;
use crate::files;

/// A `go.mod` file.
pub struct Module {
    /// The folder that has it.
    pub root: PathBuf,
    /// Its words, without comments and quotes.
    words: Vec<String>,
}

impl Module {
    /// Finds the module that holds `folder`.
    pub fn find(folder: &Path) -> Result<Option<Self>> {
        let Some(root) = folder.ancestors().find(|root| root.join("go.mod").is_file()) else {
            return Ok(None);
        };
        let text = files::read_text(&root.join("go.mod"))?;
        let code = text.lines().filter_map(|line| line.split("//").next());
        let words =
            code.flat_map(str::split_whitespace).map(|word| word.trim_matches('"').to_owned());
        Ok(Some(Module { root: root.to_owned(), words: words.collect() }))
    }

    /// The import path of the package in `folder`.
    pub fn import_path(&self, folder: &Path) -> String {
        let path = self.words.iter().skip_while(|word| *word != "module").nth(1);
        format!("{}/{}", path.map_or("", String::as_str), files::relative(folder, &self.root))
    }

    /// Whether `go tool rustgo` works in it.
    pub fn has_tool(&self) -> bool {
        self.words.contains(&format!("{MODULE}/cmd/rustgo"))
    }

    /// Whether it knows where the runtime package is.
    pub fn has_runtime(&self) -> bool {
        self.words.iter().any(|word| word == MODULE)
    }
}
