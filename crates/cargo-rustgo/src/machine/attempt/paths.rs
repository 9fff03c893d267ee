//! Follows a shim's paths, to find those that an attempt can see through.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::plain::Plain;
use super::{Convention, Effect, Origin, Registers, Role, SIZE_LIMIT, convention, effect};
use crate::entry::Entry;
use crate::machine::analysis::Analysis;
use crate::machine::analysis::state::{Flow, SP, State, Value, step};
use crate::machine::image::Image;

/// The largest frame, which must fit in the room that a goroutine's stack usually has.
const FRAME_LIMIT: i64 = 256;
/// The most instructions that are looked at.
const SEARCH_LIMIT: usize = 2000;

/// Instructions without a cycle. One that is reached in different states is here once for each.
pub struct Paths {
    pub nodes: Vec<Node>,
    pub first: usize,
}

/// An instruction that is kept.
pub struct Node {
    pub address: u64,
    pub effect: Effect,
    /// How far the shim's stack pointer is below its first value.
    pub depth: u64,
    pub next: Next,
    /// Whether it can lead to a return with the status 0.
    succeeds: bool,
    /// Whether it can do so by way of memory outside the frame.
    pub reaches_out: bool,
    /// Whether it is, or can lead to, a store outside the frame.
    stores: bool,
    /// The most instructions from here to giving up on a call that might yet succeed.
    pub waste: Option<usize>,
}

/// Where control goes: to the node with that index or, for `None`, to giving up.
#[derive(Clone, Copy)]
pub enum Next {
    To(Option<usize>),
    Either { taken: Option<usize>, otherwise: Option<usize> },
    Return { sure: bool },
}

/// What is known on one path.
#[derive(Clone, PartialEq, Eq)]
struct Known {
    /// Only addresses in the frame are noted.
    registers: State,
    meaningless: Registers,
    /// The registers whose value the attempt does not compute.
    lost: Registers,
    plain: Plain,
    /// Whether it has done what must not happen twice.
    is_bound: bool,
    status_is_zero: bool,
}

/// What lies ahead of a point.
#[derive(Clone, Copy)]
enum Ahead {
    Node(usize),
    /// What no attempt can run. It is `doomed` if it ends in a panic.
    Unfit {
        doomed: bool,
    },
}

const UNFIT: Ahead = Ahead::Unfit { doomed: false };

struct Explorer<'a, 'b> {
    image: &'a Image,
    analysis: &'a mut Analysis<'b>,
    convention: &'static Convention,
    function: Range<u64>,
    can_refuse: bool,
    nodes: Vec<Node>,
    seen: HashMap<u64, Vec<(Known, Ahead)>>,
    /// The instructions of the path that is being followed.
    path: HashSet<u64>,
    visits: usize,
    met_loop: bool,
    met_marker: bool,
}

/// The paths of the shim at `start`, if any of them succeeds.
pub fn explore(image: &Image, analysis: &mut Analysis, entry: &Entry, start: u64) -> Option<Paths> {
    let convention = convention(image.arch);
    let (words, has_out) = (entry.words().count(), entry.results > 1);
    let arguments = convention.arguments.get(..words + usize::from(has_out))?;
    let mut registers = [Value::Unknown; 32];
    registers[SP] = Value::ENTRY;
    if has_out {
        registers[arguments[words]] = Value::ENTRY.offset(convention.out_above);
    }
    let mut explorer = Explorer {
        image,
        analysis,
        convention,
        function: image.function_at(start)?.range.clone(),
        can_refuse: entry.can_refuse,
        nodes: Vec::new(),
        seen: HashMap::new(),
        path: HashSet::new(),
        visits: 0,
        met_loop: false,
        met_marker: false,
    };
    let meaningless = convention.meaningless;
    let plain = Plain::at_start(entry, arguments);
    let known =
        Known { registers, meaningless, lost: 0, plain, is_bound: false, status_is_zero: false };
    let Ahead::Node(first) = explorer.ahead(start, &known) else { return None };
    // The paths that skip a loop are those of an empty input, which few calls have.
    let is_usual = explorer.met_marker || !explorer.met_loop;
    (explorer.nodes[first].succeeds && is_usual).then_some(Paths { nodes: explorer.nodes, first })
}

impl Explorer<'_, '_> {
    fn ahead(&mut self, address: u64, known: &Known) -> Ahead {
        let mut earlier = self.seen.get(&address).into_iter().flatten();
        if let Some(&(_, ahead)) = earlier.find(|(then, _)| then == known) {
            return ahead;
        }
        self.visits += 1;
        // The search recurses once for each instruction of a path.
        let is_too_far = self.visits > SEARCH_LIMIT || self.path.len() > SIZE_LIMIT;
        if is_too_far || !self.function.contains(&address) {
            return UNFIT;
        }
        if !self.path.insert(address) {
            self.met_loop = true;
            return UNFIT;
        }
        let ahead = self.visit(address, known);
        self.path.remove(&address);
        self.seen.entry(address).or_default().push((known.clone(), ahead));
        ahead
    }

    fn visit(&mut self, address: u64, before: &Known) -> Ahead {
        let Value::Stack { depth: depth @ 0..=FRAME_LIMIT, exact: true } = before.registers[SP]
        else {
            return UNFIT;
        };
        let mut known = before.clone();
        let step = step(self.image, address, &mut known.registers);
        let after = address + step.len;
        match step.flow {
            Flow::Call(Value::Address(to)) => {
                return Ahead::Unfit { doomed: !self.analysis.may_return(to) };
            }
            Flow::Trap => return Ahead::Unfit { doomed: true },
            Flow::Jump(Value::Address(to)) => return self.ahead(to, before),
            Flow::Return => return self.returns(address, before),
            Flow::Next | Flow::Branch(_) if !step.repeats => {}
            _ => return UNFIT,
        }
        let effect = effect(self.image, address, &before.registers, before.meaningless);
        for value in &mut known.registers {
            if !matches!(value, Value::Stack { .. }) {
                *value = Value::Unknown;
            }
        }
        let needs_host = self.image.references.range(address..after).any(|(_, to)| to.needs_host);
        match effect.role {
            Role::Needless => return self.ahead(after, &known),
            Role::Lost => {
                known.lost |= effect.writes & !(1 << SP);
                known.meaningless &= !known.lost;
                return self.ahead(after, &known);
            }
            Role::Marker => return self.past_jump(after, &known),
            Role::Unfit => return UNFIT,
            _ if needs_host || effect.uses & known.lost != 0 => return UNFIT,
            Role::Pure | Role::Stores | Role::Succeeds | Role::FramePointer => {}
        }
        known.meaningless &= !effect.writes;
        let is_plain = known.plain.apply(&effect, &before.registers);
        known.is_bound |= effect.role == Role::Stores || !is_plain;
        if effect.writes & 1 << self.convention.results[1] != 0 {
            known.status_is_zero = effect.role == Role::Succeeds;
        }
        let next = Next::To(None);
        let node = Node {
            address,
            effect,
            depth: depth as u64,
            next,
            succeeds: false,
            reaches_out: false,
            stores: effect.role == Role::Stores,
            waste: None,
        };
        match step.flow {
            Flow::Branch(to) => self.link(node, &[to, after], &known),
            _ => self.link(node, &[after], &known),
        }
    }

    /// What follows the jump at `address`, were it not taken.
    fn past_jump(&mut self, address: u64, known: &Known) -> Ahead {
        let step = step(self.image, address, &mut [Value::Unknown; 32]);
        if !matches!(step.flow, Flow::Jump(Value::Address(_))) {
            return UNFIT;
        }
        self.met_marker = true;
        self.ahead(address + step.len, known)
    }

    fn returns(&mut self, address: u64, known: &Known) -> Ahead {
        let uses = self.convention.results.iter().map(|register| 1 << register).sum();
        if known.registers[SP] != Value::ENTRY || known.lost & uses != 0 {
            return UNFIT;
        }
        // Any other status says that the shim has changed nothing, whatever it has stored.
        let sure = known.status_is_zero || !self.can_refuse;
        let (effect, next) = (
            Effect { role: Role::Pure, uses, writes: 0, reaches_out: false, origin: Origin::In(0) },
            Next::Return { sure },
        );
        self.add(Node {
            address,
            effect,
            depth: 0,
            next,
            succeeds: sure,
            reaches_out: false,
            stores: false,
            waste: None,
        })
    }

    /// Completes a node, given the addresses that can follow it.
    fn link(&mut self, mut node: Node, successors: &[u64], known: &Known) -> Ahead {
        let mut edges = Vec::new();
        let (mut is_stuck, mut doomed) = (false, true);
        for &address in successors {
            let (edge, waste) = match self.ahead(address, known) {
                Ahead::Node(index) => {
                    let Node { succeeds, reaches_out, stores, waste, .. } = self.nodes[index];
                    node.stores |= stores;
                    node.succeeds |= succeeds;
                    node.reaches_out |= reaches_out || succeeds && node.effect.reaches_out;
                    doomed &= !succeeds && waste.is_none();
                    // Code that asks `is_attempt` may leave a note for the whole shim, and then give up.
                    match succeeds || known.is_bound || stores && self.met_marker {
                        true => (Some(index), waste),
                        false => (None, waste.map(|_| 0)),
                    }
                }
                Ahead::Unfit { doomed: ends_in_panic } => {
                    is_stuck |= known.is_bound;
                    doomed &= ends_in_panic;
                    (None, (!ends_in_panic).then_some(0))
                }
            };
            edges.push(edge);
            node.waste = node.waste.max(waste.map(|waste| waste + 1));
        }
        node.next = match edges[..] {
            _ if is_stuck => return Ahead::Unfit { doomed },
            [taken, otherwise] => Next::Either { taken, otherwise },
            _ => Next::To(edges[0]),
        };
        self.add(node)
    }

    fn add(&mut self, node: Node) -> Ahead {
        self.nodes.push(node);
        Ahead::Node(self.nodes.len() - 1)
    }
}
