//! Copies a shim's instructions into its stub, which saves a call and its return.

use std::collections::BTreeSet;

use super::image::Image;
use super::plan::Plan;
use super::{Arch, amd64, arm64};

/// What an instruction is, to code that moves it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    /// It means the same anywhere, and these are its bytes.
    Plain(Vec<u8>),
    /// It puts this address in a register.
    Address(u64),
    /// It calls this address.
    Call(u64),
    /// It jumps to this address.
    Jump(u64),
    /// It may jump to `to`. `test` is how Go's assembler spells all of it but the target.
    Branch { test: String, to: u64 },
    /// It returns.
    Return,
    /// It jumps through a register, or traps.
    Away,
}

/// Decodes the instruction that `bytes` start with, and gives its size too.
pub fn read(arch: Arch, bytes: &[u8], address: u64) -> (Kind, u64) {
    match arch {
        Arch::Amd64 => amd64::copy::read(bytes, address),
        Arch::Arm64 => (arm64::copy::read(bytes, address), 4),
    }
}

/// A part of the copy.
pub enum Piece {
    /// The target of a jump.
    Label(String),
    /// Instructions, for Go's assembler.
    Code(String),
    /// A call to this address of the image.
    Call(u64),
    /// A jump to this address of the image, from where the original carries on.
    Original(u64),
    /// Where the shim would return.
    Return,
}

/// The addresses at which control leaves `instructions`, to go on in the original.
pub fn exits(image: &Image, instructions: &BTreeSet<u64>) -> BTreeSet<u64> {
    let successors = |&at: &u64| match read(image.arch, image.text_from(at), at) {
        (Kind::Branch { to, .. }, len) => vec![to, at + len],
        (Kind::Jump(to), _) => vec![to],
        _ => Vec::new(),
    };
    instructions.iter().flat_map(successors).filter(|to| !instructions.contains(to)).collect()
}

/// Whether a copy leaves out the instruction at `address`: it sets a status that no one reads.
pub fn is_needless(image: &Image, plan: &Plan, address: u64) -> bool {
    image.arch == Arch::Arm64
        && !plan.entry.can_refuse
        && arm64::copy::only_clears_status(image, address)
}

/// The copy of `instructions`, which are the plan's.
pub fn pieces(image: &Image, plan: &Plan, instructions: &BTreeSet<u64>) -> Vec<Piece> {
    let label = |address: u64| format!("rust{:x}", address & 0xff_ffff);
    let decoded = || instructions.iter().map(|&at| (at, read(image.arch, image.text_from(at), at)));
    let target = |(_, (kind, _))| match kind {
        Kind::Jump(to) | Kind::Branch { to, .. } => Some(to),
        _ => None,
    };
    let targets: BTreeSet<u64> = decoded().filter_map(target).collect();
    let mut pieces = Vec::new();
    for (address, (kind, len)) in decoded() {
        if targets.contains(&address) {
            pieces.push(Piece::Label(label(address)));
        }
        pieces.push(match &kind {
            _ if is_needless(image, plan, address) => continue,
            Kind::Plain(bytes) => Piece::Code(super::emit::raw_bytes(image.arch, bytes)),
            Kind::Call(to) => Piece::Call(*to),
            Kind::Jump(to) => Piece::Code(format!("JMP {}", label(*to))),
            Kind::Branch { test, to } => Piece::Code(format!("{test} {}", label(*to))),
            Kind::Return => Piece::Return,
            Kind::Address(_) | Kind::Away => unreachable!("only movable instructions are copied"),
        });
        if matches!(kind, Kind::Branch { .. }) && !instructions.contains(&(address + len)) {
            pieces.push(Piece::Original(address + len));
        }
    }
    for &target in targets.difference(instructions) {
        pieces.extend([Piece::Label(label(target)), Piece::Original(target)]);
    }
    pieces
}
