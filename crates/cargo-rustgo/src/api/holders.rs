//! The hidden objects that hold Rust's values of a trait for Go.

use std::collections::BTreeSet;

use super::model::{Body, Exports, Id};
use super::types::{Object, Type};

/// Drops those that nothing can make, with their methods. A trait that only Go implements then
/// costs no entries, and its methods need not suit calls from Go.
pub fn prune(exports: &mut Exports) {
    let given = given(exports);
    let mut unused = BTreeSet::new();
    for (id, definition) in &mut exports.types {
        if let Body::Trait(found) = &mut definition.body {
            unused.extend(found.object.take_if(|_| !given.contains(id)).map(|Object(id)| id));
        }
    }
    exports.types.retain(|id, _| !unused.contains(id));
    exports.functions.retain(|it| it.owner.as_ref().is_none_or(|id| !unused.contains(id)));
}

/// The traits that some type names where it could travel to Go.
fn given(exports: &Exports) -> BTreeSet<Id> {
    let mut types = Vec::new();
    for definition in exports.types.values() {
        types.extend(definition.body.field_types());
        types.extend(definition.body.methods().iter().flat_map(|it| it.signature.types()));
    }
    for function in &exports.functions {
        types.extend(&function.result.values);
        for argument in &function.arguments {
            argument.ty.walk(&mut |part| {
                if matches!(part, Type::GoValue(_)) || part.as_mutable().is_some() {
                    types.push(part);
                }
            });
        }
    }
    let mut given = BTreeSet::new();
    for ty in types {
        ty.walk(&mut |part| {
            if let Type::Interface(interface) = part
                && interface.can_give()
            {
                given.insert(interface.id.clone());
            }
        });
    }
    given
}
