//! The analysis on tiny functions in assembly. Each `.s` file beside this one is an image.
//!
//! A label with a comment, `name: // result`, starts a function and says what the analysis must find.
//! Constants follow the label `constants`. Among them, each label starts an input section.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::process::Command;

use object::{Object, ObjectSection, ObjectSymbol};

use super::{Analysis, Facts};
use crate::arch::Arch;
use crate::machine::image::{Function, Image, Reference, Region};

/// Without `core`, rustc assembles for any target, whether or not that one is installed.
const CRATE: &str = r#"
#![feature(no_core, rustc_attrs)]
#![no_core]
#[rustc_builtin_macro]
macro_rules! global_asm { () => {} }
#[rustc_builtin_macro]
macro_rules! include_str { () => {} }
global_asm!(include_str!("code.s"), options(raw));
"#;

/// The bytes of the code, and the address of each label.
pub fn assemble(triple: &str, source: &str) -> (Vec<u8>, HashMap<String, u64>) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("code.s"), source).unwrap();
    fs::write(folder.path().join("code.rs"), CRATE).unwrap();
    let mut rustc = Command::new("rustc");
    rustc.args(["--crate-type=lib", "--emit=obj", "-Awarnings", "--target", triple, "code.rs"]);
    assert!(rustc.env("RUSTC_BOOTSTRAP", "1").current_dir(&folder).status().unwrap().success());

    let bytes = fs::read(folder.path().join("code.o")).unwrap();
    let file = object::File::parse(&*bytes).unwrap();
    let text = file.section_by_name(".text").unwrap();
    assert_eq!(text.relocations().count(), 0, "a label is undefined");
    let labels = file.symbols().filter(|symbol| symbol.section_index() == Some(text.index()));
    let labels = labels.map(|s| (s.name().unwrap().to_owned(), Region::Text.base() + s.address()));
    (text.data().unwrap().to_vec(), labels.filter(|(name, _)| !name.starts_with('$')).collect())
}

/// An image of that code.
pub fn image(arch: Arch, text: Vec<u8>, symbols: HashMap<String, u64>) -> Image {
    let (code_end, end) = (symbols["constants"], Region::Text.base() + text.len() as u64);
    let labels: BTreeMap<_, _> = symbols.iter().map(|(name, &at)| (at, name.clone())).collect();
    let function = |((&start, name), &end): ((&u64, &String), &u64)| Function {
        range: start..end,
        name: name.replace("__", "::"),
    };
    let reference = |target, needs_host| Reference { target, relative: true, needs_host };
    // The first instructions of two functions stand for those that the linker fills in.
    let mut references = BTreeMap::from([
        (symbols["reads_static"], reference(Region::Data.base(), false)),
        (symbols["asks_host"], reference(Region::Data.base(), true)),
    ]);
    if arch == Arch::Amd64 {
        references.extend((code_end..end).step_by(4).map(|at| (at, reference(at, false))));
    }
    Image {
        arch,
        text,
        code_end,
        data: Vec::new(),
        bss_size: 0,
        aligned: Vec::new(),
        aligned_constants: 0..0,
        alignment: 1,
        pointers: BTreeMap::new(),
        got: 0..0,
        functions: labels.range(..code_end).zip(labels.keys().skip(1)).map(function).collect(),
        references,
        data_in_code: BTreeMap::new(),
        uses_x87: false,
        section_edges: labels.range(code_end..).map(|(&at, _)| at).chain([end]).collect(),
        symbols,
    }
}

fn describe(image: &Image, facts: Facts) -> String {
    let mut text = match facts.depth {
        Ok(depth) if facts.uses_statics => format!("{depth} bytes, statics"),
        Ok(depth) => format!("{depth} bytes"),
        Err(obstacle) => {
            let chain: Vec<_> = obstacle.chain.iter().rev().map(|&at| image.name_at(at)).collect();
            format!("{} {}", chain.join(" > "), obstacle.cause)
        }
    };
    text.extend(facts.unbounded.then_some(", unbounded"));
    text
}

fn check(arch: Arch, triple: &str, source: &str) {
    let (text, symbols) = assemble(triple, source);
    let image = image(arch, text, symbols);
    let cases: Vec<_> = source.lines().filter_map(|line| line.split_once(": // ")).collect();
    assert_eq!(cases.len(), image.functions.len(), "each function needs a result");
    // What was asked before must not matter, though an obstacle's chain may then take another way.
    let mut shared = Analysis::new(&image);
    for (name, expected) in cases {
        let facts = Analysis::new(&image).facts(image.symbols[name]);
        let again = shared.facts(image.symbols[name]);
        assert_eq!(again.depth.as_ref().ok(), facts.depth.as_ref().ok(), "{name}");
        assert_eq!(describe(&image, facts), expected, "{name}");
    }
}

#[test]
fn amd64() {
    check(Arch::Amd64, "x86_64-unknown-linux-gnu", include_str!("amd64.s"));
}

#[test]
fn arm64() {
    check(Arch::Arm64, "aarch64-unknown-linux-gnu", include_str!("arm64.s"));
}
