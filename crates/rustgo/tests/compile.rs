//! Checks each file in `cases` as a crate of its own, as `cargo check` would in a user's folder.
//!
//! A line that ends in `//~ text` must get an error that has this text in its message or notes. No
//! other line may get an error or a warning. A file that says `a limit of 3 exports` is checked as
//! the generator would build it, with that limit.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

/// Returns rustc's diagnostics for one case, each with the line that it points to.
fn check(case: &Path, source: &str) -> Vec<(usize, String)> {
    let edition = if source.contains("edition 2021") { "2021" } else { "2024" };
    let limited = source.contains("a limit of 3 exports");
    let (this, project) = (
        Path::new(env!("CARGO_MANIFEST_DIR")),
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("cases"),
    );
    let manifest = format!(
        "[package]\nname = \"case\"\nedition = \"{edition}\"\n[lib]\npath = {case:?}\n\
         [dependencies]\nrustgo = {{ path = {this:?} }}\n[workspace]\n"
    );
    fs::create_dir_all(&project).unwrap();
    fs::write(project.join("Cargo.toml"), manifest).unwrap();
    fs::copy(this.join("../Cargo.lock"), project.join("Cargo.lock")).unwrap();
    let output = Command::new(env!("CARGO"))
        .args(["check", "--quiet", "--offline", "--color=never", "--target-dir=target"])
        .args(limited.then_some("--features=rustgo/image"))
        .envs(limited.then_some(("RUSTGO_MAX_EXPORTS", "3")))
        .current_dir(&project)
        .output()
        .unwrap();

    let text = String::from_utf8(output.stderr).unwrap();
    let place = format!("{}:", case.file_name().unwrap().display());
    let locate = |diagnostic: &str| {
        let (_, position) =
            diagnostic.split_once(&place).filter(|_| !diagnostic.starts_with("note"))?;
        Some((position.split(':').next()?.parse().ok()?, diagnostic.to_owned()))
    };
    let found: Vec<_> = text.split("\n\n").filter_map(locate).collect();
    assert!(output.status.success() || !found.is_empty(), "{text}");
    found
}

/// Whether the error for an unsupported type names what users never write.
fn shows_internals(diagnostic: &str) -> bool {
    diagnostic.contains("no Go type for this") && diagnostic.contains("__private")
}

#[test]
fn cases_get_the_errors_that_they_name() {
    let mut faults = String::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")).unwrap() {
        let case = entry.unwrap().path();
        let source = fs::read_to_string(&case).unwrap();
        let found = check(&case, &source);
        let expected =
            |line: usize| source.lines().nth(line - 1)?.split_once("//~ ").map(|(_, text)| text);
        for (line, text) in
            (1..=source.lines().count()).filter_map(|line| Some((line, expected(line)?)))
        {
            // rustc quotes the line, and with it the expectation.
            let says = |diagnostic: &str| {
                diagnostic.lines().any(|part| !part.contains("//~") && part.contains(text))
            };
            if !found.iter().any(|(at, diagnostic)| *at == line && says(diagnostic)) {
                writeln!(faults, "{}:{line}: no error says {text:?}", case.display()).unwrap();
            }
        }
        for (_, diagnostic) in found.iter().filter(|(_, text)| shows_internals(text)) {
            writeln!(faults, "internal names in {diagnostic}\n").unwrap();
        }
        for (_, diagnostic) in found.iter().filter(|(line, _)| expected(*line).is_none()) {
            writeln!(faults, "unexpected {diagnostic}\n").unwrap();
        }
    }
    assert!(faults.is_empty(), "{faults}");
}
