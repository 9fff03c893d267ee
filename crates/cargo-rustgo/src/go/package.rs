//! The hand-written part of a Go package.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use super::scan::{self, Declarations};
use super::source::Source;
use crate::files;
use crate::output::header;

const KEYWORDS: &str = "break case chan const continue default defer else fallthrough for func go \
    goto if import interface map package range return select struct switch type var";

/// A Go package, without the files that the tool wrote.
pub struct Package {
    /// Its folder, resolved.
    pub folder: PathBuf,
    /// Its name: from its files, else from its folder.
    pub name: String,
    /// The arguments of its `//go:generate … rustgo generate` lines.
    pub directives: Vec<String>,
    /// What each file that shares the package's scope declares.
    files: BTreeMap<String, Declarations>,
}

impl Package {
    /// Reads the Go files in `folder`.
    pub fn read(folder: &Path) -> Result<Self> {
        let folder = files::resolve(folder)?;
        let (mut all, mut directives) = (BTreeMap::new(), Vec::new());
        for name in files::names(&folder)? {
            let path = folder.join(&name);
            if !name.ends_with(".go") || name.starts_with(['.', '_']) || !path.is_file() {
                continue;
            }
            if header::marks_file(&path)? {
                continue;
            }
            let source = files::read_text(&path)?;
            ensure!(
                source.contains('\n') || !source.contains('\r'),
                "{name} ends its lines with CR alone, which Go cannot read: save it with LF or CRLF"
            );
            directives.extend(source.lines().filter_map(directive));
            if !source.lines().any(|line| line.trim_end() == "//go:build ignore") {
                all.insert(name, scan::declarations(&source));
            }
        }
        let name = declared_name(&all)?.unwrap_or_else(|| name_for_folder(&folder));
        all.retain(|_, file| file.package.as_ref() == Some(&name));
        Ok(Package { folder, name, directives, files: all })
    }

    /// Whether any file declares the package.
    pub fn has_files(&self) -> bool {
        self.files.keys().any(|name| !name.ends_with("_test.go"))
    }

    /// The names that its files declare.
    pub fn taken(&self) -> BTreeSet<String> {
        self.files.values().flat_map(|file| file.names.iter().cloned()).collect()
    }

    /// Every name that generated code could clash with, and the file that has it.
    pub fn claims(&self) -> BTreeMap<&str, &str> {
        let mut claims = BTreeMap::new();
        for (file, found) in &self.files {
            let names = found.names.iter().chain(&found.members).chain(&found.imports);
            claims.extend(names.map(|name| (name.as_str(), file.as_str())));
        }
        claims
    }

    /// Fails if the package uses cgo, which Go does not allow beside assembly.
    pub fn check_takes_assembly(&self) -> Result<()> {
        match self.files.iter().find(|(_, found)| found.uses_cgo) {
            Some((file, _)) => bail!(
                "{file} imports \"C\", and Go allows no assembly in a package that uses cgo: \
                 move that file, or the crate, to a package of its own, or set `backend = \"cgo\"`"
            ),
            None => Ok(()),
        }
    }

    /// Reports the names that both the package and the `generated` files use, before Go would.
    pub fn check_clashes(&self, generated: &[Source]) -> Result<()> {
        let (claims, taken) = (self.claims(), self.taken());
        let mut clashes = BTreeSet::new();
        for needs in generated.iter().map(|source| source.body.needs()) {
            // Two files may import the same name.
            let imports = needs.imports.iter().map(|import| import.name);
            let imports = imports.filter(|name| taken.contains(*name));
            for name in needs.declares.iter().map(String::as_str).chain(imports) {
                clashes.extend(claims.get(name).map(|file| format!("\n    {name}, in {file}")));
            }
        }
        ensure!(
            clashes.is_empty(),
            "the generated code needs names that the package already uses:{}\n\
             Rename them there, or give the exports other names with #[rustgo::export(name = \"…\")].",
            String::from_iter(clashes)
        );
        Ok(())
    }
}

/// The arguments of a line that runs the generator. `cmd/rustgo` reads them in the same way.
fn directive(line: &str) -> Option<String> {
    let mut words =
        line.strip_prefix("//go:generate")?.strip_prefix([' ', '\t'])?.split_whitespace();
    words.find(|word| word.contains("rustgo"))?;
    words.find(|word| *word == "generate")?;
    Some(["generate"].into_iter().chain(words).collect::<Vec<_>>().join(" "))
}

fn declared_name(files: &BTreeMap<String, Declarations>) -> Result<Option<String>> {
    let mut names = BTreeMap::new();
    for (file, found) in files {
        let Some(name) = found.package.as_deref() else { continue };
        let external = file.ends_with("_test.go").then(|| name.strip_suffix("_test")).flatten();
        names.entry(external.unwrap_or(name)).or_insert(file);
    }
    // Programs that a build tag keeps out of a library, such as generators.
    if names.len() > 1 {
        names.remove("main");
    }
    let listed: Vec<_> = names.iter().map(|(name, file)| format!("{name} ({file})")).collect();
    ensure!(names.len() <= 1, "the folder holds packages {}: keep one", listed.join(" and "));
    Ok(names.into_keys().next().map(str::to_owned))
}

/// Makes a package name from a folder's: `go-My.lib/v2` gives `gomylib`.
fn name_for_folder(folder: &Path) -> String {
    let is_version = |name: &str| name.strip_prefix('v').is_some_and(|n| n.parse::<u32>().is_ok());
    let mut names = folder.iter().rev().map(|name| name.to_string_lossy());
    let name = names.find(|name| !is_version(name)).unwrap_or_default().to_lowercase();
    let is_letter = |c: char| c.general_category_group() == GeneralCategoryGroup::Letter;
    let name = name.replace(|c: char| !(is_letter(c) || c.is_ascii_digit() || c == '_'), "");
    let usable = name.starts_with(char::is_alphabetic)
        && !name.ends_with("_test")
        && !KEYWORDS.split(' ').chain(["main", "init"]).any(|reserved| reserved == name);
    if usable { name } else { format!("pkg{}", name.replace('_', "")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_give_usable_names() {
        for (folder, name) in [
            ("/x/go-My.lib/v2", "gomylib"),
            ("/x/café au lait", "caféaulait"),
            ("/x/नाम", "नम"),
            ("/x/3d", "pkg3d"),
            ("/x/type", "pkgtype"),
            ("/x/a_test", "pkgatest"),
            ("/", "pkg"),
        ] {
            assert_eq!(name_for_folder(Path::new(folder)), name);
        }
    }

    #[test]
    fn directives_do_not_depend_on_how_the_tool_is_run() {
        for tool in ["go tool rustgo", "cargo rustgo", "go run example.com/rustgo/cmd/rustgo@v1"] {
            let line = format!("//go:generate {tool}  generate --cpu v3 ");
            assert_eq!(directive(&line).as_deref(), Some("generate --cpu v3"));
        }
        assert_eq!(directive("//go:generate\trustgo generate").as_deref(), Some("generate"));
        assert_eq!(directive("//go:generate stringer generate"), None);
    }

    #[test]
    fn fuzz_directives() {
        crate::fuzz::run(1000, |input| {
            let line =
                crate::fuzz::splice(input, "//go:generate go tool rustgo generate --cpu v3")?;
            if let Some(found) = directive(&line) {
                assert!(found.starts_with("generate") && !found.contains(['\n', '\r']));
                assert_eq!(directive(&format!("//go:generate rustgo {found}")), Some(found));
            }
            Ok(())
        });
    }
}
