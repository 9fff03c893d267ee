//! What the generator refuses, on records made by hand. `tests/types` runs what it accepts.

use super::record::Node;
use super::{Api, generate};

macro_rules! list {
    ($($item:expr),* $(,)?) => { Node::List(vec![$($item.into()),*]) };
}

mod fuzz;

impl From<&str> for Node {
    fn from(text: &str) -> Node {
        Node::Text(text.into())
    }
}

impl From<u64> for Node {
    fn from(value: u64) -> Node {
        Node::Int(value)
    }
}

fn write(node: &Node, out: &mut Vec<u8>) {
    match node {
        Node::Int(value) => out.extend([b"i", &value.to_le_bytes()[..]].concat()),
        Node::Text(text) => {
            out.extend([b"t", &(text.len() as u32).to_le_bytes()[..], text.as_bytes()].concat())
        }
        Node::List(items) => {
            out.extend([b"l", &(items.len() as u32).to_le_bytes()[..]].concat());
            items.iter().for_each(|item| write(item, out));
        }
    }
}

fn section(records: &[Node]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for record in records {
        bytes.extend(b"\0\0rustgo\0\x02");
        write(record, &mut bytes);
    }
    bytes
}

/// `name` is a Rust name, and perhaps `=` and a Go name.
fn label(name: &str) -> Node {
    let (rust, go) = name.split_once('=').unwrap_or((name, ""));
    list!["app", rust, go, list![]]
}

fn unit() -> Node {
    list!["tuple"]
}

/// A function whose arguments and one result all travel by wire.
fn method(name: &str, owner: Node, arguments: &[(&str, Node)], result: Node) -> Node {
    let arguments =
        arguments.iter().map(|(name, ty)| list![*name, ty.clone(), list!["wire", 0]]).collect();
    let leaves = if result == unit() { list![] } else { list![list!["wire", 0]] };
    list![
        "function",
        label(name),
        name,
        list!["", list!["written"]],
        owner,
        Node::List(arguments),
        result,
        leaves,
        list![1, 1, list![], 0, list![]],
        list![]
    ]
}

fn takes(name: &str, ty: impl Into<Node>) -> Node {
    method(name, list![], &[("x", ty.into())], unit())
}

fn returns(ty: Node) -> Node {
    method("f", list![], &[], ty)
}

fn structure(name: &str, fields: &[(&str, Node)]) -> Node {
    let fields = fields.iter().map(|(name, ty)| list![label(name), ty.clone()]).collect();
    list!["struct", label(name), "display", 0, 0, Node::List(fields)]
}

fn named(name: &str) -> Node {
    list!["named", format!("app::{name}").as_str()]
}

fn object() -> Node {
    list!["object", "app::Thing"]
}

fn block() -> Node {
    list!["impl", label("Thing"), object(), 1]
}

fn callback(argument: Node, result: Node) -> Node {
    list!["func", 0, list![list!["tuple", argument], result, 0, 0]]
}

fn run(records: &[Node], taken: &[&str]) -> anyhow::Result<Api> {
    generate(&section(records), &taken.iter().map(|name| name.to_string()).collect(), || Ok(0))
}

#[track_caller]
fn refused(records: &[Node], taken: &[&str], expected: &str) {
    let message = format!("{:#}", run(records, taken).err().expect("it was accepted"));
    assert!(message.contains(expected), "{message}");
}

fn sample() -> Vec<Node> {
    let tree = [("children", list!["vec", named("Tree")]), ("names", list!["map", "u8", "string"])];
    vec![
        block(),
        structure("Tree", &tree),
        list!["enum", label("Mode"), "display", 0, 0, "u8", list![list![label("Fast"), 1]]],
        list!["const", label("LIMIT"), list![], "i32", 5],
        takes("walk", callback(named("Tree"), list!["option", named("Mode")])),
        method(
            "grow",
            object(),
            &[("self", list!["mut", object()]), ("tree", list!["mut", named("Tree")])],
            list!["array", 2, "str"],
        ),
    ]
}

#[test]
fn the_order_of_records_does_not_matter() {
    let text = |records: &[Node]| {
        let api = run(records, &[]).unwrap();
        format!("{:?} {:?}", api.sources, api.entries)
    };
    let mut records = sample();
    let expected = text(&records);
    for _ in 0..records.len() {
        records.rotate_left(1);
        assert_eq!(text(&records), expected);
    }
}

#[test]
fn clashes_are_reported() {
    refused(&[block(), block()], &[], "two exported types have this path");
    refused(
        &[takes("user_id", "u8"), takes("userId", "u8")],
        &[],
        "`app::user_id` would be `UserID` in Go, as is `app::userId`",
    );
    refused(
        &[takes("add", "u8")],
        &["Add"],
        "as is a declaration in one of the package's own Go files",
    );
    refused(&[takes("add", "u8")], &["rt"], "declares `rt`");
    refused(
        &[block(), structure("NewThing", &[]), method("new", object(), &[], unit())],
        &[],
        "`app::Thing::new` would be `NewThing`",
    );
    refused(
        &[structure("S", &[("a_b", "u8".into()), ("a__b", "u8".into())])],
        &[],
        "`app::S::a__b` would be `AB`",
    );
    refused(
        &[
            structure("S", &[("len", "u8".into())]),
            method("len", named("S"), &[("self", named("S"))], unit()),
        ],
        &[],
        "as is `app::S::len`",
    );
    refused(
        &[block(), method("close", object(), &[("self", list!["mut", object()])], unit())],
        &[],
        "which every object has",
    );
    for (name, fault) in [
        ("f=type", "a Go keyword"),
        ("f=len", "already has a meaning"),
        ("f=init", "already has a meaning"),
        ("f=rustgoImage", "keeps the names"),
        ("f=A() {}\nfunc B", "no Go identifier"),
        ("_1", "no Go identifier"),
    ] {
        refused(&[takes(name, "u8")], &[], fault);
    }
}

#[test]
fn only_generated_names_give_way() {
    let api = run(
        &[takes("add", list!["vec", "string"])],
        &["addEntry", "rustgoPutStringSlice", "x", "time"],
    )
    .unwrap();
    assert_eq!(api.entries[0].variable, "addEntry2");
    assert_eq!(api.entries[0].arguments, ["x"]);
    assert!(api.sources[1].body.text().contains("func rustgoPutStringSlice2("));
}

#[test]
fn a_borrowing_object_is_refused_where_rustc_cannot_check_it() {
    let view = || list!["borrower", "app::View<'_>"];
    let block = || list!["impl", label("View"), view(), 1];
    assert!(run(&[block(), returns(list!["vec", list!["option", view()]])], &[]).is_ok());
    for record in [
        structure("Holder", &[("view", view())]),
        takes("f", list!["vec", list!["ref", view()]]),
        takes("f", callback(view(), unit())),
        takes("f", callback("u8".into(), view())),
    ] {
        refused(&[block(), record], &[], "holds an object that borrows");
    }
    let signature = list![list!["tuple", view()], unit(), 0, 0];
    let visit = list![label("visit"), 0, 0, list!["view"], signature];
    let visitor = list!["trait", label("Visitor"), "display", 0, 0, list![], list![visit]];
    refused(&[block(), visitor], &[], "takes or returns an object that borrows");
}

#[test]
fn types_that_cannot_work_are_reported() {
    let (borrowed, holder) = (list!["ref", object()], structure("Holder", &[("thing", object())]));
    let lasting = [
        structure("Inner", &[("name", "str".into())]),
        structure("Outer", &[("inner", list!["vec", named("Inner")])]),
    ];
    for (record, fault) in [
        (returns(list!["vec", borrowed.clone()]), "is a reference to an object"),
        (takes("f", list!["slice", object()]), "objects cannot be copied"),
        (takes("f", list!["ref", named("Holder")]), "objects cannot be copied"),
        (takes("f", list!["ref", list!["box", object()]]), "objects cannot be copied"),
        (takes("f", list!["mut slice", borrowed.clone()]), "cannot be copied back"),
        (
            takes("f", list!["map", list!["tuple", list!["vec", "u8"]], "u8"]),
            "keys Go cannot compare",
        ),
        (takes("f", named("Outer")), "holds a `'static` reference"),
        (takes("f", callback(borrowed, unit())), "lends an object to a callback"),
        (
            takes("f", callback(list!["vec", list!["mut", "u8"]], unit())),
            "`&mut` inside an argument",
        ),
        (takes("f", callback(list!["mut slice", "str"], unit())), "holds references"),
        (takes("f", callback("u8".into(), named("Outer"))), "returns a reference"),
        (takes("f", callback("context".into(), unit())), "can only be an argument"),
        (takes("f", list!["mut slice", "context"]), "can only be an argument"),
        (returns(list!["stream", 0, 1]), "can only be an argument"),
        (takes("f", list!["tuple", object(), "serde"]), "a refusal could not give back"),
        (takes("f", list!["counted slice", object()]), "objects cannot be copied"),
        (takes("f", list!["map", list!["big", 0, 1, 0], "u8"]), "keys Go cannot compare"),
        (returns("context".into()), "can only be an argument"),
        (structure("Loop", &[("next", list!["box", named("Loop")])]), "always holds itself"),
        (
            list!["const", label("NAN"), list![], "f64", f64::NAN.to_bits()],
            "cannot be a Go constant",
        ),
    ] {
        refused(&[&[block(), holder.clone(), record], &lasting[..]].concat(), &[], fault);
    }
    assert!(run(&[&lasting[..], &[returns(named("Outer"))]].concat(), &[]).is_ok());
}

#[test]
fn a_receiver_is_its_type_or_one_pointer_to_it() {
    let on = |ty| [structure("S", &[]), method("f", named("S"), &[("self", ty)], unit())];
    let (value, shared) = (named("S"), list!["ref", named("S")]);
    for ty in [list!["mut", shared.clone()], list!["tuple", value.clone()], "u8".into()] {
        refused(&on(ty), &[], "cannot be a receiver in Go");
    }
    for (ty, heading) in [
        (list!["box", value.clone()], "func (s S) F()"),
        (list!["mut", list!["box", value]], "func (s *S) F()"),
        (list!["ref", shared], "func (s *S) F()"),
    ] {
        assert!(run(&on(ty), &[]).unwrap().sources[0].body.text().contains(heading), "{heading}");
    }
}

#[test]
fn a_destructor_cannot_see_a_borrow_that_an_export_changed() {
    let span = |drops: u64| {
        list!["struct", label("Span"), "display", 1, drops, list![list![label("text"), "str"]]]
    };
    for ty in [list!["mut", named("Span")], list!["mut slice", list!["option", named("Span")]]] {
        refused(&[span(1), takes("f", ty.clone())], &[], "both borrows and implements `Drop`");
        assert!(run(&[span(0), takes("f", ty)], &[]).is_ok());
    }
    assert!(run(&[span(1), takes("f", list!["ref", named("Span")])], &[]).is_ok());
}

#[test]
fn limits_are_enforced() {
    let nested = |depth| (0..depth).fold(Node::from("u8"), |inner, _| list!["vec", inner]);
    assert!(run(&[takes("f", nested(64))], &[]).is_ok());
    refused(&[takes("f", nested(65))], &[], "nests more than 64 deep");
    refused(&[takes("f", nested(500))], &[], "nests more than 64 deep");
    refused(&[takes("f", list!["array", 1 << 31, "u8"])], &[], "use a slice");

    let pointers = Node::List(vec![list!["x", list!["ref", "u8"], list!["pointer", 2]]; 25]);
    let mut function = takes("f", "u8").list().unwrap().to_vec();
    function[5] = pointers;
    refused(&[Node::List(function)], &[], "25 of them pointers");

    let mut many: Vec<_> = (0..20_000).map(|index| takes(&format!("f{index}"), "u8")).collect();
    assert_eq!(run(&many, &[]).unwrap().entries.len(), 20_000);
    many.push(block());
    refused(&many, &[], "a package may have 20000");
}

#[test]
fn another_version_of_the_crate_is_reported() {
    let error = generate(b"rustgo\0\x03", &Default::default(), || Ok(0)).err().unwrap();
    assert!(error.to_string().contains("records of version 3"));
}
