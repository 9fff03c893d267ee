//! Attempts of tiny shims in assembly, written as for the analysis's tests.
//!
//! A function's comment has the instructions that its attempt keeps, with `?` for a branch that gives
//! up and `!` for a return that must look at the status. Each takes two numbers and an object.

use super::{Line, find};
use crate::arch::Arch;
use crate::entry::{Entry, Param, Schedule};
use crate::machine::analysis::Analysis;
use crate::machine::analysis::tests::{assemble, image};

fn show(arch: Arch, bytes: &[u8]) -> String {
    use yaxpeax_arch::{Decoder, U8Reader};
    match arch {
        Arch::Amd64 => {
            let instruction = iced_x86::Decoder::new(64, bytes, 0).decode();
            let registers = [instruction.op0_register(), instruction.memory_base()];
            let named = registers.into_iter().filter(|register| register.is_gpr());
            let named: String = named.map(|register| format!(" {register:?}")).collect();
            format!("{:?}{named}", instruction.mnemonic()).to_lowercase()
        }
        Arch::Arm64 => {
            let decoder = yaxpeax_arm::armv8::a64::InstDecoder::default();
            decoder.decode(&mut U8Reader::new(bytes)).unwrap().to_string()
        }
    }
}

fn check(arch: Arch, triple: &str, source: &str) {
    let (text, symbols) = assemble(triple, source);
    let image = image(arch, text, symbols);
    let entry = Entry {
        symbol: String::new(),
        name: String::new(),
        variable: String::new(),
        arguments: Vec::new(),
        params: vec![Param::Bits, Param::Bits, Param::Pointer { size: 0, writable: false }],
        results: 1,
        can_refuse: true,
        schedule: Schedule::Auto,
        internal: false,
    };
    let line = |line: &Line| match line {
        Line::Bytes(bytes) => show(arch, bytes),
        Line::Address { .. } => "address".to_owned(),
        Line::Branch { test, label } => format!("{test}{}", label.map_or("?", |_| "")),
        Line::Jump(label) => format!("jump{}", label.map_or("?", |_| "")),
        Line::Label(_) => "label".to_owned(),
        Line::Return { sure } => format!("ret{}", if *sure { "" } else { "!" }),
    };
    let cases: Vec<_> = source.lines().filter_map(|line| line.split_once(": // ")).collect();
    assert_eq!(cases.len(), image.functions.len(), "each function needs a result");
    for (name, expected) in cases {
        let attempt = find(&image, &mut Analysis::new(&image), &entry, image.symbols[name]);
        let lines = attempt.map(|it| it.lines.iter().map(line).collect::<Vec<_>>().join("; "));
        assert_eq!(lines.as_deref().unwrap_or("none"), expected, "{name}");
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
