//! A generated Go file, in parts.

use super::MODULE;
use super::code::{Code, Import};
use crate::output::File;

/// A Go file whose build line and imports are yet to be written.
#[derive(Clone, Debug)]
pub struct Source {
    /// Its name in the package's folder.
    pub name: &'static str,
    /// The build constraints that must all hold.
    pub constraints: Vec<String>,
    /// The C above its `import "C"`, if it has one.
    pub preamble: Option<String>,
    /// All that follows the imports.
    pub body: Code,
}

impl Source {
    /// A file for every platform.
    pub fn new(name: &'static str, body: Code) -> Source {
        Source { name, constraints: Vec::new(), preamble: None, body }
    }

    /// Limits it to the builds that meet `constraint`.
    pub fn only_if(mut self, constraint: impl Into<String>) -> Source {
        self.constraints.push(constraint.into());
        self
    }

    /// Writes it as a file of `package`. gofmt drops the spare parentheses of its build line.
    pub fn file(&self, package: &str) -> File {
        let mut text = String::new();
        if !self.constraints.is_empty() {
            text += &format!("//go:build ({})\n\n", self.constraints.join(") && ("));
        }
        text += &format!("package {package}\n\n");
        if let Some(preamble) = &self.preamble {
            text += &format!("/*\n{preamble}*/\nimport \"C\"\n\n");
        }
        let imports = &self.body.needs().imports;
        if !imports.is_empty() {
            let group = |own| imports.iter().filter(move |import| import.own == own).map(line);
            let (standard, own): (String, String) = (group(false).collect(), group(true).collect());
            text += &format!("import (\n{standard}\n{own})\n\n");
        }
        File { name: self.name.to_owned(), text: text + self.body.text() }
    }
}

fn line(&Import { own, path, name }: &Import) -> String {
    let alias = if path.rsplit('/').next() == Some(name) { "" } else { name };
    match own {
        false => format!("{alias} \"{path}\"\n"),
        true => format!(
            "// If this is missing, {MODULE} is too old for this package: update it with go get.\n\
             {alias} \"{MODULE}/{path}\"\n"
        ),
    }
}
