//! What travels in messages.

use rustgo::export;
use std::collections::BTreeMap;
use std::time::SystemTime;

#[export]
pub struct Tree {
    pub names: BTreeMap<char, String>,
    pub next: Option<Box<Tree>>,
}

#[export]
pub enum Fault {
    Late(SystemTime),
    Missing { keys: Vec<u32> },
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a fault")
    }
}

#[export]
pub fn graft(tree: Tree, _log: &mut [(u8, String)]) -> Result<Tree, Fault> {
    Ok(tree)
}
