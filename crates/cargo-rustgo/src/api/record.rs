//! Reads the trees that the export macro left in the object file.

use anyhow::{Context, Result, bail, ensure};

const MAGIC: &[u8] = b"rustgo\0";
const VERSION: u8 = 2;

/// How deep types may nest without a name between them.
pub const MAX_NESTING: usize = 64;
/// A record puts this many lists around a type, at most.
const FRAME_DEPTH: usize = 6;

/// A record, or a part of one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Node {
    Int(u64),
    Text(String),
    List(Vec<Node>),
}

pub const DAMAGED: &str =
    "an export record is damaged: run `cargo clean` in the crate, and generate again";

impl Node {
    pub fn int(&self) -> Result<u64> {
        if let Node::Int(value) = self { Ok(*value) } else { bail!(DAMAGED) }
    }

    pub fn flag(&self) -> Result<bool> {
        Ok(self.int()? != 0)
    }

    pub fn text(&self) -> Result<&str> {
        if let Node::Text(text) = self { Ok(text) } else { bail!(DAMAGED) }
    }

    pub fn list(&self) -> Result<&[Node]> {
        if let Node::List(items) = self { Ok(items) } else { bail!(DAMAGED) }
    }

    /// The items of a list of exactly `N`.
    pub fn items<const N: usize>(&self) -> Result<&[Node; N]> {
        self.list()?.try_into().ok().context(DAMAGED)
    }

    /// Itself, unless it is the empty list that stands for something absent.
    pub fn present(&self) -> Option<&Node> {
        (*self != Node::List(Vec::new())).then_some(self)
    }

    /// The items of a list of a tag and a number.
    pub fn pair(&self) -> Result<(&str, u64)> {
        let [tag, number] = self.items()?;
        Ok((tag.text()?, number.int()?))
    }

    /// Converts each item of a list.
    pub fn each<T>(&self, convert: impl FnMut(&Node) -> Result<T>) -> Result<Vec<T>> {
        self.list()?.iter().map(convert).collect()
    }

    /// The first item of a list, which says what it is, and the others.
    pub fn tagged(&self) -> Result<(&str, &[Node])> {
        let (tag, rest) = self.list()?.split_first().context(DAMAGED)?;
        Ok((tag.text()?, rest))
    }
}

/// Returns the records in an order that does not depend on the linker's.
pub fn read(mut bytes: &[u8]) -> Result<Vec<Node>> {
    let mut records = Vec::new();
    while let Some(start) = bytes.iter().position(|&byte| byte != 0) {
        bytes = bytes[start..].strip_prefix(MAGIC).context(DAMAGED)?;
        let [version] = take(&mut bytes)?;
        ensure!(
            version == VERSION,
            "the `rustgo` crate wrote export records of version {version}, and this tool reads version {VERSION}: \
             depend on the crate that `rustgo generate` writes into rustgo_support"
        );
        records.push(node(&mut bytes, 0)?);
    }
    records.sort();

    Ok(records)
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N]> {
    let (head, rest) = bytes.split_first_chunk().context(DAMAGED)?;
    *bytes = rest;
    Ok(*head)
}

fn node(bytes: &mut &[u8], depth: usize) -> Result<Node> {
    ensure!(depth <= MAX_NESTING + FRAME_DEPTH, too_deep("an export"));
    let [tag] = take(bytes)?;
    if tag == b'i' {
        return Ok(Node::Int(u64::from_le_bytes(take(bytes)?)));
    }
    let length = u32::from_le_bytes(take(bytes)?) as usize;
    match tag {
        b't' => {
            let text = bytes.split_off(..length).context(DAMAGED)?;
            Ok(Node::Text(str::from_utf8(text).context(DAMAGED)?.into()))
        }
        b'l' => Ok(Node::List((0..length).map(|_| node(bytes, depth + 1)).collect::<Result<_>>()?)),
        _ => bail!(DAMAGED),
    }
}

pub fn too_deep(what: &str) -> String {
    format!(
        "{what} has a type that nests more than {MAX_NESTING} deep: put a part of it in an exported struct"
    )
}
