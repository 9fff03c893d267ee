//! Compiles the C library's files, once for each compiler, into the user's cache.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread;

use anyhow::{Context, Error, Result, ensure};

use super::sources::{self, Sources};
use super::{NAME, headers};
use crate::rust::c_compiler::{Choice, Compiler};
use crate::rust::wrapper::cc::for_zig;
use crate::rust::{Target, support};
use crate::{files, terminal};

/// What musl's own build passes, and what an image needs: code that can be left out function by
/// function, and tables with which a panic passes through `qsort`. glibc's `regoff_t` is an `int`.
const FLAGS: &str = "-std=c99 -ffreestanding -nostdinc -D_XOPEN_SOURCE=700 -O2 -w \
    -fno-strict-aliasing -frounding-math -ffp-contract=off \
    -fPIC -ffunction-sections -fdata-sections -fasynchronous-unwind-tables \
    -D__DEFINED_regoff_t -Dregoff_t=int";

/// A compiler, and the folder for what it makes. The caller holds the cache's lock.
pub struct Workshop {
    compiler: Compiler,
    flags: String,
    includes: Vec<PathBuf>,
    folder: PathBuf,
}

impl Workshop {
    /// Takes the compiler, which the `wanted` names are the reason for.
    pub fn open(
        compiler: &Choice,
        target: Target,
        sources: &Sources,
        home: &Path,
        wanted: &BTreeSet<String>,
    ) -> Result<Self> {
        let compiler = compiler.clone().map_err(Error::msg).with_context(|| {
            let first = wanted.first().map_or("", String::as_str);
            format!("the crate calls `{first}`, which rustgo must compile from C")
        })?;
        let flags = format!("{FLAGS} {}", target.c_flags());
        let recipe = (support::digest(NAME), compiler.command(), &compiler.identity, &flags);
        let key = files::short_digest(format!("{recipe:?}"));
        let folder = home.join(format!("{}-{key}", target.arch.name()));

        let Sources { ours, musl } = sources;
        let machine = musl.join("arch").join(sources::machine(target.arch));
        headers::write(musl, &machine, &folder)?;
        let mut includes = vec![ours.join("include"), machine, folder.clone()];
        includes.extend(
            ["arch/generic", "src/include", "src/internal", "include", "src"].map(|f| musl.join(f)),
        );
        Ok(Workshop { compiler, flags, includes, folder })
    }

    /// Returns each source's object file, after compiling those that are not there yet.
    pub fn compile(&self, sources: BTreeSet<&PathBuf>) -> Result<BTreeMap<PathBuf, PathBuf>> {
        let objects: BTreeMap<_, _> =
            sources.into_iter().map(|source| (source.clone(), self.object(source))).collect();
        let absent: Vec<_> = objects.iter().filter(|(_, object)| !object.is_file()).collect();
        if !absent.is_empty() {
            terminal::step(format_args!("compiling {} files of the C library", absent.len()));
        }
        let workers = thread::available_parallelism().map_or(1, NonZero::get).min(absent.len());
        let queue = Mutex::new(absent);
        let next = || queue.lock().expect("no holder panics").pop();
        let work = || std::iter::from_fn(next).try_for_each(|(from, to)| self.run(from, to));
        thread::scope(|scope| {
            let threads: Vec<_> = (0..workers).map(|_| scope.spawn(work)).collect();
            threads.into_iter().try_for_each(|thread| thread.join().expect("no worker panics"))
        })?;
        Ok(objects)
    }

    /// Such as `stdio-fopen.o`. The names order the code, so they are the same on every machine.
    fn object(&self, source: &Path) -> PathBuf {
        let name = |path: &Path| path.file_stem().unwrap_or_default().display().to_string();
        let group = source.parent().map(name).unwrap_or_default();
        self.folder.join(format!("{group}-{}.o", name(source)))
    }

    fn run(&self, source: &Path, object: &Path) -> Result<()> {
        // An interrupted compiler must not leave a file that counts as finished.
        let partial = object.with_extension("partial.o");
        let mut command = self.compiler.command();
        let flags = self.flags.split_whitespace().map(Into::into).collect();
        command.args(if self.compiler.is_zig { for_zig(flags) } else { flags });
        for folder in &self.includes {
            command.arg("-I").arg(folder);
        }
        let answer = command.arg("-c").arg(source).arg("-o").arg(&partial).output();
        let answer = answer.context("cannot run the C compiler")?;
        ensure!(
            answer.status.success(),
            "the C compiler cannot build {}, which is part of the C library:\n{}\n\
             Use GCC or Clang, for Linux on that architecture.",
            source.display(),
            String::from_utf8_lossy(&answer.stderr).trim_end()
        );
        files::rename(&partial, object)
            .with_context(|| format!("cannot write {}", object.display()))
    }
}
