//! Finds where a jump table can lead.
//!
//! Nothing says how long a table is, and code may point into one: a little before another constant,
//! or to its middle for a signed index. So its extent is a guess, until both ends are proved.

use std::collections::BTreeSet;

use super::state::{Flow, Step, Table, Value, step};
use crate::machine::Arch;
use crate::machine::image::{Function, Image};

/// A jump to `base + (element << shift)`, for some element of a table.
#[derive(Clone, Copy)]
pub struct Switch {
    /// The table.
    pub table: Table,
    /// What its elements count from.
    pub base: u64,
    /// The logarithm of their unit.
    pub shift: u8,
}

/// Reads the jump tables of one image.
pub struct Tables<'a> {
    image: &'a Image,
    /// Constants that code points to. A table may end at any of them.
    boundaries: BTreeSet<u64>,
}

impl<'a> Tables<'a> {
    /// Prepares to read those of `image`.
    pub fn new(image: &'a Image) -> Self {
        // On amd64 an addend is counted from the end of its four bytes.
        let bias = if image.arch == Arch::Amd64 { 4 } else { 0 };
        let from_code =
            image.references.range(..image.code_end).map(|(_, to)| to.target.wrapping_add(bias));
        Self { image, boundaries: from_code.collect() }
    }

    /// Every address that `switch` leads to, if its table is whole, and perhaps more.
    pub fn cases(&self, function: &Function, switch: Switch) -> Option<Vec<u64>> {
        let (mut cases, _) = self.read(function, switch);
        // The compiler sends impossible cases to the function's end. They could be real if code
        // follows in the same section, or in the next and the elements are long enough to name it.
        let end = function.range.end;
        if self.image.section_edges.contains(&end)
            && (switch.table.size < 4 || self.image.function_at(end).is_none())
        {
            cases.remove(&end);
        }
        let are_inside = cases.iter().all(|case| function.range.contains(case));
        (are_inside && !cases.is_empty()).then(|| cases.into_iter().collect())
    }

    /// Whether no table that a function's `steps` jump through can go on, at either end.
    pub fn are_whole<'s>(
        &self,
        function: &Function,
        steps: impl Iterator<Item = &'s Step>,
    ) -> bool {
        let extent = |step: &Step| match step.flow {
            Flow::Jump(Value::Case { table, base, shift }) => {
                let (_, end) = self.read(function, Switch { table, base, shift });
                Some((table.address, end, base))
            }
            _ => None,
        };
        let extents: BTreeSet<_> = steps.filter_map(extent).collect();
        let is_edge = |at| self.image.section_edges.contains(&at);
        extents.iter().all(|&(start, end, base)| {
            // A neighbour with the same base could be another part of this table.
            let others = || extents.iter().filter(|other| other.2 != base);
            let follows_other = || others().any(|&(from, to, _)| from < start && start <= to);
            let precedes_other = || others().any(|&(from, ..)| from == end);
            (is_edge(start) || !self.may_be_element(start.wrapping_sub(4)) || follows_other())
                && (is_edge(end) || !self.may_be_element(end) || precedes_other())
        })
    }

    /// The cases of what seems to be the table, and where that ends.
    fn read(&self, function: &Function, switch: Switch) -> (BTreeSet<u64>, u64) {
        let Switch { table, base, shift } = switch;
        let (mut cases, mut start) = (BTreeSet::new(), table.address);
        loop {
            let elements = (start..self.run_end(start))
                .step_by(table.size.into())
                .map_while(|at| self.element(at, table.size));
            let from = |base: u64| -> Vec<u64> {
                elements.clone().map(|element| base.wrapping_add_signed(element << shift)).collect()
            };
            let run = from(base);
            // An amd64 table counts from its own start, so the next may fit here by chance.
            let is_other = || {
                self.are_instructions(function, &from(start))
                    || !self.are_instructions(function, &run)
            };
            if start != table.address && is_other() {
                return (cases, start);
            }
            start += run.len() as u64 * u64::from(table.size);
            cases.extend(&run);
            // Only amd64 can tell elements from other data, and so go on past a boundary.
            let is_edge = self.image.section_edges.contains(&start);
            if self.image.arch != Arch::Amd64 || run.is_empty() || is_edge {
                return (cases, start);
            }
        }
    }

    /// Where the run of elements that begins at `start` may end.
    fn run_end(&self, start: u64) -> u64 {
        let next = |ends: &BTreeSet<u64>| ends.range(start + 1..).next().copied();
        let ends = [&self.boundaries, &self.image.section_edges].into_iter().filter_map(next);
        ends.fold(self.image.text_end(), u64::min)
    }

    /// On amd64 each element has a relocation. Nothing marks those of arm64.
    fn may_be_element(&self, at: u64) -> bool {
        self.image.arch != Arch::Amd64
            || self.image.references.get(&at).is_some_and(|to| to.relative)
    }

    fn element(&self, at: u64, size: u8) -> Option<i64> {
        match size {
            _ if !self.may_be_element(at) => None,
            1 => self.image.read(at).map(u8::from_le_bytes).map(i64::from),
            2 => self.image.read(at).map(u16::from_le_bytes).map(i64::from),
            _ => self.image.read(at).map(i32::from_le_bytes).map(i64::from),
        }
    }

    /// Whether each address starts an instruction of `function`, or is its end.
    fn are_instructions(&self, function: &Function, addresses: &[u64]) -> bool {
        let mut left: BTreeSet<u64> = addresses.iter().copied().collect();
        let mut at = function.range.start;
        while left.first().is_some_and(|&first| at <= first && first <= function.range.end) {
            left.remove(&at);
            at += step(self.image, at, &mut [Value::Unknown; 32]).len;
        }
        left.is_empty()
    }
}
