//! Checks what Go's tools made of each stub.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};

use super::Program;
use crate::machine::analysis::Copy;
use crate::machine::attempt::Line;
use crate::machine::copy::{self, Kind};
use crate::machine::image::{Image, Region};
use crate::machine::plan::Plan;
use crate::machine::{Arch, arm64};

/// What a stub must take from the image, noted before the image is patched.
pub struct Expected {
    name: String,
    /// The places in the image that it calls or jumps to.
    targets: BTreeSet<u64>,
    /// The instructions that it copies, in order.
    copied: Vec<Kind>,
}

impl Expected {
    /// What the plan's stub must hold, if it has one.
    pub fn of(image: &Image, plan: &Plan) -> Option<Self> {
        plan.stub()?;
        let mut expected =
            Self { name: plan.entry.name.clone(), targets: BTreeSet::new(), copied: Vec::new() };
        for line in plan.attempt.iter().flat_map(|attempt| &attempt.lines) {
            expected.add(match line {
                Line::Bytes(bytes) => Kind::Plain(bytes.clone()),
                Line::Address { to, .. } => Kind::Address(*to),
                Line::Branch { test, .. } => Kind::Branch { test: test.clone(), to: 0 },
                Line::Label(_) | Line::Jump(_) | Line::Return { .. } => continue,
            });
        }
        match &plan.copy {
            _ if plan.always_attempts() => {}
            None => expected.targets.extend([plan.shim]),
            Some(Copy { instructions, .. }) => {
                expected.targets.extend(copy::exits(image, instructions));
                for &at in instructions.iter().filter(|&&at| !copy::is_needless(image, plan, at)) {
                    expected.add(copy::read(image.arch, image.text_from(at), at).0);
                }
            }
        }
        Some(expected)
    }

    fn add(&mut self, kind: Kind) {
        if let Kind::Call(to) | Kind::Address(to) = kind
            && Region::of(to) == Some(Region::Text)
        {
            self.targets.insert(to);
        }
        self.copied.extend(without_target(kind));
    }

    /// Fails unless the stub at `start` in the program is as expected.
    pub(super) fn compare(&self, program: &Program, image: &Image, start: u64) -> Result<()> {
        let base = program.place(Region::Text.base());
        let in_image = |address: u64| {
            let offset = address.checked_sub(base).filter(|&at| at < image.text.len() as u64)?;
            Some(Region::Text.base() + offset)
        };
        let found = follow(image.arch, start, |at| program.from(at), in_image);
        self.matches(found, |address| program.place(address))
    }

    /// `place` says where an address of the image has ended up.
    fn matches(
        &self,
        (found, targets): (Vec<Kind>, BTreeSet<u64>),
        place: impl Fn(u64) -> u64,
    ) -> Result<()> {
        ensure!(targets == self.targets, "the stub of {} enters Rust elsewhere", self.name);
        let mut found = found.into_iter().filter_map(without_target);
        let mut wanted = self.copied.iter().map(|kind| match kind {
            Kind::Address(to) => Kind::Address(place(*to)),
            _ => kind.clone(),
        });
        ensure!(
            wanted.all(|wanted| found.any(|kind| kind == wanted)),
            "the stub of {} has lost an instruction",
            self.name
        );
        Ok(())
    }
}

/// What is left to compare of an instruction that has moved.
fn without_target(kind: Kind) -> Option<Kind> {
    match kind {
        Kind::Plain(_) | Kind::Address(_) => Some(kind),
        Kind::Call(_) => Some(Kind::Call(0)),
        Kind::Branch { test, .. } => Some(Kind::Branch { test, to: 0 }),
        _ => None,
    }
}

/// Returns the instructions that can be reached from `start` without entering the image, in
/// order, and the places in the image that they name.
fn follow<'a>(
    arch: Arch,
    start: u64,
    bytes_from: impl Fn(u64) -> &'a [u8],
    in_image: impl Fn(u64) -> Option<u64>,
) -> (Vec<Kind>, BTreeSet<u64>) {
    let (mut found, mut targets, mut pending) = (BTreeMap::new(), BTreeSet::new(), vec![start]);
    while let Some(at) = pending.pop() {
        if let Some(target) = in_image(at) {
            targets.insert(target);
        } else if let Entry::Vacant(unread) = found.entry(at) {
            let entrance = arm64::entrance::read(at, &bytes_from).filter(|_| arch == Arch::Arm64);
            let (kind, len) = entrance.unwrap_or_else(|| copy::read(arch, bytes_from(at), at));
            match kind {
                Kind::Plain(_) => pending.push(at + len),
                Kind::Address(to) | Kind::Call(to) => {
                    targets.extend(in_image(to));
                    pending.push(at + len);
                }
                Kind::Jump(to) => pending.push(to),
                Kind::Branch { to, .. } => pending.extend([to, at + len]),
                Kind::Return | Kind::Away => {}
            }
            unread.insert(kind);
        }
    }
    (found.into_values().collect(), targets)
}

#[cfg(test)]
mod tests {
    use super::*;

    const IMAGE: u64 = 0x1000;

    /// Compares a stub at address 0 with one that holds `add x0, x0, x1` and jumps to `IMAGE + 8`.
    fn compare(words: &[u32]) -> Result<()> {
        let add = Kind::Plain(0x8b01_0000_u32.to_le_bytes().to_vec());
        let expected = Expected { name: "F".into(), targets: [8].into(), copied: vec![add] };
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        let bytes_from = |at: u64| bytes.get(at as usize..).unwrap_or_default();
        expected.matches(follow(Arch::Arm64, 0, bytes_from, |at| at.checked_sub(IMAGE)), |at| at)
    }

    #[test]
    fn a_lost_offset_or_instruction_is_found() {
        compare(&[0x8b01_0000, 0x1400_0401]).unwrap();
        let complaint = |words| compare(words).unwrap_err().to_string();
        assert_eq!(complaint(&[0x8b01_0000, 0x1400_03ff]), "the stub of F enters Rust elsewhere");
        assert_eq!(complaint(&[0x1400_0402, 0x8b01_0000]), "the stub of F has lost an instruction");
    }

    #[test]
    fn a_jump_through_the_table_is_followed() {
        let stub =
            |target| [0x8b01_0000, 0x9000_0010, 0x9100_5210, 0xf940_0210, 0xd61f_0200, target, 0];
        compare(&stub(0x1008)).unwrap();
        compare(&stub(0x1004)).unwrap_err();
    }
}
