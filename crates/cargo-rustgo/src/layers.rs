//! Keeps the imports between the generator's modules running one way.

use std::path::Path;

use crate::files;

/// A module may import only those on earlier lines.
const LAYERS: [&str; 9] = [
    "arch entry fuzz llvm symbols terminal",
    "files settings",
    "layers output watch",
    "go rust",
    "api install machine",
    "cgo",
    "pipeline",
    "commands",
    "cli",
];

fn layer(module: &str) -> Option<usize> {
    LAYERS.iter().position(|line| line.split(' ').any(|name| name == module))
}

/// The top-level modules that `source` names from the crate's root.
fn imports(source: &str) -> Vec<&str> {
    let first_word =
        |text| str::trim_start(text).split(|c: char| !c.is_alphanumeric() && c != '_').next();
    let mut names = Vec::new();
    for path in source.split(concat!("crate", "::")).skip(1) {
        let Some(group) = path.strip_prefix('{') else {
            names.extend(first_word(path));
            continue;
        };
        let (mut depth, group) = (0, group.split(';').next().unwrap_or_default());
        let items = group.split(|c| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            c == ',' && depth == 0
        });
        names.extend(items.filter_map(first_word));
    }
    names
}

fn sources(path: &Path) -> String {
    match path.is_dir() {
        true => files::names(path).unwrap().iter().map(|name| sources(&path.join(name))).collect(),
        false if path.extension().is_some_and(|e| e == "rs") => files::read_text(path).unwrap(),
        false => String::new(),
    }
}

#[test]
fn every_form_of_import_is_seen() {
    let source = "use $::a::B; $::c::d(); use $::{e::{F, G},\n h};".replace('$', "crate");
    assert_eq!(imports(&source), ["a", "c", "e", "h"]);
}

#[test]
fn imports_run_one_way() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for name in files::names(&root).unwrap() {
        let (module, source) = (name.trim_end_matches(".rs"), sources(&root.join(&name)));
        if module == "main" || source.is_empty() {
            continue;
        }
        let own = layer(module).unwrap_or_else(|| panic!("add `{module}` to LAYERS"));
        for other in imports(&source).into_iter().filter(|other| *other != module) {
            assert!(layer(other).is_none_or(|at| at < own), "`{module}` may not import `{other}`");
        }
    }
}
