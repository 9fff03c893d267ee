//! The C library beyond the OS layer: musl, and the files of `rustgo-libc` that fit it to an image.
//!
//! Only the files that an image needs are fetched and compiled, so most crates need no C compiler.

mod compile;
mod headers;
mod index;
mod sources;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::Result;

use self::compile::Workshop;
use self::sources::Sources;
use super::c_compiler::Choice;
use super::toolchain::Toolchain;
use super::{Target, support};
use crate::files;
use crate::output::notices::Notice;
use crate::symbols::{self, Symbols};

const NAME: &str = "rustgo-libc";

/// The part of the library that one image takes.
#[derive(Default)]
pub struct Selection {
    /// Object files, with the names that each defines.
    pub objects: BTreeMap<PathBuf, BTreeSet<String>>,
    /// Names that stand for others.
    pub aliases: BTreeMap<String, String>,
    /// musl's licence, if there are objects.
    pub notice: Option<Notice>,
}

impl Selection {
    /// Adds what defines the `wanted` names, and all that it needs in turn, but for the names that
    /// are `provided`. A name that the library lacks is left for the caller to report.
    pub fn extend(
        &mut self,
        toolchain: &Toolchain,
        compiler: &Choice,
        target: Target,
        wanted: &BTreeSet<String>,
        provided: &BTreeSet<String>,
    ) -> Result<()> {
        let known = aliases();
        let resolve = |name: &String| match known.get(name.as_str()) {
            Some(&real) => self.aliases.entry(name.clone()).or_insert(real.to_owned()).clone(),
            None => name.clone(),
        };
        let mut wanted: BTreeSet<_> = wanted.iter().map(resolve).collect();
        wanted.retain(|name| !provided.contains(name) && !self.defines(name));
        if wanted.is_empty() {
            return Ok(());
        }

        // Images are linked side by side. Only another process is worth a note about waiting.
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock();
        let home = files::cache()?.join("libc");
        let _lock = files::lock(&home)?;
        let sources = Sources::get(toolchain, &home.join("source"))?;
        let mut candidates = index::read(&sources, target.arch)?;
        wanted.retain(|name| candidates.contains_key(name));
        if wanted.is_empty() {
            return Ok(());
        }

        let workshop = Workshop::open(compiler, target, &sources, &home, &wanted)?;
        while !wanted.is_empty() {
            // The index only guesses, so a name may take several rounds.
            let mut next = |name: &String| Some((name.clone(), candidates.get_mut(name)?.pop()?));
            let tries: Vec<_> = wanted.iter().filter_map(&mut next).collect();
            let objects = workshop.compile(tries.iter().map(|(_, source)| source).collect())?;
            wanted = tries.iter().map(|(name, _)| name.clone()).collect();
            for (name, source) in &tries {
                let symbols = Symbols::of_object(&objects[source])?;
                if symbols.defined.contains(name) && !self.defines(name) {
                    self.objects.insert(objects[source].clone(), symbols.defined);
                    wanted.extend(symbols.undefined);
                }
            }
            wanted.retain(|name| !provided.contains(name) && !self.defines(name));
        }
        if !self.objects.is_empty() {
            self.notice = Some(sources.notice()?);
        }
        Ok(())
    }

    /// What compiled the objects.
    pub fn compilers(&self) -> Result<BTreeSet<String>> {
        let objects = self.objects.keys().map(std::fs::read).collect::<Result<Vec<_>, _>>()?;
        Ok(objects.iter().flat_map(|bytes| symbols::compilers(bytes)).collect())
    }

    fn defines(&self, name: &str) -> bool {
        self.objects.values().any(|names| names.contains(name))
    }
}

fn aliases() -> BTreeMap<&'static str, &'static str> {
    table("src/aliases.txt").filter_map(|line| line.split_once(' ')).collect()
}

/// The lines of one of the crate's tables, less comments.
fn table(path: &str) -> impl Iterator<Item = &'static str> {
    support::text(NAME, path).lines().filter(|line| !line.starts_with('#'))
}
