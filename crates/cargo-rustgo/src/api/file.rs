//! The state shared while the Go files are written, and their assembly.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use anyhow::{Result, ensure};

use super::codec::Helper;
use super::identifiers::{self, PACKAGES, PREFIX};
use super::model::Exports;
use super::naming::Names;
use super::rules::Traits;
use crate::entry::{Entry, Param, Schedule};
use crate::go::MODULE;
use crate::output::File;

pub struct Writer<'a> {
    pub exports: &'a Exports,
    pub traits: &'a Traits<'a>,
    pub names: Names,
    pub entries: Vec<Entry>,
    pub problems: Vec<String>,
    /// The name of each helper function that has been asked for, and those not yet written.
    pub helper_names: BTreeMap<Helper, String>,
    pub unwritten: VecDeque<Helper>,
    /// The functions that hold the bodies of some wrappers.
    pub relays: String,
    /// The variable of each internal entry, by symbol.
    internal: BTreeMap<String, String>,
}

impl<'a> Writer<'a> {
    pub fn new(exports: &'a Exports, traits: &'a Traits, names: Names) -> Self {
        let (entries, problems, helper_names, unwritten, relays, internal) = Default::default();
        Writer {
            exports,
            traits,
            names,
            entries,
            problems,
            helper_names,
            unwritten,
            relays,
            internal,
        }
    }

    /// Returns an unused name for the variable of the entry that users know as `name`.
    pub fn entry_variable(&mut self, name: &str) -> String {
        let stem = identifiers::camel(&name.replace(|c: char| !c.is_ascii_alphanumeric(), "_"));
        let usable =
            stem.starts_with(|c: char| c.is_ascii_lowercase()) && !stem.starts_with(PREFIX);
        self.names.package.fresh(&format!("{}{stem}Entry", if usable { "" } else { "x" }))
    }

    /// Returns the variable of an entry that serves generated code, which is added on first use.
    pub fn internal_entry(
        &mut self,
        symbol: &str,
        name: &str,
        params: &[Param],
        results: usize,
        schedule: Schedule,
    ) -> String {
        if let Some(variable) = self.internal.get(symbol) {
            return variable.clone();
        }
        let variable = self
            .names
            .package
            .fresh(&format!("{PREFIX}{}", name.replace(|c: char| !c.is_ascii_alphanumeric(), "")));
        self.internal.insert(symbol.into(), variable.clone());
        self.entries.push(Entry {
            symbol: symbol.into(),
            name: name.into(),
            variable: variable.clone(),
            arguments: Vec::new(),
            params: params.into(),
            results,
            can_refuse: results > 0,
            schedule,
            internal: true,
        });
        variable
    }

    /// The entry that frees a result.
    pub fn free(&mut self) -> String {
        self.internal_entry("rustgo_free", "Free", &[Param::Bits, Param::Bits], 0, Schedule::Brief)
    }

    /// Returns an expression for the object of type `name` whose cell is `word`.
    pub fn new_object(&mut self, name: &str, word: &str) -> String {
        let release =
            self.internal_entry("rustgo_release", "Release", &[Param::Bits], 0, Schedule::Auto);
        format!("rt.NewObject[{name}]({word}, {release})")
    }
}

/// Puts the package clause and the imports that `body` needs before it.
pub fn assemble(name: &str, package: &str, body: &str, taken: &BTreeSet<String>) -> Result<File> {
    let used = unqualified_names(body);
    for name in used.iter().filter(|name| identifiers::is_needed(name)) {
        ensure!(
            !taken.contains(*name),
            "one of the package's own Go files declares `{name}`, which generated code needs for Go's own `{name}`: rename it"
        );
    }
    let import = |package: &str| {
        if package == "rt" {
            format!("\n\t\"{MODULE}/rt\"\n")
        } else {
            format!("\t\"{package}\"\n")
        }
    };
    let imports: String =
        PACKAGES.into_iter().filter(|package| used.contains(package)).map(import).collect();
    let imports = if imports.is_empty() { imports } else { format!("import (\n{imports})\n\n") };
    Ok(File { name: name.into(), text: format!("package {package}\n\n{imports}{body}") })
}

/// The identifiers in generated code that follow no dot. A package's counts only before one.
fn unqualified_names(code: &str) -> BTreeSet<&str> {
    let mut found = BTreeSet::new();
    for line in code.lines().filter(|line| !line.trim_start().starts_with("//")) {
        let (mut start, mut quote, mut escaped) = (0, None, false);
        for (index, c) in line.char_indices().chain([(line.len(), ' ')]) {
            if quote.is_some() {
                quote = quote.filter(|&open| escaped || c != open);
                escaped = !escaped && c == '\\';
            } else if c.is_alphanumeric() || c == '_' {
                continue;
            } else {
                let word = &line[start..index];
                if !line[..start].ends_with('.') && (c == '.' || !PACKAGES.contains(&word)) {
                    found.insert(word);
                }
                quote = Some(c).filter(|c| matches!(c, '"' | '\''));
            }
            start = index + c.len_utf8();
        }
    }
    found
}
