//! Compares the Go for each crate in `tests/golden` with the file beside it, so that a review shows
//! what a change does to the output. `RUSTGO_BLESS=1 cargo test golden` rewrites those files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::arch::Arch;
use crate::go::gofmt::Gofmt;
use crate::go::source::Source;
use crate::{api, machine};

/// The case that also shows how the entries are bound.
const WITH_BINDINGS: &str = "words";

/// Compiles a case, without optimising or linking it, and returns its export records.
fn records(case: &Path) -> Vec<u8> {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    // The `rustgo` crate's compile tests build the same dependencies there.
    let temporary = env::current_exe().unwrap().ancestors().nth(3).unwrap().join("tmp");
    let (project, target) = (temporary.join("golden"), temporary.join("cases/target"));
    let manifest = format!(
        "[package]\nname = \"case\"\nedition = \"2024\"\n[lib]\npath = {case:?}\n[dependencies]\n\
         rustgo = {{ path = {:?}, features = [\"image\"] }}\n[workspace]\n",
        crates.join("rustgo")
    );
    fs::create_dir_all(&project).unwrap();
    fs::write(project.join("Cargo.toml"), manifest).unwrap();
    fs::copy(crates.join("Cargo.lock"), project.join("Cargo.lock")).unwrap();
    let mut build = Command::new(env!("CARGO"));
    build.args(["build", "--quiet", "--offline", "--target-dir"]).arg(&target);
    assert!(build.current_dir(&project).status().unwrap().success(), "{}", case.display());
    machine::records(&target.join("debug/libcase.rlib")).unwrap()
}

fn bindings(entries: &[crate::entry::Entry]) -> Vec<Source> {
    let (archive, contents, os_archive, scratch) = Default::default();
    let toolchain = crate::rust::toolchain::Toolchain::find(Path::new(".")).unwrap();
    let builds =
        vec![machine::Build { arch: Arch::Amd64, level: 1, archive, contents, os_archive }];
    let (package, entries) = ("app".to_owned(), entries.to_vec());
    let job = machine::Job { package, entries, stack: 1 << 20, builds, toolchain, scratch };
    machine::go_files(&job)
}

fn generate(case: &Path) -> String {
    let api = api::generate(&records(case), &BTreeSet::new(), || Ok(0)).unwrap();
    let mut sources = api.sources;
    if case.file_stem().unwrap() == WITH_BINDINGS {
        sources.extend(bindings(&api.entries));
    }
    let mut files: Vec<_> = sources.iter().map(|source| source.file("app")).collect();
    let scratch = tempfile::tempdir().unwrap();
    Gofmt::find(".".as_ref()).unwrap().format(&mut files, scratch.path()).unwrap();
    files.iter().map(|file| format!("-- {} --\n{}", file.name, file.text)).collect()
}

#[test]
fn golden_files_are_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let cases: BTreeSet<PathBuf> = paths.filter(|path| path.extension().unwrap() == "rs").collect();
    assert!(!cases.is_empty());
    for case in cases {
        let (golden, text) = (case.with_extension("golden"), generate(&case));
        if env::var_os("RUSTGO_BLESS").is_some() {
            fs::write(&golden, &text).unwrap();
        }
        assert!(
            fs::read_to_string(&golden).is_ok_and(|old| old == text),
            "{} is out of date: run the test with RUSTGO_BLESS=1, and read `git diff`",
            golden.display()
        );
    }
}
