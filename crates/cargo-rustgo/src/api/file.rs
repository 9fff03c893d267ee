//! The state shared while the Go files are written, and their assembly.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::codec::Helpers;
use super::identifiers::{self, PREFIX};
use super::model::Exports;
use super::naming::Names;
use super::properties::Known;
use crate::entry::{Entry, Param, Schedule};
use crate::go::code::{Code, go};
use crate::go::source::Source;

pub struct Writer<'a> {
    pub exports: &'a Exports,
    pub known: &'a Known<'a>,
    pub names: Names,
    pub entries: Vec<Entry>,
    pub problems: Vec<String>,
    pub helpers: Helpers,
    /// The functions that hold the bodies of some wrappers.
    pub forwarders: Code,
    /// The variable of each internal entry, by symbol.
    internal: BTreeMap<String, String>,
}

impl<'a> Writer<'a> {
    pub fn new(exports: &'a Exports, known: &'a Known, names: Names) -> Self {
        let (entries, problems, helpers, forwarders, internal) = Default::default();
        Writer { exports, known, names, entries, problems, helpers, forwarders, internal }
    }

    /// A name for a variable that hides nothing in the package.
    pub fn local(&self, stem: &str) -> Code {
        let mut name = stem.to_owned();
        while self.names.is_generated(&name) {
            name.push('_');
        }
        go!("{name}")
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
            // One that takes a lock may have to wait, and is then called again with the same words.
            can_refuse: schedule != Schedule::Brief,
            schedule,
            internal: true,
        });
        variable
    }

    /// The entry that frees a result.
    pub fn free(&mut self) -> String {
        self.internal_entry("rustgo_free", "Free", &[Param::Bits, Param::Bits], 0, Schedule::Brief)
    }

    /// The entry that wakes the futures which wait for a flag.
    pub fn notify(&mut self) -> String {
        self.internal_entry("rustgo_notify", "Notify", &[Param::Bits], 0, Schedule::Auto)
    }

    /// The entry that frees an object's cell.
    pub fn release(&mut self) -> String {
        self.internal_entry("rustgo_release", "Release", &[Param::Bits], 0, Schedule::Auto)
    }

    /// Makes a file of `body`, unless the package hides a name that it uses.
    pub fn source(&self, file: &'static str, body: Code) -> Result<Source> {
        let needs = body.needs();
        for name in needs.imports.iter().map(|import| &import.name).chain(&needs.predeclared) {
            ensure!(
                !self.names.is_generated(name),
                "an export would be `{name}` in Go, which generated code needs for Go's own `{name}`: {}",
                super::naming::RENAME
            );
            ensure!(
                !self.names.package.has(name),
                "one of the package's own Go files declares `{name}`, which generated code needs for Go's own `{name}`: rename it"
            );
        }
        Ok(Source::new(file, body))
    }
}
