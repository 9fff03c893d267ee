//! Turns records into the model.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};

use super::model::*;
use super::record::{DAMAGED, MAX_NESTING, Node, too_deep};
use crate::entry::{Param, Schedule};

/// The most functions, types and constants in one package.
pub const MAX_EXPORTS: usize = 20_000;
/// The largest array, in elements. Go's compiler refuses much larger variables.
const MAX_ARRAY: u64 = 1 << 30;

const SCALARS: [(&str, &str); 14] = [
    ("u8", "uint8"),
    ("u16", "uint16"),
    ("u32", "uint32"),
    ("u64", "uint64"),
    ("i8", "int8"),
    ("i16", "int16"),
    ("i32", "int32"),
    ("i64", "int64"),
    ("usize", "int"),
    ("isize", "int"),
    ("f32", "float32"),
    ("f64", "float64"),
    ("bool", "bool"),
    ("char", "rune"),
];

pub fn exports(records: &[Node]) -> Result<Exports> {
    ensure!(
        records.len() <= MAX_EXPORTS,
        "the crate has {} exports, and a package may have {MAX_EXPORTS}: split it into several",
        records.len()
    );
    let mut exports = Exports::default();
    let (mut blocks, mut objects) = (Vec::new(), BTreeSet::new());
    for record in records {
        let (tag, [label_node, rest @ ..]) = record.tagged()? else { bail!(DAMAGED) };
        let label = label(label_node)?;
        let path = label.path();
        let added = match (tag, rest) {
            ("function", _) => {
                function(label, rest).map(|function| exports.functions.push(function))
            }
            ("const", _) => constant(label, rest).map(|constant| exports.constants.push(constant)),
            ("impl", [owner, defines]) => ty(owner).and_then(|owner| {
                // Types inside functions or constants can share a path, and Go must never mix them up.
                ensure!(
                    !defines.flag()? || objects.insert(owner.clone()),
                    "two exported types have this path: rename one"
                );
                blocks.push((label, owner));
                Ok(())
            }),
            _ => definition(label, tag, rest).and_then(|definition| {
                let twice = exports.types.insert(path.clone(), definition).is_some();
                ensure!(!twice, "two exported types have this path: rename one");
                Ok(())
            }),
        };
        added.with_context(|| format!("cannot export `{path}`"))?;
    }
    for (label, owner) in blocks {
        add_block(&mut exports, label, owner)?;
    }
    connect(&mut exports)?;
    Ok(exports)
}

/// Makes an object of the type of an `impl` block, unless it is an exported struct or enum.
fn add_block(exports: &mut Exports, label: Label, owner: Type) -> Result<()> {
    let Type::Object(id) = owner else {
        ensure!(
            label.go.is_empty(),
            "`{}` is an exported struct or enum: put its `name` there, not on its `impl`",
            label.rust
        );
        return Ok(());
    };
    let Some(object) = exports.types.get_mut(&id) else {
        let object = Definition {
            label,
            body: Body::Object,
            bounded: true,
            drops: false,
            display: String::new(),
            is_error: false,
        };
        exports.types.insert(id, object);
        return Ok(());
    };
    ensure!(
        matches!(object.body, Body::Object),
        "two exported types have the path `{id}`: rename one"
    );
    let known = &mut object.label;
    if known.go.is_empty() {
        known.go = label.go;
    } else {
        ensure!(
            label.go.is_empty() || label.go == known.go,
            "the `impl` blocks of `{id}` give it two Go names: keep one"
        );
    }
    if !known.docs.is_empty() && !label.docs.is_empty() {
        known.docs.push(String::new());
    }
    known.docs.extend(label.docs);
    Ok(())
}

/// Checks that every name has a definition, and marks the error types.
fn connect(exports: &mut Exports) -> Result<()> {
    let mut ids = Vec::new();
    let is_object = |id| exports.types.get(id).map(|found| matches!(found.body, Body::Object));
    let mut errors = exports.functions.iter().flat_map(|function| &function.error);
    let mut mistaken = errors.any(|id| is_object(id) == Some(true));
    let of_functions = exports
        .functions
        .iter()
        .flat_map(|f| f.arguments.iter().map(|a| &a.ty).chain(&f.result.values));
    let of_types = exports.types.values().flat_map(|definition| definition.body.field_types());
    for ty in
        of_functions.chain(of_types).chain(exports.constants.iter().map(|constant| &constant.ty))
    {
        ty.walk(&mut |part| {
            if let Type::Named(id) | Type::Object(id) = part {
                ids.push(id);
                mistaken |= is_object(id) == Some(matches!(part, Type::Named(_)));
            }
        });
    }
    ids.extend(
        exports.functions.iter().flat_map(|function| function.owner.iter().chain(&function.error)),
    );
    ids.extend(exports.constants.iter().flat_map(|constant| &constant.owner));
    if let Some(id) = ids.into_iter().find(|id| !exports.types.contains_key(*id)) {
        bail!(
            "the export record of `{id}` is missing: run `cargo clean` in the crate, and generate again"
        );
    }
    ensure!(!mistaken, DAMAGED);
    for function in &mut exports.functions {
        if let Some(error) = function.error.as_ref().and_then(|id| exports.types.get_mut(id)) {
            error.is_error = true;
        }
        // An interface cannot be given methods.
        let can_have_methods = function
            .owner
            .as_ref()
            .is_some_and(|id| !matches!(exports.types[id].body, Body::Union(_)));
        function.is_method = can_have_methods
            && function.arguments.first().is_some_and(|first| first.name == "self");
    }
    Ok(())
}

fn label(node: &Node) -> Result<Label> {
    let mut texts = node.each(|item| Ok(item.text()?.to_owned()))?.into_iter();
    let mut next = || texts.next().context(DAMAGED);
    Ok(Label { module: next()?, rust: next()?, go: next()?, docs: texts.collect() })
}

fn scalar(name: &str) -> Result<Scalar> {
    SCALARS
        .iter()
        .find(|(rust, _)| *rust == name)
        .map(|&(rust, go)| Scalar { rust, go })
        .context(DAMAGED)
}

fn ty(node: &Node) -> Result<Type> {
    nested(node, 0)
}

fn nested(node: &Node, depth: usize) -> Result<Type> {
    ensure!(depth <= MAX_NESTING, too_deep("it"));
    if let Node::Text(name) = node {
        return Ok(match name.as_str() {
            "str" => Type::Text { utf8: true, borrowed: true },
            "string" => Type::Text { utf8: true, borrowed: false },
            "bytes" => Type::Text { utf8: false, borrowed: true },
            "owned bytes" => Type::Text { utf8: false, borrowed: false },
            "duration" => Type::Duration,
            "time" => Type::Time,
            "context" => Type::Context,
            name => Type::Scalar(scalar(name)?),
        });
    }
    let inner = |node: &Node| nested(node, depth + 1);
    let boxed = |node| inner(node).map(Box::new);
    Ok(match node.tagged()? {
        ("array", [length, element]) => {
            ensure!(
                length.int()? <= MAX_ARRAY,
                "it has an array of more than {MAX_ARRAY} elements: use a slice"
            );
            Type::Array(length.int()?, boxed(element)?)
        }
        ("vec", [element]) => Type::Slice(Hold::Owned, boxed(element)?),
        ("slice", [element]) => Type::Slice(Hold::Shared, boxed(element)?),
        ("mut slice", [element]) => Type::Slice(Hold::Mutable, boxed(element)?),
        ("box", [target]) => Type::Pointer(Hold::Owned, boxed(target)?),
        ("ref", [target]) => Type::Pointer(Hold::Shared, boxed(target)?),
        ("mut", [target]) => Type::Pointer(Hold::Mutable, boxed(target)?),
        ("option", [value]) => Type::Option(boxed(value)?),
        ("tuple", elements) => Type::Tuple(elements.iter().map(inner).collect::<Result<_>>()?),
        ("map", [key, value]) => Type::Map(boxed(key)?, boxed(value)?),
        ("named", [id]) => Type::Named(id.text()?.into()),
        ("object", [id]) => Type::Object(id.text()?.into()),
        ("reader", [kept]) => Type::Reader { kept: kept.flag()? },
        ("writer", [kept]) => Type::Writer { kept: kept.flag()? },
        ("func", [kept, arguments, result, fallible, by_word]) => {
            let result = outcome(inner(result)?, fallible.flag()?);
            let Type::Tuple(arguments) = inner(arguments)? else { bail!(DAMAGED) };
            Type::Func(Box::new(Func {
                kept: kept.flag()?,
                by_word: by_word.flag()?,
                arguments,
                result,
            }))
        }
        _ => bail!(DAMAGED),
    })
}

fn outcome(result: Type, fallible: bool) -> Outcome {
    let (result, optional) =
        if let Type::Option(value) = result { (*value, true) } else { (result, false) };
    let values = if let Type::Tuple(values) = result { values } else { vec![result] };
    Outcome { values, optional, fallible }
}

/// Reads the name of a type, or an empty list.
fn optional_id(node: &Node) -> Result<Option<Id>> {
    if *node == Node::List(Vec::new()) {
        return Ok(None);
    }
    match ty(node)? {
        Type::Named(id) | Type::Object(id) => Ok(Some(id)),
        _ => bail!("only an `impl` block of a struct or enum can be exported"),
    }
}

fn function(label: Label, rest: &[Node]) -> Result<Function> {
    let [symbol, schedule, owner, arguments, result, leaves, fallible, error] = rest else {
        bail!(DAMAGED)
    };
    let result = outcome(ty(result)?, fallible.flag()?);
    let leaves = leaves.each(|leaf| {
        let leaf = leaf.int()?;
        Ok([Leaf::Word, Leaf::Pointer(leaf >> 2), Leaf::Buffer, Leaf::Wire][(leaf & 3) as usize])
    })?;
    ensure!(leaves.len() == result.values.len(), DAMAGED);
    Ok(Function {
        label,
        symbol: symbol.text()?.into(),
        schedule: match schedule.text()? {
            "blocking" => Schedule::Blocking,
            "brief" => Schedule::Brief,
            _ => Schedule::Auto,
        },
        owner: optional_id(owner)?,
        is_method: false,
        arguments: arguments.each(argument)?,
        result,
        leaves,
        error: optional_id(error)?,
    })
}

fn argument(node: &Node) -> Result<Argument> {
    let [name, shape, pass] = node.items()?;
    let [kind, detail] = pass.items()?;
    let (size, writable) = (detail.int()? >> 1, detail.int()? & 1 != 0);
    let param = match kind.text()? {
        "bits" => Some(Param::Bits),
        "count" => Some(Param::Count),
        "pointer" | "object" => Some(Param::Pointer { size, writable }),
        "slice" => Some(Param::Slice { size, writable }),
        "wire" => None,
        _ => bail!(DAMAGED),
    };
    Ok(Argument { name: name.text()?.into(), ty: ty(shape)?, param })
}

fn constant(label: Label, rest: &[Node]) -> Result<Constant> {
    let [owner, shape, value] = rest else { bail!(DAMAGED) };
    let value = if let Node::Text(text) = value {
        Value::Text(text.clone())
    } else {
        Value::Bits(value.int()?)
    };
    Ok(Constant { label, owner: optional_id(owner)?, ty: ty(shape)?, value })
}

fn fields(node: &Node) -> Result<Vec<Field>> {
    node.each(|field| {
        let [name, shape] = field.items()?;
        Ok(Field { label: label(name)?, ty: ty(shape)? })
    })
}

fn definition(name: Label, tag: &str, rest: &[Node]) -> Result<Definition> {
    let [display, bounded, drops, body @ ..] = rest else { bail!(DAMAGED) };
    let body = match (tag, body) {
        ("struct", [list]) => Body::Struct(fields(list)?),
        ("newtype", [inner]) => Body::Newtype(ty(inner)?),
        ("enum", [repr, variants]) => {
            let variant = |node: &Node| {
                node.items().and_then(|[name, value]| Ok((label(name)?, value.int()?)))
            };
            Body::Enum(scalar(repr.text()?)?, variants.each(variant)?)
        }
        ("union", [variants]) => Body::Union(variants.each(|node| {
            node.items().and_then(|[name, list]| Ok((label(name)?, fields(list)?)))
        })?),
        _ => bail!(DAMAGED),
    };
    let (bounded, drops, display) = (bounded.flag()?, drops.flag()?, display.text()?.into());
    Ok(Definition { label: name, body, bounded, drops, display, is_error: false })
}
