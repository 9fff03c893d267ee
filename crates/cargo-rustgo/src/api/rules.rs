//! The rules on types that need the whole graph of them, which rustc's traits cannot express.

use std::collections::BTreeMap;

use super::model::{Body, Exports, Func, Function, Hold, Type};

/// A set of facts about a type and everything in it.
pub type Facts = u8;

/// It holds an object by value.
pub const OWNS_OBJECT: Facts = 1;
/// It holds a reference to an object.
pub const BORROWS_OBJECT: Facts = 2;
/// It holds a `&mut` to something else.
pub const MUTABLE: Facts = 4;
/// It holds a reference of any kind.
const BORROWS: Facts = 8;
/// It holds a struct or enum that borrows for `'static`.
const LASTING: Facts = 16;
/// In Go it cannot be compared, or only by address.
const NO_KEY: Facts = 32;
/// It holds a struct or enum that borrows, and whose destructor could read what it borrows.
const DROPS_BORROW: Facts = 64;

const ONE_WAY: &str = "holds a `Context`, callback, reader or writer, which can only be an argument \
                       of an export: pass it by itself";

/// Whether `ty` holds something that Rust cannot send back to Go.
fn holds_one_way(ty: &Type) -> bool {
    ty.contains(|part| {
        matches!(part, Type::Context | Type::Func(_) | Type::Reader { .. } | Type::Writer { .. })
    })
}

/// Rust allows any chain of references to `Self` as a receiver, and Go one pointer at most.
fn receiver_fault(exports: &Exports, function: &Function) -> Option<&'static str> {
    let owner = function.owner.as_ref().filter(|_| function.is_method)?;
    let receiver = exports.go_type(&function.arguments[0].ty);
    (receiver.strip_prefix('*').unwrap_or(&receiver) != exports.types[owner].label.go)
        .then_some("cannot be a receiver in Go: take `self`, `&self` or `&mut self`")
}

/// The facts about each named type.
pub struct Traits<'a> {
    named: BTreeMap<&'a str, Facts>,
}

impl<'a> Traits<'a> {
    /// Follows recursive types in time that is linear in their number.
    fn new(exports: &'a Exports) -> Self {
        let mut traits =
            Traits { named: exports.types.keys().map(|id| (id.as_str(), 0)).collect() };
        let mut users = BTreeMap::<&str, Vec<&str>>::new();
        let mut pending = Vec::new();
        for (id, definition) in &exports.types {
            for field in definition.body.field_types() {
                pending.push((id.as_str(), traits.of(field)));
                field.walk(&mut |part| {
                    if let Type::Named(used) = part {
                        users.entry(used).or_default().push(id);
                    }
                });
            }
        }
        while let Some((id, mut facts)) = pending.pop() {
            if facts & BORROWS != 0 && !exports.types[id].bounded {
                facts |= LASTING;
            }
            if facts & BORROWS != 0 && exports.types[id].drops {
                facts |= DROPS_BORROW;
            }
            let known = traits.named.entry(id).or_default();
            if facts & !*known != 0 {
                *known |= facts;
                pending.extend(users.get(id).into_iter().flatten().map(|user| (*user, facts)));
            }
        }
        traits
    }

    pub fn of(&self, ty: &Type) -> Facts {
        let own = match ty {
            Type::Named(id) => self.named[id.as_str()],
            Type::Object(_) => OWNS_OBJECT | NO_KEY,
            Type::Pointer(Hold::Shared | Hold::Mutable, target)
                if matches!(**target, Type::Object(_)) =>
            {
                return BORROWS_OBJECT | BORROWS | NO_KEY;
            }
            // What a callback takes and returns is not part of the value.
            Type::Func(_) | Type::Reader { .. } | Type::Writer { .. } => return NO_KEY,
            Type::Pointer(Hold::Shared, target) if matches!(**target, Type::Text { .. }) => BORROWS,
            Type::Pointer(Hold::Shared, _) | Type::Slice(Hold::Shared, _) | Type::Context => {
                BORROWS | NO_KEY
            }
            Type::Pointer(Hold::Mutable, _) | Type::Slice(Hold::Mutable, _) => {
                MUTABLE | BORROWS | NO_KEY
            }
            Type::Slice(..) | Type::Map(..) | Type::Option(_) => NO_KEY,
            Type::Text { borrowed: true, .. } => BORROWS,
            _ => 0,
        };
        ty.parts().into_iter().fold(own, |facts, part| facts | self.of(part))
    }

    /// What is wrong with a type wherever it appears.
    fn fault(&self, ty: &Type) -> Option<&'static str> {
        match ty {
            Type::Pointer(_, target) if matches!(**target, Type::Object(_)) => None,
            Type::Pointer(hold, inner) | Type::Slice(hold, inner)
                if *hold != Hold::Owned && self.of(inner) & OWNS_OBJECT != 0 =>
            {
                Some(
                    "borrows something that holds objects by value, and objects cannot be copied: hold `&T`, as in `&[&T]`, or pass it by value",
                )
            }
            Type::Pointer(Hold::Mutable, inner) | Type::Slice(Hold::Mutable, inner)
                if self.of(inner) & BORROWS_OBJECT != 0 =>
            {
                Some(
                    "has a `&mut` to references to objects, which cannot be copied back: use `Vec<&mut T>` or `&[&T]`",
                )
            }
            // The export could point it at another argument's copy, which may be freed first.
            Type::Pointer(Hold::Mutable, inner) | Type::Slice(Hold::Mutable, inner)
                if self.of(inner) & DROPS_BORROW != 0 =>
            {
                Some(
                    "has a `&mut` to a type that both borrows and implements `Drop`: take it by value and return it, or use owned fields",
                )
            }
            // Their contents travel back to Go.
            Type::Pointer(Hold::Mutable, _) | Type::Slice(Hold::Mutable, _) | Type::Func(_)
                if ty.parts().into_iter().any(holds_one_way) =>
            {
                Some(ONE_WAY)
            }
            Type::Map(key, _) if self.of(key) & NO_KEY != 0 => Some(
                "has a map whose keys Go cannot compare by value: use a `Vec` of pairs, or keys without slices, maps, options and objects",
            ),
            Type::Func(func) => self.callback_fault(func),
            _ => None,
        }
    }

    fn callback_fault(&self, func: &Func) -> Option<&'static str> {
        let within = |argument: &Type| {
            if argument.is_mutable_memory() {
                self.of(argument.parts()[0])
            } else {
                self.of(argument)
            }
        };
        if func.arguments.iter().any(|argument| self.of(argument) & BORROWS_OBJECT != 0) {
            Some(
                "lends an object to a callback, but Go owns what a callback is given: pass the object by value, or plain data",
            )
        } else if func.arguments.iter().any(|argument| within(argument) & MUTABLE != 0) {
            Some("has a `&mut` inside an argument of a callback: make it an argument of its own")
        } else if func
            .arguments
            .iter()
            .any(|argument| argument.is_mutable_memory() && within(argument) & BORROWS != 0)
        {
            Some(
                "lets a callback change something that holds references: use owned types such as `String` in it",
            )
        } else if func.result.values.iter().any(|value| self.of(value) & BORROWS != 0) {
            Some(
                "has a callback that returns a reference: use an owned type such as `String` or `Vec`",
            )
        } else {
            None
        }
    }

    fn first_fault(&self, ty: &Type) -> Option<&'static str> {
        let mut fault = None;
        ty.walk(&mut |part| fault = fault.or_else(|| self.fault(part)));
        fault
    }
}

/// Adds the named types that are part of a Go value of type `ty`, with no pointer in between.
fn embedded<'a>(exports: &Exports, ty: &'a Type, found: &mut Vec<&'a str>) {
    match ty {
        Type::Named(id) => found.push(id),
        Type::Array(..) | Type::Tuple(_) | Type::Pointer(..) if !exports.adds_pointer(ty) => {
            ty.parts().into_iter().for_each(|part| embedded(exports, part, found));
        }
        _ => {}
    }
}

/// Returns a type that would be infinitely large in Go, where a `Box` is what it holds.
fn infinite(exports: &Exports) -> Option<&str> {
    let (mut unsized_parts, mut users) = (BTreeMap::new(), BTreeMap::<&str, Vec<&str>>::new());
    for (id, definition) in &exports.types {
        let mut parts = Vec::new();
        if !matches!(definition.body, Body::Union(_)) {
            definition
                .body
                .field_types()
                .into_iter()
                .for_each(|field| embedded(exports, field, &mut parts));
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

/// Reports the exports that cannot work, and returns what it learnt on the way.
pub fn check<'a>(exports: &'a Exports, problems: &mut Vec<String>) -> Traits<'a> {
    let traits = Traits::new(exports);
    problems.extend(infinite(exports).map(|id| {
        format!("`{id}` holds a type that always holds itself: put that `Box` in an `Option`")
    }));
    for (id, definition) in &exports.types {
        let fields = definition.body.field_types();
        let mut fault = fields.iter().find_map(|field| traits.first_fault(field));
        if definition.drops
            && traits.named[id.as_str()] & OWNS_OBJECT != 0
            && !matches!(definition.body, Body::Object)
        {
            fault = Some(
                "implements `Drop`, so its objects cannot be moved out to Go: remove that, or make it an object itself",
            );
        }
        if fields.into_iter().any(holds_one_way) {
            fault = Some(ONE_WAY);
        }
        problems.extend(fault.map(|fault| format!("`{id}` {fault}")));
    }
    for function in &exports.functions {
        let mut receiver = receiver_fault(exports, function);
        for argument in &function.arguments {
            let lasting = (traits.of(&argument.ty) & LASTING != 0)
                .then_some("holds a `'static` reference, but Go lends an argument only for the call: use an owned type such as `String` in it");
            let fault = traits.first_fault(&argument.ty).or(lasting).or(receiver.take());
            problems.extend(fault.map(|fault| {
                format!("argument `{}` of `{}` {fault}", argument.name, function.path())
            }));
        }
        let error = function.error.clone().map(Type::Named);
        for value in function.result.values.iter().chain(&error) {
            let fault = if traits.of(value) & BORROWS_OBJECT != 0 {
                Some(
                    "is a reference to an object, but Go owns what it is given: return the object by value, or nothing",
                )
            } else if holds_one_way(value) {
                Some(ONE_WAY)
            } else {
                traits.first_fault(value)
            };
            problems
                .extend(fault.map(|fault| format!("the result of `{}` {fault}", function.path())));
        }
    }
    traits
}
