//! Guesses which file defines a name, without compiling any.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::sources::{self, Sources};
use crate::arch::Arch;
use crate::files;

/// Names that a header of musl's changes, and what the source calls them.
const RENAMED: [(&str, &str); 4] = [
    ("__fsmu8", "bittab"),
    ("__tre_mem_alloc_impl", "tre_mem_alloc_impl"),
    ("__tre_mem_destroy", "tre_mem_destroy"),
    ("__tre_mem_new_impl", "tre_mem_new_impl"),
];

/// For each name, the files that may define it, the likeliest last. Ours outrank musl's.
pub fn read(sources: &Sources, arch: Arch) -> Result<BTreeMap<String, Vec<PathBuf>>> {
    let musl = sources.musl.join("src");
    let mut paths = Vec::new();
    for folder in ["port", "glibc"] {
        paths.extend(list(&sources.ours.join(folder))?.into_values());
    }
    for pattern in super::table("src/musl.txt").flat_map(str::split_whitespace) {
        let (folder, wanted) = pattern.split_once('/').unwrap_or((pattern, "*"));
        let mut all = list(&musl.join(folder))?;
        // As in musl's own build, an architecture's file replaces the portable one.
        all.extend(list(&musl.join(folder).join(sources::machine(arch)))?);
        all.retain(|stem, _| {
            wanted.strip_suffix('*').map_or(stem == wanted, |s| stem.starts_with(s))
        });
        paths.extend(all.into_values());
    }

    let mut index = BTreeMap::<String, Vec<PathBuf>>::new();
    for path in &paths {
        let mut text = files::read_text(path)?;
        for included in text.clone().lines().filter_map(included_source) {
            let places = [musl.join(included), path.with_file_name(included)];
            if let Some(found) = places.iter().find(|place| place.is_file()) {
                text += &files::read_text(found)?;
            }
        }
        for name in names(&text) {
            let name = RENAMED.iter().find(|pair| pair.1 == name).map_or(name, |pair| pair.0);
            let candidates = index.entry(name.to_owned()).or_default();
            if candidates.last() != Some(path) {
                candidates.push(path.clone());
            }
        }
    }
    for (name, candidates) in &mut index {
        let is_named = |path: &Path| path.file_stem().is_some_and(|stem| stem == name.as_str());
        candidates.sort_by_key(|path| (path.starts_with(&sources.ours), is_named(path)));
    }
    Ok(index)
}

/// The C and assembly files in `folder`, if there is one, by their names less the extension.
fn list(folder: &Path) -> Result<BTreeMap<String, PathBuf>> {
    let names = if folder.is_dir() { files::names(folder)? } else { Vec::new() };
    let source = |name: &String| match name.rsplit_once('.')? {
        (stem, "c" | "s") => Some((stem.to_owned(), folder.join(name))),
        _ => None,
    };
    Ok(names.iter().filter_map(source).collect())
}

fn included_source(line: &str) -> Option<&str> {
    line.strip_prefix("#include \"")?.strip_suffix('"').filter(|path| path.ends_with(".c"))
}

/// The words on lines that may start a global definition, up to any body.
fn names(source: &str) -> impl Iterator<Item = &str> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let is_local =
        |line: &str| ["static ", "extern ", "typedef "].iter().any(|s| line.starts_with(s));
    source
        .lines()
        .filter(move |line| line.starts_with(is_word) && !is_local(line))
        .filter_map(|line| line.split('{').next())
        .flat_map(move |head| head.split(move |c| !is_word(c)))
        .filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_come_from_the_heads_of_definitions() {
        let source = "#include <a.h>\nstatic int b;\nint c(int d) { e(); }\nint *f = &g;\n\
                      \th();\nweak_alias(c, i);\n.global j\nj:\n// k";
        let names: Vec<_> = super::names(source).collect();
        assert_eq!(names, ["int", "c", "int", "d", "int", "f", "g", "weak_alias", "c", "i", "j"]);
    }
}
