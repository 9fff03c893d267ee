//! The rules on types that need the whole graph of them, which rustc's traits cannot express.

use std::collections::BTreeMap;

use super::model::{Argument, Body, Exports, Field, Function, Leaf, Spread, TraitMethod};
use super::properties::{Known, Properties};
use super::record::DAMAGED;
use super::types::{Kind, Named, Type};
use crate::entry::Param;
use crate::go::code::go;

/// The first fault of a type or of one inside it.
fn first_fault(ty: &Type, known: &Known) -> Option<&'static str> {
    let mut fault = None;
    ty.walk(&mut |part| fault = fault.or_else(|| part.fault(known)));
    fault
}

/// Rust allows any chain of references to `Self` as a receiver, and Go one pointer at most.
fn receiver_fault(exports: &Exports, function: &Function) -> Option<&'static str> {
    let owner = &exports.types[function.owner.as_ref().filter(|_| function.is_method)?].label.go;
    (![go!("{owner}"), go!("*{owner}")].contains(&function.arguments[0].ty.go(exports)))
        .then_some("cannot be a receiver in Go: take `self`, `&self` or `&mut self`")
}

/// Adds the named types that are part of a Go value of type `ty`, with no pointer in between.
fn embedded<'a>(exports: &Exports, ty: &'a Type, found: &mut Vec<&'a str>) {
    if let Type::Named(Named(id)) = ty {
        found.push(id);
    } else if ty.kind(exports) == Kind::Value {
        ty.parts().into_iter().for_each(|part| embedded(exports, part, found));
    }
}

/// Returns a type that would be infinitely large in Go, where a `Box` is what it holds.
fn infinite(exports: &Exports) -> Option<&str> {
    let (mut unsized_parts, mut users) = (BTreeMap::new(), BTreeMap::<&str, Vec<&str>>::new());
    for (id, definition) in &exports.types {
        let mut parts = Vec::new();
        if !matches!(definition.body, Body::Union(_)) {
            for field in definition.body.field_types() {
                embedded(exports, field, &mut parts);
            }
        }
        unsized_parts.insert(id.as_str(), parts.len());
        parts.into_iter().for_each(|part| users.entry(part).or_default().push(id));
    }
    let mut sized: Vec<_> =
        unsized_parts.iter().filter(|(_, count)| **count == 0).map(|(id, _)| *id).collect();
    while let Some(id) = sized.pop() {
        for user in users.remove(id).unwrap_or_default() {
            if *unsized_parts.entry(user).and_modify(|count| *count -= 1).or_default() == 0 {
                sized.push(user);
            }
        }
    }
    users.into_keys().next()
}

/// Whether `ty` is a struct whose fields can travel so.
fn can_spread(ty: &Type, spread: Spread, exports: &Exports) -> bool {
    let fits = |(Field { ty, .. }, is_buffer): (&Field, bool)| match is_buffer {
        true => matches!(ty, Type::Text(_) | Type::Slice(_)),
        false => ty.word(exports).is_some(),
    };
    spread.of(ty, exports).is_some_and(|fields| fields.into_iter().all(fits))
}

fn argument_fault(argument: &Argument, known: &Known) -> Option<&'static str> {
    let Argument { ty, param, fields, .. } = argument;
    let lasting = ty.properties(known).has(Properties::LASTING).then_some(
        "holds a `'static` reference, but Go lends an argument only for the call: use an owned type such as `String` in it",
    );
    let can_travel = match param {
        Some(Param::Bits) => ty.word(known.exports).is_some(),
        Some(Param::Slice { .. }) => matches!(ty, Type::Text(_) | Type::Slice(_)),
        Some(Param::Pointer { .. }) => true,
        None => fields.is_none_or(|spread| can_spread(ty, spread, known.exports)),
    };
    first_fault(ty, known).or(lasting).or((!can_travel).then_some(DAMAGED))
}

fn result_fault(function: &Function, ty: &Type, leaf: Leaf, known: &Known) -> Option<&'static str> {
    if let (Leaf::Reference(_), Type::Pointer(pointer)) = (leaf, ty)
        && pointer.borrowed_object().is_some()
        && function.may_return_receiver(ty)
    {
        return None;
    }
    let properties = ty.properties(known);
    let borrowed = properties.has(Properties::BORROWS_OBJECT).then_some(
        "is a reference to an object, but Go owns what it is given: return the object by value, or from a method its receiver",
    );
    let can_travel = match leaf {
        Leaf::Word(_) => matches!(ty, Type::Object(_)) || ty.word(known.exports).is_some(),
        Leaf::Buffer(_) => matches!(ty, Type::Text(_) | Type::Slice(_)),
        Leaf::Fields(_, spread) => can_spread(ty, spread, known.exports),
        Leaf::Reference(_) => ty.as_mutable().is_some() && function.layout.reply.is_some(),
        Leaf::Pointer(_) | Leaf::Wire => true,
    };
    let fault = borrowed.or(properties.one_way_fault()).or_else(|| first_fault(ty, known));
    fault.or((!can_travel).then_some(DAMAGED))
}

/// Reports the exports that cannot work, and returns what it learnt on the way.
pub fn check<'a>(exports: &'a Exports, problems: &mut Vec<String>) -> Known<'a> {
    let known = Known::new(exports);
    // The other rules look through newtypes, which would have no end.
    if let Some(id) = infinite(exports) {
        problems.push(format!(
            "`{id}` holds a type that always holds itself: put that `Box` in an `Option`"
        ));
        return known;
    }
    super::loans::check(exports, problems);
    for (id, definition) in &exports.types {
        let stuck = (definition.drops && known.named(id).has(Properties::OWNS_OBJECT)).then_some(
            "implements `Drop`, so its objects cannot be moved out to Go: remove that, or make it an object itself",
        );
        let is_plain = !known
            .named(id)
            .has(Properties::OWNS_OBJECT | Properties::BORROWS | Properties::REFUSED_LATE);
        let stuck = stuck.or((definition.conversion.is_some() && !is_plain).then_some(
            "travels as a type that holds objects, references or a `Serde`: give `via` plain, owned data",
        ));
        let fields = definition.body.field_types();
        let of_fields = || fields.iter().find_map(|field| first_fault(field, &known));
        let fault = known.named(id).one_way_fault().or(stuck).or_else(of_fields);
        problems.extend(fault.map(|fault| format!("`{id}` {fault}")));
        for TraitMethod { label, signature, .. } in definition.body.methods() {
            let of_types = || signature.types().find_map(|ty| first_fault(ty, &known));
            let fault = signature.fault(&known).or_else(of_types);
            problems.extend(fault.map(|fault| format!("`{id}::{}` {fault}", label.rust)));
        }
    }
    for function in &exports.functions {
        let (path, mut receiver) = (function.path(), receiver_fault(exports, function));
        for argument in &function.arguments {
            let (name, fault) = (&argument.name, argument_fault(argument, &known));
            let fault = fault.or(receiver.take());
            problems.extend(fault.map(|fault| format!("argument `{name}` of `{path}` {fault}")));
        }
        let in_message = function.arguments.iter().filter(|it| it.param.is_none()).map(|it| &it.ty);
        problems.extend(known.order_fault(in_message).map(|fault| format!("`{path}` {fault}")));
        let error: Vec<_> = function.errors().cloned().map(Type::Named).collect();
        let values = function.result.values.iter().zip(function.layout.leaves.iter().copied());
        for (ty, leaf) in values.chain(error.iter().map(|error| (error, Leaf::Wire))) {
            let fault = result_fault(function, ty, leaf, &known);
            problems.extend(fault.map(|fault| format!("the result of `{path}` {fault}")));
        }
    }
    known
}
