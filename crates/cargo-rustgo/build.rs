//! Embeds the crates that the generator writes out, and fingerprints the generator's sources.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use sha2::{Digest, Sha256};

const SUPPORT: [&str; 4] = ["rustgo", "rustgo-libc", "rustgo-macros", "rustgo-os"];

fn main() {
    let root = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("cargo sets this"));
    let mut files = Vec::new();
    for name in SUPPORT {
        // `cargo package` leaves siblings out, so a packaged generator has copies.
        let sibling = root.with_file_name(name);
        let (folder, suffix) = match sibling.join("Cargo.toml").exists() {
            true => (sibling, ""),
            false => (root.join("packaged").join(name), ".in"),
        };
        for file in ["Cargo.toml", "Cargo.lock", "build.rs"] {
            collect(folder.join(format!("{file}{suffix}")), format!("{name}/{file}"), &mut files);
        }
        // Git on Windows checks a link out as a file that holds its target.
        assert!(
            folder.join("src").is_dir(),
            "{} has no sources: run `cargo package` in a clone made with `git clone -c core.symlinks=true`",
            folder.display()
        );
        collect(folder.join("src"), format!("{name}/src"), &mut files);
    }
    files.sort();

    let mut table = String::from("&[\n");
    for (name, path) in &files {
        writeln!(table, "    ({name:?}, include_bytes!({path:?})),").unwrap();
    }
    table.push(']');
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets this"));
    fs::write(out.join("embedded.rs"), table).expect("OUT_DIR is writable");

    collect(root.join("src"), "cargo-rustgo/src".into(), &mut files);
    println!("cargo::rustc-env=RUSTGO_FINGERPRINT={}", fingerprint(files));
}

/// Adds the file at `path`, or every visible file under it, and has cargo watch it.
fn collect(path: PathBuf, name: String, files: &mut Vec<(String, PathBuf)>) {
    if !path.exists() {
        return;
    }
    println!("cargo::rerun-if-changed={}", path.display());
    if path.is_file() {
        return files.push((name, path));
    }
    for entry in fs::read_dir(&path).expect("sources are readable") {
        let child = entry.expect("sources are readable").file_name();
        let child = child.to_str().expect("source names are UTF-8");
        if !child.starts_with(['.', '_']) {
            collect(path.join(child), format!("{name}/{child}"), files);
        }
    }
}

/// Digests every file under a `src` folder. `crates.Fingerprint`, in Go, must agree.
fn fingerprint(mut files: Vec<(String, PathBuf)>) -> String {
    files.retain(|(name, _)| Path::new(name).iter().nth(1).is_some_and(|part| part == "src"));
    files.sort();
    let mut hash = Sha256::new();
    for (name, path) in files {
        let bytes = fs::read(path).expect("sources are readable");
        hash.update(format!("{name} {}\n", bytes.len()));
        hash.update(bytes);
    }
    hash.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}
