//! Descriptions of exports, which the compiler writes into a section for the generator to read.
//!
//! They are built from trait constants, so rustc has resolved every alias. See `docs/wire.md`.

/// Starts a record. Its last byte is the format's version.
const MAGIC: &[u8] = b"rustgo\0\x02";

/// A tree that becomes bytes without pointers.
#[derive(Clone, Copy)]
pub enum Node {
    /// A number.
    Int(u64),
    /// A string.
    Text(&'static str),
    /// A sequence. By convention its first element says what it is.
    List(&'static [Node]),
    /// A list of a string and a number, which a `const fn` can make.
    Pair(&'static str, u64),
}

impl Node {
    /// Stands for something that is absent.
    pub const NONE: Node = Node::List(&[]);

    /// The length of the record that holds this tree.
    pub const fn record_size(&self) -> usize {
        MAGIC.len() + self.size()
    }

    /// The record that holds this tree. `N` is its `record_size`.
    pub const fn record<const N: usize>(&self) -> [u8; N] {
        let mut record = [0; N];
        self.write(append(&mut record, MAGIC));
        record
    }

    const fn size(&self) -> usize {
        match *self {
            Node::Int(_) => 9,
            Node::Text(text) => 5 + text.len(),
            Node::Pair(tag, _) => 5 + Node::Text(tag).size() + Node::Int(0).size(),
            Node::List(mut items) => {
                let mut size = 5;
                while let [first, rest @ ..] = items {
                    size += first.size();
                    items = rest;
                }
                size
            }
        }
    }

    const fn write<'a>(&self, out: &'a mut [u8]) -> &'a mut [u8] {
        match *self {
            Node::Int(value) => append(append(out, b"i"), &value.to_le_bytes()),
            Node::Text(text) => append(start(out, b"t", text.len()), text.as_bytes()),
            Node::Pair(tag, number) => {
                Node::Int(number).write(Node::Text(tag).write(start(out, b"l", 2)))
            }
            Node::List(mut items) => {
                let mut out = start(out, b"l", items.len());
                while let [first, rest @ ..] = items {
                    out = first.write(out);
                    items = rest;
                }
                out
            }
        }
    }
}

const fn start<'a>(out: &'a mut [u8], tag: &[u8], length: usize) -> &'a mut [u8] {
    append(append(out, tag), &(length as u32).to_le_bytes())
}

const fn append<'a>(out: &'a mut [u8], bytes: &[u8]) -> &'a mut [u8] {
    let (head, rest) = out.split_at_mut(bytes.len());
    head.copy_from_slice(bytes);
    rest
}

/// Places a record where the generator finds it.
#[cfg(feature = "image")]
#[doc(hidden)]
#[macro_export]
macro_rules! __record {
    ($node:expr) => {
        const _: () = {
            $crate::__private::count_record! {}
            const __RUSTGO_NODE: $crate::__private::Node = $node;
            #[used]
            #[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__rustgo"))]
            #[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".rustgo.exports"))]
            static __RUSTGO_RECORD: [u8; __RUSTGO_NODE.record_size()] = __RUSTGO_NODE.record();
        };
    };
}

/// Checks a record's types, and keeps nothing.
#[cfg(not(feature = "image"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __record {
    ($node:expr) => {
        const _: $crate::__private::Node = $node;
    };
}

/// Gives a shim its symbol.
#[cfg(feature = "image")]
#[doc(hidden)]
#[macro_export]
macro_rules! __shim {
    ($symbol:literal, $shim:item) => {
        #[unsafe(export_name = $symbol)]
        $shim
    };
}

/// Checks a shim, and gives it no symbol.
#[cfg(not(feature = "image"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __shim {
    ($symbol:literal, $shim:item) => {
        $shim
    };
}
