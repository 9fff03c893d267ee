//! Turns records into the model.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};

use super::method::Method;
use super::model::*;
use super::record::{DAMAGED, Node};
use super::types::{Named, Number, Object, Type};
use crate::entry::{MAX_RESULTS, Param, Schedule};

/// The most functions, types and constants in one package.
pub const MAX_EXPORTS: usize = 20_000;

pub fn exports(records: &[Node]) -> Result<Exports> {
    ensure!(
        records.len() <= MAX_EXPORTS,
        "the crate has {} exports, and a package may have {MAX_EXPORTS}: split it into several",
        records.len()
    );
    let mut exports = Exports::default();
    let (mut blocks, mut objects) = (Vec::new(), BTreeSet::new());
    for record in records {
        if record.text().is_ok_and(|text| text == "logs") {
            exports.logs = true;
            continue;
        }
        let (tag, [label_node, rest @ ..]) = record.tagged()? else { bail!(DAMAGED) };
        let label = label(label_node)?;
        let path = label.path();
        let added = match (tag, rest) {
            ("function", _) => {
                function(label, rest).map(|function| exports.functions.push(function))
            }
            ("const", _) => constant(label, rest).map(|constant| exports.constants.push(constant)),
            ("impl", [owner, defines]) => Type::parse(owner).and_then(|owner| {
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
    super::holders::prune(&mut exports);
    Ok(exports)
}

/// Makes an object of the type of an `impl` block, unless it is an exported struct or enum.
fn add_block(exports: &mut Exports, label: Label, owner: Type) -> Result<()> {
    let Type::Object(Object(id)) = owner else {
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
            conversion: None,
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
    let arguments = exports.functions.iter().flat_map(|it| &it.arguments).map(|it| &it.ty);
    let results = exports.functions.iter().flat_map(|function| &function.result.values);
    let bodies = || exports.types.values().map(|definition| &definition.body);
    let methods = bodies().flat_map(Body::methods).flat_map(|method| method.signature.types());
    let methods: Vec<_> = methods.collect();
    let mut named: Vec<Type> =
        exports.functions.iter().flat_map(Function::errors).cloned().map(Type::Named).collect();
    for body in bodies() {
        if let Body::Trait(Trait { object: Some(object), .. }) = body {
            named.push(object.clone().into());
        }
    }
    let constants = exports.constants.iter().map(|constant| &constant.ty);
    let others = bodies().flat_map(Body::field_types).chain(constants).chain(&named);

    let owners = exports.functions.iter().flat_map(|function| &function.owner);
    let mut ids: Vec<_> = owners.chain(exports.constants.iter().flat_map(|it| &it.owner)).collect();
    let is_trait =
        |id| matches!(exports.types.get(id), Some(Definition { body: Body::Trait(_), .. }));
    let is_object =
        |id| matches!(exports.types.get(id), Some(Definition { body: Body::Object, .. }));
    let mut mistaken = ids.iter().any(|id| is_trait(*id));
    for ty in arguments.chain(results).chain(methods).chain(others) {
        ty.walk(&mut |part| {
            let (id, is_right) = match part {
                Type::Named(Named(id)) => (id, !is_object(id) && !is_trait(id)),
                Type::Object(Object(id)) => (id, is_object(id)),
                Type::Interface(interface) => (&interface.id, is_trait(&interface.id)),
                _ => return,
            };
            ids.push(id);
            mistaken |= !is_right;
        });
    }
    if let Some(id) = ids.into_iter().find(|id| !exports.types.contains_key(*id)) {
        bail!(
            "the export record of `{id}` is missing: run `cargo clean` in the crate, and generate again"
        );
    }
    ensure!(!mistaken, DAMAGED);
    for function in &mut exports.functions {
        for Named(id) in function.errors() {
            exports.types.entry(id.clone()).and_modify(|error| error.is_error = true);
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
    let [module, rust, go, deprecated, docs @ ..] = node.list()? else { bail!(DAMAGED) };
    let text = |node: &Node| node.text().map(str::to_owned);
    Ok(Label {
        module: text(module)?,
        rust: text(rust)?,
        go: text(go)?,
        deprecated: deprecated.present().map(text).transpose()?,
        docs: docs.iter().map(text).collect::<Result<_>>()?,
    })
}

/// Reads the name of a type, or an empty list.
fn optional_id(node: &Node) -> Result<Option<Id>> {
    let Some(node) = node.present() else { return Ok(None) };
    match Type::parse(node)? {
        Type::Named(Named(id)) | Type::Object(Object(id)) => Ok(Some(id)),
        _ => bail!("only an `impl` block of a struct or enum can be exported"),
    }
}

fn function(label: Label, rest: &[Node]) -> Result<Function> {
    let [symbol, manner, owner, arguments, result, leaves, words, error] = rest else {
        bail!(DAMAGED)
    };
    let [schedule, role, task @ ..] = manner.list()? else { bail!(DAMAGED) };
    let layout = layout(leaves, words)?;
    let result = Outcome::new(Type::parse(result)?, layout.failure.is_some());
    ensure!(layout.leaves.len() == result.values.len(), DAMAGED);
    ensure!(task.is_empty() || result.fallible, DAMAGED);
    ensure!(layout.some.is_some() == result.optional, DAMAGED);
    let arguments = arguments.each(argument)?;
    // A call has a message, or structs that travel as their fields, but never both.
    let has_message = arguments.iter().any(|it| it.param.is_none() && it.fields.is_none());
    let spreads = arguments.iter().any(|it| it.fields.is_some());
    ensure!(!has_message || layout.reply.is_some() && !spreads, DAMAGED);
    let is_sequence = result.values.is_empty()
        && matches!(&arguments[..], [.., Argument { ty: Type::GoValue(body), .. }, _] if body.yielded().is_some());
    let is_standard =
        owner.present().is_some() && ["String", "Equal", "Compare"].contains(&label.go.as_str());
    Ok(Function {
        label,
        symbol: symbol.text()?.into(),
        schedule: match schedule.text()? {
            "blocking" => Schedule::Blocking,
            "brief" => Schedule::Brief,
            _ => Schedule::Auto,
        },
        role: match role.tagged()? {
            ("written", []) => Role::Written,
            ("standard", []) if is_standard => Role::Standard,
            ("sequence", [fallible, error]) if is_sequence => {
                Role::Sequence { fallible: fallible.flag()?, error: optional_id(error)?.map(Named) }
            }
            _ => bail!(DAMAGED),
        },
        awaits: !task.is_empty(),
        owner: optional_id(owner)?,
        is_method: false,
        arguments,
        result,
        layout,
        error: optional_id(error)?.map(Named),
    })
}

/// Reads where the shim puts each result, and checks that every word has one use.
fn layout(leaves: &Node, words: &Node) -> Result<Layout> {
    let [can_refuse, count, some, reply, failure] = words.items()?;
    let mut used = Vec::new();
    let mut take = |first: u64, count: usize| {
        ensure!(first < MAX_RESULTS as u64, DAMAGED);
        used.extend(first as usize..first as usize + count);
        Ok(first as usize)
    };
    let leaves = leaves.each(|leaf| match leaf.pair()? {
        ("word", index) => take(index, 1).map(Leaf::Word),
        ("buffer", index) => take(index, 3).map(Leaf::Buffer),
        ("fields", both) => {
            let spread = Spread((both >> 8) as u16);
            let count = spread.buffers().map(|is_buffer| if is_buffer { 3 } else { 1 }).sum();
            take(both & 0xff, count).map(|index| Leaf::Fields(index, spread))
        }
        ("reference", index) => take(index, 1).map(Leaf::Reference),
        ("pointer", size) => Ok(Leaf::Pointer(size)),
        ("wire", _) => Ok(Leaf::Wire),
        _ => bail!(DAMAGED),
    })?;
    let mut optional = |node: &Node| node.present().map(|node| take(node.int()?, 1)).transpose();
    let (some, reply, failure) = (optional(some)?, optional(reply)?, optional(failure)?);
    used.sort();
    ensure!(count.int()? <= MAX_RESULTS as u64, DAMAGED);
    ensure!(used.iter().copied().eq(0..count.int()? as usize), DAMAGED);
    ensure!(reply.is_some() || !leaves.contains(&Leaf::Wire), DAMAGED);
    Ok(Layout { can_refuse: can_refuse.flag()?, words: used.len(), leaves, some, reply, failure })
}

fn argument(node: &Node) -> Result<Argument> {
    let [name, shape, pass] = node.items()?;
    let param = match pass.pair()? {
        ("word", _) => Some(Param::Bits),
        ("pointer", size) => Some(Param::Pointer { size, writable: false }),
        ("mut pointer", size) => Some(Param::Pointer { size, writable: true }),
        ("slice", size) => Some(Param::Slice { size, writable: false }),
        ("mut slice", size) => Some(Param::Slice { size, writable: true }),
        ("wire" | "fields", _) => None,
        _ => bail!(DAMAGED),
    };
    let fields = if let ("fields", bits) = pass.pair()? { Some(Spread(bits as u16)) } else { None };
    Ok(Argument { name: name.text()?.into(), ty: Type::parse(shape)?, param, fields })
}

fn constant(label: Label, rest: &[Node]) -> Result<Constant> {
    let [owner, shape, value] = rest else { bail!(DAMAGED) };
    let value = if let Node::Text(text) = value {
        Value::Text(text.clone())
    } else {
        Value::Bits(value.int()?)
    };
    Ok(Constant { label, owner: optional_id(owner)?, ty: Type::parse(shape)?, value })
}

fn fields(node: &Node) -> Result<Vec<Field>> {
    node.each(|field| {
        let [name, shape] = field.items()?;
        Ok(Field { label: label(name)?, ty: Type::parse(shape)? })
    })
}

fn trait_method(node: &Node) -> Result<TraitMethod> {
    let [name, number, optional, names, signature, task @ ..] = node.list()? else {
        bail!(DAMAGED)
    };
    let names = names.each(|name| name.text().map(str::to_owned))?;
    let (label, signature) = (label(name)?, Method::parse(signature, &Type::parse)?);
    let (number, optional, awaits) = (number.int()?, optional.flag()?, !task.is_empty());
    Ok(TraitMethod { label, number, optional, awaits, names, signature })
}

fn definition(name: Label, tag: &str, rest: &[Node]) -> Result<Definition> {
    let [display, bounded, drops, body @ ..] = rest else { bail!(DAMAGED) };
    let mut conversion = None;
    let body = match (tag, body) {
        ("struct", [list]) => Body::Struct(fields(list)?),
        ("newtype", [inner]) => Body::Newtype(Type::parse(inner)?),
        ("via", [inner, symbol]) => {
            conversion = Some(symbol.text()?.into());
            Body::Newtype(Type::parse(inner)?)
        }
        ("trait", [object, methods]) => {
            let object = optional_id(object)?.map(Object);
            Body::Trait(Trait {
                methods: methods.each(trait_method)?,
                object,
                counted: String::new(),
            })
        }
        ("enum", [repr, variants]) => {
            let variant = |node: &Node| {
                node.items().and_then(|[name, value]| Ok((label(name)?, value.int()?)))
            };
            Body::Enum(Number::named(repr.text()?).context(DAMAGED)?, variants.each(variant)?)
        }
        ("union", [variants]) => Body::Union(variants.each(|node| {
            node.items().and_then(|[name, list]| Ok((label(name)?, fields(list)?)))
        })?),
        _ => bail!(DAMAGED),
    };
    let (bounded, drops, display) = (bounded.flag()?, drops.flag()?, display.text()?.into());
    Ok(Definition { label: name, body, bounded, drops, display, conversion, is_error: false })
}
