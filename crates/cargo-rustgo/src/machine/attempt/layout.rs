//! Puts an attempt's instructions in a row, so that a call which succeeds takes few jumps.

use std::collections::BTreeSet;

use super::paths::{Next, Node, Paths};
use super::{Attempt, Frame, Line, Registers, Role, convention};
use crate::entry::Entry;
use crate::machine::analysis::state::SP;
use crate::machine::image::Image;
use crate::machine::{Arch, amd64, arm64};

/// Writes out the paths, unless they need more registers than Go leaves free.
pub fn lay_out(image: &Image, entry: &Entry, paths: &Paths) -> Option<Attempt> {
    let order = order(paths);
    let reached = || order.iter().map(|&index| &paths.nodes[index]);
    let is_kept = |node: &&Node| {
        let uses_it = |other: &Node| {
            other.effect.role != Role::FramePointer && other.effect.uses & node.effect.writes != 0
        };
        node.effect.role != Role::FramePointer || reached().any(uses_it)
    };
    let kept = || reached().filter(is_kept);
    let has_out = entry.results > 1;
    let arguments = &convention(image.arch).arguments[..entry.words().count() + has_out as usize];
    let passed: Registers = arguments.iter().map(|register| 1 << register).sum();
    let used = kept().fold(passed, |all, node| all | node.effect.uses);
    // One register stands for the stack pointer, so that must be the same wherever it is used.
    let mut depths = kept().filter(|node| node.effect.uses & 1 << SP != 0).map(|node| node.depth);
    let depth = depths.next();
    if depths.any(|other| Some(other) != depth) {
        return None;
    }
    let depth = depth.or(has_out.then_some(0));
    let mut mover: Box<dyn Mover> = match image.arch {
        Arch::Amd64 => Box::new(amd64::attempt::Renamer::new(used)),
        Arch::Arm64 => Box::new(arm64::attempt::Rebaser),
    };
    let frame = match depth {
        Some(depth) => Some(Frame { base: mover.base()?, depth }),
        None => None,
    };

    let mut lines = Vec::new();
    for (position, &index) in order.iter().enumerate() {
        let (node, following) = (&paths.nodes[index], order.get(position + 1).copied());
        lines.push(Line::Label(index));
        let then = match node.next {
            Next::Return { sure } => {
                lines.push(Line::Return { sure });
                continue;
            }
            Next::To(next) if !is_kept(&node) => next,
            Next::To(next) => {
                mover.copy(image, node.address, &mut lines)?;
                next
            }
            Next::Either { taken, otherwise } => {
                let inverts = otherwise.is_none();
                let (label, then) = if inverts { (None, taken) } else { (taken, otherwise) };
                lines.push(Line::Branch { test: mover.test(image, node.address, inverts)?, label });
                then
            }
        };
        if then.is_none() || then != following {
            lines.push(Line::Jump(then));
        }
    }
    let targets: BTreeSet<usize> = lines.iter().filter_map(target).collect();
    lines.retain(|line| !matches!(line, Line::Label(label) if !targets.contains(label)));
    Some(Attempt { lines, frame, spoils: spoils(paths) })
}

/// How an architecture rewrites instructions for an attempt. `None` means that it cannot.
pub trait Mover {
    /// The register that stands for the stack pointer.
    fn base(&mut self) -> Option<usize>;
    /// Adds the lines for the instruction at `address`, which is no branch.
    fn copy(&mut self, image: &Image, address: u64, lines: &mut Vec<Line>) -> Option<()>;
    /// Spells the branch at `address`, or its opposite, for Go's assembler.
    fn test(&self, image: &Image, address: u64, inverts: bool) -> Option<String>;
}

fn target(line: &Line) -> Option<usize> {
    if let Line::Branch { label, .. } | Line::Jump(label) = line { *label } else { None }
}

/// The nodes that can be reached. Each is followed by the one that it falls through to, if possible.
fn order(paths: &Paths) -> Vec<usize> {
    let (mut order, mut placed, mut pending) = (Vec::new(), BTreeSet::new(), vec![paths.first]);
    while let Some(index) = pending.pop() {
        if placed.insert(index) {
            order.push(index);
            pending.extend(edges(paths.nodes[index].next).into_iter().flatten());
        }
    }
    order
}

fn edges(next: Next) -> Vec<Option<usize>> {
    match next {
        Next::To(next) => vec![next],
        Next::Either { taken, otherwise } => vec![taken, otherwise],
        Next::Return { sure: true } => Vec::new(),
        Next::Return { sure: false } => vec![None],
    }
}

/// The registers that are written on some way to giving up.
fn spoils(paths: &Paths) -> Option<Registers> {
    // A node comes after all those that it leads to.
    let mut from: Vec<Option<Registers>> = Vec::new();
    for node in &paths.nodes {
        let ahead = edges(node.next).into_iter().filter_map(|to| to.map_or(Some(0), |to| from[to]));
        from.push(ahead.reduce(|a, b| a | b).map(|later| later | node.effect.writes));
    }
    from[paths.first]
}
