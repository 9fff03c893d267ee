//! Follows every path through one function.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::state::{Flow, SP, State, Step, Value, step};
use super::tables::{Switch, Tables};
use crate::machine::Arch;
use crate::machine::image::{Function, Image, Region};

const UNKNOWN_TABLE: &str = "jumps through a table that is not understood";

/// What one function does, its callees aside.
#[derive(Debug, Default)]
pub struct Body {
    /// The lowest that it takes the stack pointer, in bytes below its value at entry.
    pub depth: u64,
    /// Its callees, each with the greatest depth at which it is entered.
    pub calls: BTreeMap<u64, u64>,
    /// Why not all of its paths could be followed.
    pub opaque: Option<&'static str>,
    /// Whether it reaches for the Rust stack's top or the host.
    pub needs_host: bool,
    /// Whether it refers to anything outside the text.
    pub uses_statics: bool,
    /// Whether it has a loop.
    pub loops: bool,
    /// Its paths that return, if a stub can hold a copy of them.
    pub copy: Option<Copy>,
}

/// The instructions of a function from which it can return. All others end in a panic or a trap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Copy {
    /// Their addresses.
    pub instructions: BTreeSet<u64>,
    /// Whether any is a call.
    pub calls: bool,
    /// Whether they are the whole function, and all are [`Step::bare`].
    pub bare: bool,
}

/// Walks functions of one image.
pub struct Walker<'a> {
    image: &'a Image,
    tables: Tables<'a>,
    returns: HashMap<u64, bool>,
}

impl<'a> Walker<'a> {
    /// Prepares to walk `image`.
    pub fn new(image: &'a Image) -> Self {
        Self { image, tables: Tables::new(image), returns: HashMap::new() }
    }

    /// Whether the function at `start` has any way back to its caller.
    pub fn may_return(&mut self, start: u64) -> bool {
        if let Some(&known) = self.returns.get(&start) {
            return known;
        }
        let function = self.image.function_at(start).filter(|f| f.range.start == start);
        let returns = function.is_none_or(|function| self.has_exit(function));
        self.returns.insert(start, returns);
        returns
    }

    fn has_exit(&self, function: &Function) -> bool {
        let mut address = function.range.start;
        let mut falls_off = true;
        while address < function.range.end {
            let step = step(self.image, address, &mut [Value::Unknown; 32]);
            falls_off = match step.flow {
                Flow::Next => true,
                Flow::Call(_) | Flow::Trap => false,
                Flow::Branch(to) if function.range.contains(&to) => true,
                Flow::Jump(Value::Address(to)) if function.range.contains(&to) => false,
                _ => return true,
            };
            address += step.len;
        }
        falls_off
    }

    /// Finds what the function at `start` does.
    pub fn walk(&mut self, start: u64) -> Body {
        let mut body = Body::default();
        let Some(function) = self.image.function_at(start) else {
            return Body { opaque: Some("is not a known function"), ..Body::default() };
        };
        let mut entry = [Value::Unknown; 32];
        entry[SP] = Value::ENTRY;
        let mut states = HashMap::from([(start, entry)]);
        let mut steps = BTreeMap::new();
        let mut edges = BTreeSet::new();
        let mut pending = BTreeSet::from([start]);
        while let Some(address) = pending.pop_first() {
            let mut state = states[&address];
            let step = step(self.image, address, &mut state);
            steps.insert(address, step);
            if let Flow::Call(Value::Address(callee)) = step.flow
                && self.is_outlined(callee)
            {
                state[..SP].fill(Value::Unknown);
            }
            let next = match self.successors(function, address, step, &state, &mut body) {
                Ok(next) => next,
                Err(why) => {
                    body.opaque.get_or_insert(why);
                    Vec::new()
                }
            };
            for to in next {
                edges.insert((address, to));
                if join(&mut states, to, &state) {
                    pending.insert(to);
                }
            }
        }
        body.loops |= has_cycle(&edges);
        if !self.tables.are_whole(function, steps.values()) {
            body.opaque.get_or_insert(UNKNOWN_TABLE);
        }
        if body.opaque.is_none() {
            body.copy = copy(function, &steps, &edges);
        }
        body
    }

    /// Whether LLVM made this of instructions that functions share. It follows no convention.
    fn is_outlined(&self, address: u64) -> bool {
        self.image.function_at(address).is_some_and(|f| f.name.starts_with("OUTLINED_FUNCTION"))
    }

    /// Records what the instruction at `address` did, and returns where it goes.
    fn successors(
        &mut self,
        function: &Function,
        address: u64,
        step: Step,
        state: &State,
        body: &mut Body,
    ) -> Result<Vec<u64>, &'static str> {
        let next = address + step.len;
        body.loops |= step.repeats;
        for (_, to) in self.image.references.range(address..next) {
            body.needs_host |= to.needs_host;
            body.uses_statics |= Region::of(to.target) != Some(Region::Text);
        }
        let Value::Stack { depth: depth @ 0.., .. } = state[SP] else {
            return Err("moves the stack pointer by an amount that is not known");
        };
        body.depth = body.depth.max(depth as u64);
        let mut call = |callee: u64, at: u64| {
            let deepest = body.calls.entry(callee).or_default();
            *deepest = at.max(*deepest);
        };
        let inside = |to: &u64| function.range.contains(to);
        let mut targets = match step.flow {
            Flow::Next => vec![next],
            Flow::Branch(to) => vec![next, to],
            Flow::Jump(Value::Address(to)) => vec![to],
            Flow::Jump(Value::Case { table, base, shift }) => {
                self.tables.cases(function, Switch { table, base, shift }).ok_or(UNKNOWN_TABLE)?
            }
            Flow::Jump(_) => return Err("jumps through a pointer"),
            Flow::Call(Value::Address(callee)) => {
                let return_address = if self.image.arch == Arch::Amd64 { 8 } else { 0 };
                call(callee, depth as u64 + return_address);
                if self.may_return(callee) { vec![next] } else { Vec::new() }
            }
            Flow::Call(_) => return Err("calls through a pointer"),
            Flow::Return if state[SP] == Value::ENTRY => Vec::new(),
            Flow::Return => return Err("returns with the stack pointer moved"),
            Flow::Trap => Vec::new(),
            Flow::LongDouble => return Err("computes with `long double`"),
            Flow::Unknown => return Err("has an instruction that is not understood"),
        };
        for &to in targets.iter().filter(|to| !inside(to)) {
            if state[SP] != Value::ENTRY {
                return Err("jumps into another function with its frame in place");
            }
            call(to, 0);
        }
        targets.retain(inside);
        Ok(targets)
    }
}

/// Finds the paths that return, by going backwards from each `ret`.
fn copy(
    function: &Function,
    steps: &BTreeMap<u64, Step>,
    edges: &BTreeSet<(u64, u64)>,
) -> Option<Copy> {
    let leaves = |(&at, step): (&u64, &Step)| match step.flow {
        Flow::Next => at + step.len >= function.range.end,
        Flow::Branch(to) => !function.range.contains(&to) || at + step.len >= function.range.end,
        Flow::Jump(Value::Address(to)) => !function.range.contains(&to),
        _ => false,
    };
    let backwards: BTreeSet<(u64, u64)> = edges.iter().map(|&(from, to)| (to, from)).collect();
    let returns = steps.iter().filter(|(_, step)| step.flow == Flow::Return);
    let mut pending: Vec<u64> = returns.map(|(&at, _)| at).collect();
    let mut instructions = BTreeSet::new();
    while let Some(at) = pending.pop() {
        if instructions.insert(at) {
            pending.extend(backwards.range((at, 0)..=(at, u64::MAX)).map(|&(_, from)| from));
        }
    }
    let copied = || instructions.iter().map(|at| steps[at]);
    if instructions.is_empty() || steps.iter().any(leaves) || !copied().all(|step| step.movable) {
        return None;
    }
    let calls = copied().any(|step| matches!(step.flow, Flow::Call(_)));
    let bare = !calls && instructions.len() == steps.len() && copied().all(|step| step.bare);
    Some(Copy { instructions, calls, bare })
}

/// Merges `state` into what is known at `address`, and says whether that changed.
fn join(states: &mut HashMap<u64, State>, address: u64, state: &State) -> bool {
    let Some(known) = states.get_mut(&address) else {
        states.insert(address, *state);
        return true;
    };
    let mut changed = false;
    for (old, new) in known.iter_mut().zip(state) {
        if old != new && *old != Value::Unknown {
            *old = Value::Unknown;
            changed = true;
        }
    }
    changed
}

/// Removes instructions that nothing leads to, until only cycles are left.
fn has_cycle(edges: &BTreeSet<(u64, u64)>) -> bool {
    let mut incoming = HashMap::<u64, usize>::new();
    for &(from, to) in edges {
        incoming.entry(from).or_default();
        *incoming.entry(to).or_default() += 1;
    }
    let mut free: Vec<u64> = incoming.iter().filter(|(_, n)| **n == 0).map(|(&at, _)| at).collect();
    let mut removed = 0;
    while let Some(at) = free.pop() {
        for (_, to) in edges.range((at, 0)..=(at, u64::MAX)) {
            removed += 1;
            let count = incoming.entry(*to).or_default();
            *count -= 1;
            if *count == 0 {
                free.push(*to);
            }
        }
    }
    removed < edges.len()
}
