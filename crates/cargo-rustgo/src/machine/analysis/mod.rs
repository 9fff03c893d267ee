//! Proves, from the machine code, how much stack a call can use and whether it loops.
//!
//! Anything that is not understood is an obstacle, never a guess.

pub mod state;
mod tables;
#[cfg(test)]
pub mod tests;
mod walk;

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::image::Image;
use super::source_map::crate_of;
pub use walk::Copy;
use walk::{Body, Walker};

/// What is known of a function together with all that it calls.
#[derive(Clone, Debug)]
pub struct Facts {
    /// The lowest that the stack pointer gets, in bytes below its value at entry.
    pub depth: Result<u64, Obstacle>,
    /// Whether it may run for long: it has a loop or recursion, or may have.
    pub unbounded: bool,
    /// Whether it refers to anything but code and plain constants. Only exact where `depth` is known.
    pub uses_statics: bool,
}

/// What keeps a function from running on a goroutine's stack.
#[derive(Clone, Debug)]
pub struct Obstacle {
    /// What the last function of the chain does.
    pub cause: &'static str,
    /// The calls that lead there, innermost first.
    pub chain: Vec<u64>,
}

/// The analysis of one image. It visits only what it is asked about.
pub struct Analysis<'a> {
    image: &'a Image,
    walker: Walker<'a>,
    bodies: HashMap<u64, Rc<Body>>,
    /// `None` while a function's callees are being visited.
    facts: HashMap<u64, Option<Facts>>,
}

impl<'a> Analysis<'a> {
    /// Prepares to analyse `image`.
    pub fn new(image: &'a Image) -> Self {
        Self { image, walker: Walker::new(image), bodies: HashMap::new(), facts: HashMap::new() }
    }

    fn body(&mut self, start: u64) -> Rc<Body> {
        self.bodies.entry(start).or_insert_with(|| Rc::new(self.walker.walk(start))).clone()
    }

    /// The facts about the function at `start`.
    pub fn facts(&mut self, start: u64) -> Facts {
        let obstacle = |cause| Err(Obstacle { cause, chain: vec![start] });
        let unknown =
            |cause, unbounded| Facts { depth: obstacle(cause), unbounded, uses_statics: true };
        match self.facts.get(&start) {
            Some(Some(facts)) => return facts.clone(),
            Some(None) => return unknown("is recursive", true),
            None => {}
        }
        if self.is_panic(start) {
            return unknown("raises a panic", false);
        }
        self.facts.insert(start, None);
        let body = self.body(start);
        let mut facts = Facts {
            depth: match body.opaque {
                _ if body.needs_host => {
                    obstacle("uses the heap, thread-locals or the operating system")
                }
                Some(cause) => obstacle(cause),
                None => Ok(body.depth),
            },
            unbounded: body.loops || body.opaque.is_some(),
            uses_statics: body.uses_statics,
        };
        for (&callee, &entered_at) in &body.calls {
            if facts.depth.is_err() && facts.unbounded {
                break;
            }
            let inner = self.facts(callee);
            facts.unbounded |= inner.unbounded;
            facts.uses_statics |= inner.uses_statics;
            facts.depth = facts.depth.and_then(|depth| match inner.depth {
                Ok(below) => Ok(depth.max(entered_at + below)),
                Err(mut obstacle) => {
                    obstacle.chain.push(start);
                    Err(obstacle)
                }
            });
        }
        facts.unbounded &= !self.is_bookkeeping(start);
        self.facts.insert(start, Some(facts.clone()));
        facts
    }

    /// Whether this is one of `std`'s functions that never return. They all end
    /// in a panic or an abort, whose own loops do not make a call long.
    fn is_panic(&mut self, start: u64) -> bool {
        let name = self.image.function_at(start).map(|function| function.name.as_str());
        matches!(name.and_then(crate_of), Some("core" | "alloc" | "std"))
            && !self.walker.may_return(start)
    }

    /// Whether this is a part of every method call, whose loops only retry an atomic operation or
    /// walk a small table.
    fn is_bookkeeping(&self, start: u64) -> bool {
        self.image.function_at(start).is_some_and(|function| {
            function.name.contains("rustgo::object::lock::")
                || ["__tls_get_addr", "rustgo_tls_descriptor"].contains(&function.name.as_str())
        })
    }

    /// Whether the function at `start` has any way back to its caller.
    pub fn may_return(&mut self, start: u64) -> bool {
        self.walker.may_return(start)
    }

    /// What a stub could copy of the function at `start`.
    pub fn copy(&mut self, start: u64) -> Option<Copy> {
        self.body(start).copy.clone()
    }

    /// Bytes of code in the function at `start` and all that it is seen to call.
    pub fn code_size(&mut self, start: u64) -> u64 {
        let mut seen = BTreeSet::from([start]);
        let mut pending = vec![start];
        while let Some(function) = pending.pop() {
            if !self.is_panic(function) {
                pending.extend(
                    self.body(function).calls.keys().filter(|&&callee| seen.insert(callee)),
                );
            }
        }
        let functions = seen.iter().filter_map(|&start| self.image.function_at(start));
        functions.map(|function| function.range.end - function.range.start).sum()
    }
}
