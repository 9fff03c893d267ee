//! The native code of a build: the libraries that build scripts make or find.
//!
//! rustc copies only a plain `static` library into its archive. It leaves any other for a linker,
//! which an image never meets, and which for cgo runs on the importer's machine. So we add those.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cargo_metadata::PackageId;
use object::read::archive::ArchiveFile;
use object::{Architecture, Object};

use super::cargo::Built;
use super::script::Script;
use crate::{files, symbols};

/// What `std` asks for. A folder of the system's libraries may be on a script's search path.
const SYSTEM: [&str; 10] =
    ["c", "dl", "gcc", "gcc_eh", "gcc_s", "m", "pthread", "rt", "stdc++", "util"];

/// One build's native code.
#[derive(Debug, Default)]
pub struct Native {
    /// The name of each of its members in the crate's archive, and whose it is.
    pub members: Vec<(String, PackageId)>,
    /// Object files that must be linked even if nothing refers to them, for their constructors.
    pub whole: Vec<PathBuf>,
    /// What compiled it.
    pub compilers: BTreeSet<String>,
    /// The architecture of each package's objects, with repeats.
    architectures: Vec<(Architecture, PackageId)>,
    /// The flags of the libraries that are still for a linker to find.
    pub flags: String,
    /// The objects that rustc has left out, each with its name.
    left_out: Vec<(String, Vec<u8>)>,
}

/// A static library or an object file.
struct Library {
    path: PathBuf,
    package: PackageId,
    is_bundled: bool,
    is_whole: bool,
}

impl Native {
    /// Reads the native code of the package `root`, as it was `built`. It writes into `scratch`.
    pub fn read(built: &Built, root: &PackageId, scratch: &Path) -> Result<Self> {
        let (libraries, flags) = find(built, root);
        let mut native = Native { flags, ..Native::default() };
        files::empty_folder(scratch)?;
        for Library { path, package, is_bundled, is_whole } in libraries {
            let objects = objects(&path).with_context(|| format!("cannot read {}", path.display()));
            for (name, bytes) in objects? {
                // Short, to fit a member's header, and of no other member.
                let ours = format!("n{:07}.o", native.members.len());
                native.compilers.extend(symbols::compilers(&bytes));
                let architecture = object::File::parse(&*bytes).map(|file| file.architecture());
                native.architectures.extend(architecture.map(|found| (found, package.clone())));
                if is_whole {
                    native.whole.push(scratch.join(&ours));
                    files::update(&scratch.join(&ours), &bytes)?;
                }
                native.members.push((ours.clone(), package.clone()));
                match is_bundled {
                    true => native.members.push((name, package.clone())),
                    false => native.left_out.push((ours, bytes)),
                }
            }
        }
        Ok(native)
    }

    /// A package whose objects are not for an image's `triple`. `CC` may have named the host's compiler.
    pub fn foreign(&self, triple: &str) -> Option<&PackageId> {
        let own =
            if triple.starts_with("x86_64") { Architecture::X86_64 } else { Architecture::Aarch64 };
        self.architectures.iter().find(|(found, _)| *found != own).map(|(_, package)| package)
    }

    /// The bytes of rustc's `archive` with what it has left out, if there is any.
    /// The index stays as it is: LLVM's linker does without it, and its objcopy writes a new one.
    pub fn complete(&self, archive: &Path) -> Result<Option<Vec<u8>>> {
        if self.left_out.is_empty() {
            return Ok(None);
        }
        let mut bytes = fs::read(archive)?;
        // Only GNU's format ends names with a slash. Its first member is the index, `/`.
        let end = if bytes.get(8) == Some(&b'/') { "/" } else { "" };
        for (name, data) in &self.left_out {
            let (name, size) = (format!("{name}{end}"), data.len());
            bytes.extend(
                format!("{name:<16}{0:<12}{0:<6}{0:<6}{1:<8}{size:<10}`\n", 0, 644).bytes(),
            );
            bytes.extend(data);
            bytes.resize(bytes.len().next_multiple_of(2), b'\n');
        }
        Ok(Some(bytes))
    }
}

/// The libraries that the scripts of a build name, and the linker flags that remain without them.
fn find(built: &Built, root: &PackageId) -> (Vec<Library>, String) {
    let scripts = || built.scripts.iter().filter(|script| script.is_for_target);
    // Cargo passes a script's link arguments on for its own package alone.
    let own = scripts().find(|script| script.run.package_id == *root);
    let arguments = own.map(Script::link_arguments).unwrap_or_default();

    let mut folders: Vec<_> =
        scripts().flat_map(|s| s.search_path().map(|path| (path, &s.run.package_id))).collect();
    folders.extend(
        arguments.iter().filter_map(|word| Some((word.strip_prefix("-L")?.as_ref(), root))),
    );
    // `name` is as a linker takes it after `-l`. Unless it is told otherwise, it prefers a shared one.
    let locate = |name: &str, is_static: bool| {
        let file = name.strip_prefix(':').map_or(format!("lib{name}.a"), str::to_owned);
        let (folder, package) = folders.iter().find(|(folder, _)| folder.join(&file).is_file())?;
        let has = |extension| folder.join(format!("lib{name}.{extension}")).exists();
        let is_shared =
            SYSTEM.contains(&name) || ["so", "dylib", "tbd", "dll.a"].into_iter().any(has);
        (is_static || !is_shared && file.ends_with(".a")).then(|| (folder.join(file), *package))
    };

    let mut libraries: Vec<Library> = Vec::new();
    let mut add = |path: PathBuf, package: &PackageId, is_bundled, is_whole| {
        if libraries.iter().all(|known| known.path != path) {
            libraries.push(Library { path, package: package.clone(), is_bundled, is_whole });
        }
    };
    let mut taken = BTreeSet::new();
    for script in scripts() {
        for link in script.run.linked_libs.iter().map(|text| Link::parse(text.as_str())) {
            if let Some((path, _)) = locate(&link.name, link.is_static) {
                add(path, &script.run.package_id, link.is_bundled, link.is_whole);
                taken.insert(format!("-l{}", link.name));
            }
        }
    }
    // What remains was named in a `#[link]` attribute, or is the system's.
    let mut flags: Vec<_> = built.libraries.split(' ').filter(|f| !taken.contains(*f)).collect();
    let mut take = |flag: &str| {
        let found = flag.strip_prefix("-l").and_then(|name| locate(name, false));
        found.map(|(path, package)| add(path, package, false, false)).is_some()
    };
    flags.retain(|flag| !take(flag));
    arguments.iter().for_each(|word| _ = take(word));
    for path in
        arguments.iter().map(PathBuf::from).filter(|path| path.is_absolute() && path.is_file())
    {
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("a") => add(path, root, false, false),
            Some("o") => add(path, root, false, true),
            _ => {}
        }
    }
    (libraries, flags.join(" "))
}

/// The value of a `rustc-link-lib` instruction: `[KIND[:MODIFIERS]=]NAME[:RENAME]`.
#[derive(Debug, PartialEq)]
struct Link {
    /// As a linker takes it after `-l`.
    name: String,
    is_static: bool,
    is_bundled: bool,
    is_whole: bool,
}

impl Link {
    fn parse(text: &str) -> Self {
        let (kind, name) = text.split_once('=').unwrap_or(("", text));
        let (kind, modifiers) = kind.split_once(':').unwrap_or((kind, ""));
        let has = |modifier| modifiers.split(',').any(|given| given == modifier);
        let name = name.split_once(':').map_or(name, |(_, renamed)| renamed);
        Link {
            name: if has("+verbatim") { format!(":{name}") } else { name.to_owned() },
            is_static: kind == "static",
            is_bundled: kind == "static" && !has("-bundle"),
            is_whole: has("+whole-archive"),
        }
    }
}

/// The name and bytes of each object in a library, or of an object file itself.
fn objects(path: &Path) -> Result<Vec<(String, Vec<u8>)>> {
    let bytes = fs::read(path)?;
    let Ok(archive) = ArchiveFile::parse(&*bytes) else { return Ok(vec![(String::new(), bytes)]) };
    let mut objects = Vec::new();
    for member in archive.members() {
        let member = member?;
        let name = String::from_utf8_lossy(member.name()).into_owned();
        let data = match member.is_thin() {
            true => fs::read(path.with_file_name("").join(&name))?,
            false => member.data(&*bytes)?.to_vec(),
        };
        objects.push((name, data));
    }
    Ok(objects)
}
