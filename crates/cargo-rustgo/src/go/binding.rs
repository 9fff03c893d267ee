//! The Go that both backends write about an entry.

use super::MODULE;
use super::code::{Code, RT, go};
use crate::entry::{Entry, Param, Schedule, Word};

/// A declaration that does not compile with too old a runtime.
pub fn contract() -> Code {
    go!("// If this is undefined, {MODULE} is too old for this package: update it with go get.\n")
        + go!("const _ = {RT}.SupportsContract3\n\n")
}

/// A declaration whose compile error quotes `reason`.
pub fn refusal(reason: &str) -> Code {
    go!("const _ int = {}\n\n", Code::quote(reason))
}

/// The type that wrappers give a word.
pub fn word_type(word: Word) -> Code {
    match word {
        Word::Bits => go!("uint64"),
        Word::Pointer => go!("uintptr"),
        Word::Length => go!("int"),
    }
}

/// An entry's results, with a space before them.
pub fn results(entry: &Entry) -> Code {
    Code::results(&vec![go!("uint64"); entry.results])
}

/// The type of an entry's func variable.
pub fn func_type(entry: &Entry) -> Code {
    go!("func({}){}", Code::list(entry.words().map(word_type)), results(entry))
}

/// The braces of the `rt.EntrySpec` literal for `entry`, which is `narrow` where words have 32 bits.
pub fn spec(narrow: &Entry, entry: &Entry) -> Code {
    let mut fields = go!("Name: {},\n", Code::quote(&entry.name));
    if !entry.arguments.is_empty() {
        let names = Code::list(entry.arguments.iter().map(|name| Code::quote(name)));
        fields += go!("Arguments: []string{{{names}}},\n");
    }
    if !entry.params.is_empty() {
        let params = Code::list(narrow.params.iter().zip(&entry.params).map(param));
        fields += go!("Params: []{RT}.Param{{{params}}},\n");
    }
    if entry.results > 0 {
        fields += go!("Results: {},\n", entry.results);
    }
    if entry.schedule == Schedule::Blocking {
        fields += go!("Blocking: true,\n");
    }
    go!("{{\n{fields}}}")
}

fn param((narrow, wide): (&Param, &Param)) -> Code {
    let (kind, size) = match *wide {
        Param::Bits => return go!("{{Kind: {RT}.Bits}}"),
        Param::Pointer { size, .. } => ("Pointer", size),
        Param::Slice { size, .. } => ("Slice", size),
    };
    let size = match *narrow {
        // The factor is 1 if a word has 64 bits, and else 0.
        Param::Pointer { size: least, .. } | Param::Slice { size: least, .. } if least != size => {
            go!("{least} + {}*uint64(^uint(0)>>63)", size - least)
        }
        _ => go!("{size}"),
    };
    let writable = Code::word(if wide.is_writable() { ", Writable: true" } else { "" });
    go!("{{Kind: {RT}.{kind}, Size: {size}{writable}}}")
}
