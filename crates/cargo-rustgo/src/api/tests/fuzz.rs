//! Random export records must be refused, or give Go that parses and declares each name once.

use std::collections::BTreeSet;

use arbtest::arbitrary::{Result, Unstructured};

use super::{Node, block, generate, label, named, object, sample, section};
use crate::fuzz;
use crate::go::{gofmt::Gofmt, scan};
use crate::output::File;

const NAMES: &str = "a b x self new close read write len in out type rt time context Tree string \
    user_id _ _1 0 größe 名前 नाम Ⓐ error r result rustgo_free f=g f=Close f=String f=Equal";
const DOCS: &str = "go:linkname a b\n```\n# x\n```\n+build ignore\n*/ func Injected() {}\n  - item";

fn word(input: &mut Unstructured, list: &'static str) -> Result<&'static str> {
    input.choose(&list.split(' ').collect::<Vec<_>>()).copied()
}

fn flag(input: &mut Unstructured) -> Result<u64> {
    input.int_in_range(0..=1)
}

fn several(
    input: &mut Unstructured,
    most: usize,
    mut one: impl FnMut(&mut Unstructured) -> Result<Node>,
) -> Result<Vec<Node>> {
    (0..input.int_in_range(0..=most)?).map(|_| one(input)).collect()
}

fn documented(input: &mut Unstructured) -> Result<Node> {
    let mut parts = label(word(input, NAMES)?).list().unwrap().to_vec();
    parts.push(Node::Text(fuzz::splice(input, DOCS)?));
    Ok(Node::List(parts))
}

fn ty(input: &mut Unstructured, depth: usize) -> Result<Node> {
    let inner = |input: &mut Unstructured| ty(input, depth - 1);
    let tuple = |input: &mut Unstructured| {
        Ok(Node::List([vec!["tuple".into()], several(input, 3, inner)?].concat()))
    };
    Ok(match input.int_in_range(0..=if depth == 0 { 4 } else { 11 })? {
        0 | 1 => word(input, "u8 i64 usize f32 bool char str string bytes duration time")?.into(),
        2 | 3 => named(word(input, "Tree Mode New")?),
        4 if input.arbitrary()? => object(),
        4 => match input.int_in_range(0..=2)? {
            0 => list!["big", flag(input)?, flag(input)?, flag(input)?],
            1 => list!["usize", "negative", "zero"],
            _ => (*input.choose(&["ip address", "socket address", "json", "serde"])?).into(),
        },
        5 | 6 => list![word(input, "vec slice box ref mut option range")?, inner(input)?],
        7 => list!["array", input.int_in_range(0..=3u64)?, inner(input)?],
        8 => list!["map", inner(input)?, inner(input)?],
        9 => tuple(input)?,
        10 => list![
            "func",
            flag(input)?,
            list![tuple(input)?, inner(input)?, flag(input)?, flag(input)?]
        ],
        _ if input.arbitrary()? => list!["stream", flag(input)?, input.int_in_range(1..=7u64)?],
        _ => "context".into(),
    })
}

fn function(input: &mut Unstructured) -> Result<Node> {
    let arguments = several(input, 3, |input| {
        let ways = ["wire", "wire", "wire", "word", "pointer", "mut pointer", "slice", "mut slice"];
        let pass = list![*input.choose(&ways)?, input.int_in_range(0..=1u64)?];
        Ok(list![word(input, NAMES)?, ty(input, 2)?, pass])
    })?;
    let results = several(input, 4, |input| ty(input, 1))?;
    let mut words = 0u64;
    let mut take = |count| {
        words += count;
        Node::Int(words - count)
    };
    let leaves = results.iter().map(|_| {
        let (way, count) = *input.choose(&[
            ("wire", 0),
            ("pointer", 0),
            ("word", 1),
            ("buffer", 3),
            ("reference", 1),
        ])?;
        Ok(list![way, take(count)])
    });
    let leaves = Node::List(leaves.collect::<Result<_>>()?);
    let (optional, fallible) = input.arbitrary()?;
    let [some, reply, failure] =
        [optional, true, fallible].map(|present| if present { take(1) } else { list![] });
    let result = Node::List([vec!["tuple".into()], results].concat());
    let types = [list![], list![], object(), named("New"), named("Mode")];
    Ok(list![
        "function",
        documented(input)?,
        "symbol",
        list!["", list![*input.choose(&["written", "written", "written", "standard"])?]],
        input.choose(&types)?.clone(),
        Node::List(arguments),
        if optional { list!["option", result] } else { result },
        leaves,
        list![flag(input)?, words, some, reply, failure],
        input.choose(&types)?.clone()
    ])
}

/// The type `New`, of any kind.
fn definition(input: &mut Unstructured) -> Result<Node> {
    let fields = |input: &mut Unstructured| {
        several(input, 2, |input| Ok(list![documented(input)?, ty(input, 1)?])).map(Node::List)
    };
    let (kind, body) = match input.int_in_range(0..=2)? {
        0 => ("struct", fields(input)?),
        1 => ("newtype", ty(input, 2)?),
        _ => {
            let variant = |input: &mut Unstructured| Ok(list![documented(input)?, fields(input)?]);
            ("union", Node::List(several(input, 2, variant)?))
        }
    };
    Ok(list![kind, label("New"), "display", flag(input)?, flag(input)?, body])
}

fn constant(input: &mut Unstructured) -> Result<Node> {
    let value = match input.arbitrary()? {
        true => Node::Int(input.arbitrary()?),
        false => Node::Text(fuzz::splice(input, DOCS)?),
    };
    Ok(list!["const", documented(input)?, list![], ty(input, 0)?, value])
}

/// Checks what the generator accepts, and has gofmt parse it in batches.
#[derive(Default)]
struct Judge {
    accepted: usize,
    unparsed: Vec<File>,
}

impl Judge {
    fn try_records(&mut self, bytes: &[u8]) {
        let Ok(api) = generate(bytes, &BTreeSet::new(), || Ok(0)) else { return };
        self.accepted += 1;
        let mut declared = BTreeSet::new();
        for source in api.sources {
            let File { name, text } = source.file("app");
            let found = scan::declarations(&text);
            let found: BTreeSet<_> = found.names.into_iter().chain(found.members).collect();
            // A newtype has the fields of a tuple or range in it.
            let declared_here = source.body.needs().declares.iter().cloned().collect();
            let is_inherited =
                |name: &String| [".F", ".Start", ".End"].iter().any(|it| name.contains(it));
            assert!(found.is_superset(&declared_here), "{text}");
            assert!(found.difference(&declared_here).all(is_inherited), "{text}");
            assert!(!found.contains("Injected"), "{text}");
            for name in &source.body.needs().declares {
                assert!(declared.insert(name.clone()), "{name} in\n{text}");
            }
            assert!(!text.contains("\n//go:") && !text.contains("\n// +build"), "{text}");
            self.unparsed.push(File { name: format!("{}_{name}", self.accepted), text });
        }
        if self.unparsed.len() > 200 {
            self.parse();
        }
    }

    fn parse(&mut self) {
        let (gofmt, scratch) = (Gofmt::find(".".as_ref()).unwrap(), tempfile::tempdir().unwrap());
        if let Err(error) = gofmt.format(&mut self.unparsed, scratch.path()) {
            panic!("{error}\nThe files are kept in {}", scratch.keep().display());
        }
        self.unparsed.clear();
    }

    fn finish(mut self) {
        self.parse();
        assert!(self.accepted > 0 || std::env::var_os("ARBTEST_SEED").is_some());
    }
}

#[test]
fn fuzz_well_formed_records() {
    let mut judge = Judge::default();
    fuzz::run(1000, |input| {
        let mut records = [&[block()], &sample()[1..3], &[definition(input)?]].concat();
        records.push(if input.ratio(1, 8)? { constant(input)? } else { function(input)? });
        judge.try_records(&section(&records));
        Ok(())
    });
    judge.finish();
}

#[test]
fn fuzz_damaged_records() {
    let (intact, mut judge) = (section(&sample()), Judge::default());
    fuzz::run(1000, |input| {
        let mut bytes = intact.clone();
        for _ in 0..input.int_in_range(1..=3)? {
            let byte =
                if input.arbitrary()? { input.arbitrary()? } else { *input.choose(&intact)? };
            bytes[input.choose_index(intact.len())?] = byte;
        }
        if input.ratio(1, 4)? {
            bytes.truncate(input.choose_index(intact.len())?);
        }
        judge.try_records(&bytes);
        Ok(())
    });
    judge.finish();
}
