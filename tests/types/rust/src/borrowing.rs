//! Objects that borrow. Each notes its drop in the ledger that all of them come from.

use rustgo::export;
use std::sync::Mutex;

static DROPS: Mutex<Vec<(u32, String)>> = Mutex::new(Vec::new());

/// Returns what has been dropped of a ledger and its borrowers, in order.
#[export]
pub fn dropped_of(ledger: u32) -> Vec<String> {
    let drops = DROPS.lock().unwrap();
    drops.iter().filter(|(id, _)| *id == ledger).map(|(_, name)| name.clone()).collect()
}

pub struct Ledger {
    id: Box<u32>,
    sums: Vec<u64>,
}

impl Ledger {
    /// Reads the ledger's own memory, so a dead borrow would note the wrong one.
    fn note(&self, name: &str) {
        DROPS.lock().unwrap().push((*self.id, name.into()));
    }
}

impl Drop for Ledger {
    fn drop(&mut self) {
        self.note("ledger");
        *self.id = u32::MAX;
    }
}

#[export]
impl Ledger {
    pub fn new(id: u32) -> Self {
        Ledger { id: Box::new(id), sums: vec![1, 2, 3] }
    }

    pub fn total(&self) -> u64 {
        self.sums.iter().sum()
    }

    pub fn post(&mut self, sum: u64) -> Result<(), String> {
        self.sums.push(sum);
        Ok(())
    }

    pub fn discard(self) {}

    pub fn view(&self, name: String) -> View<'_> {
        View { ledger: self, name }
    }

    pub fn views(&self, names: Vec<String>) -> Result<Vec<View<'_>>, String> {
        assert!(!names.contains(&"panic".into()));
        if names.is_empty() {
            return Err("no names".into());
        }
        Ok(names.into_iter().map(|name| self.view(name)).collect())
    }

    pub fn view_like(&self, _model: &Ledger) -> View<'_> {
        self.view("like".into())
    }

    pub fn edit(&mut self) -> Posting<'_> {
        Posting(self)
    }
}

pub struct View<'a> {
    ledger: &'a Ledger,
    name: String,
}

impl Drop for View<'_> {
    fn drop(&mut self) {
        self.ledger.note(&self.name);
        assert_ne!(self.name, "fragile");
    }
}

#[export(PartialEq)]
impl<'a> View<'a> {
    pub fn either(first: &'a Ledger, second: Option<&'a Ledger>) -> Self {
        second.unwrap_or(first).view("either".into())
    }

    pub fn total(&self) -> u64 {
        self.ledger.total()
    }

    pub fn totals(&self) -> impl Iterator<Item = u64> {
        std::iter::repeat_with(|| self.total())
    }

    pub fn rename(&mut self, name: String) {
        self.name = name;
    }

    pub fn visit(&self, visit: impl FnOnce()) -> u64 {
        visit();
        self.total()
    }

    pub fn sibling(&self, name: String) -> View<'a> {
        self.ledger.view(name)
    }

    pub fn child(&self, name: String) -> View<'_> {
        self.ledger.view(name)
    }

    pub fn renew(self, name: String, visit: impl FnOnce()) -> Self {
        visit();
        self.ledger.view(name)
    }
}

impl PartialEq for View<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

pub struct Posting<'a>(&'a mut Ledger);

#[export]
impl Posting<'_> {
    pub fn post(&mut self, sum: u64) {
        self.0.sums.push(sum);
    }

    pub fn view(&self) -> View<'_> {
        self.0.view("of edit".into())
    }

    pub fn close(self) {
        self.0.note("edit");
    }
}
