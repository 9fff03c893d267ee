//! The Go module around a package.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::MODULE;
use crate::files;

/// A `go.mod` file.
pub struct Module {
    /// The folder that has it.
    pub root: PathBuf,
    /// Its words, without comments, quotes and brackets.
    words: Vec<String>,
}

impl Module {
    /// Finds the module that holds `folder`.
    pub fn find(folder: &Path) -> Result<Option<Self>> {
        let Some(root) = folder.ancestors().find(|root| root.join("go.mod").is_file()) else {
            return Ok(None);
        };
        Ok(Some(Self::parse(root, &files::read_text(&root.join("go.mod"))?)))
    }

    fn parse(root: &Path, text: &str) -> Self {
        let code = text.lines().filter_map(|line| line.split("//").next());
        let separates = |c: char| c.is_whitespace() || "\"`()".contains(c);
        let words = code.flat_map(|line| line.split(separates)).filter(|word| !word.is_empty());
        Module { root: root.to_owned(), words: words.map(str::to_owned).collect() }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_path() {
        for text in ["module a/b//c", "module \"a/b\"\r\n", "// module x\nmodule (\n\ta/b\n)\n"] {
            assert_eq!(Module::parse("/m".as_ref(), text).import_path("/m/p".as_ref()), "a/b/p");
        }
    }

    #[test]
    fn fuzz_go_mod() {
        let sample =
            format!("module \"a/b\" // c\nrequire (\n{MODULE} v1\n)\ntool {MODULE}/cmd/rustgo");
        crate::fuzz::run(1000, |input| {
            let text = crate::fuzz::splice(input, &sample)?;
            let module = Module::parse("/m".as_ref(), &text);
            let path = module.import_path("/m/p".as_ref());
            assert!(text.contains(path.strip_suffix("/p").unwrap()) && !path.contains('"'));
            let commented =
                Module::parse("/m".as_ref(), &format!("//{}", text.replace('\n', "\n//")));
            assert!(!commented.has_tool() && !commented.has_runtime());
            Ok(())
        });
    }
}
