//! What a type holds, at any depth and through names.

use std::collections::BTreeMap;
use std::ops::{BitOr, BitOrAssign};

use super::model::{Body, Exports};
use super::types::{Named, Type};

/// A set of statements about a type and everything in it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Properties(u16);

impl Properties {
    pub const NONE: Self = Self(0);
    /// It holds an object by value.
    pub const OWNS_OBJECT: Self = Self(1);
    /// It holds a reference to an object.
    pub const BORROWS_OBJECT: Self = Self(1 << 1);
    /// It holds a `&mut` to something else.
    pub const MUTABLE: Self = Self(1 << 2);
    /// It holds a reference of any kind.
    pub const BORROWS: Self = Self(1 << 3);
    /// It holds a struct or enum that borrows for `'static`.
    pub const LASTING: Self = Self(1 << 4);
    /// In Go it cannot be compared, or only by address.
    pub const NO_KEY: Self = Self(1 << 5);
    /// It holds a struct or enum that borrows, and whose destructor could read what it borrows.
    pub const DROPS_BORROW: Self = Self(1 << 6);
    /// It holds a Go value whose methods Rust may call.
    pub const CALLS_GO: Self = Self(1 << 7);
    /// It holds something that Rust cannot send back to Go.
    pub const ONE_WAY: Self = Self(1 << 8);
    /// It holds a context.
    pub const CONTEXT: Self = Self(1 << 9);
    /// Go refuses some values of it.
    pub const CHECKED: Self = Self(1 << 10);
    /// Values that differ in Go can be the same in a message, as two zones of one instant are.
    pub const ALIASED: Self = Self(1 << 11);
    /// It holds a value of an exported trait.
    pub const TRAIT: Self = Self(1 << 12);
    /// Rust may refuse a value of it while reading the message.
    pub const REFUSED_LATE: Self = Self(1 << 13);
    /// Writing it may run the user's Go code, such as a `MarshalJSON`.
    pub const MARSHALS: Self = Self(1 << 14);

    /// Whether it has any of `others`.
    pub fn has(self, others: Self) -> bool {
        self.0 & others.0 != 0
    }

    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }

    /// Whether an error of such a type can be sent back to Rust just to be formatted.
    pub fn is_formattable(self) -> bool {
        !self.has(Self::OWNS_OBJECT | Self::BORROWS_OBJECT | Self::MUTABLE | Self::CALLS_GO)
    }

    /// Why such a type cannot travel to Go.
    pub fn one_way_fault(self) -> Option<&'static str> {
        self.has(Self::ONE_WAY).then_some(match self.has(Self::TRAIT) {
            true => "holds a trait object that can only be an argument of an export: to give one to Go, use a `Box<dyn …>` or an `Arc<dyn …>`, and make a supertrait of any `Send` or `Sync` that it needs. In an `Arc`, a trait that is `Send` must be `Sync` too",
            false => "holds a `Context`, callback, iterator, reader or writer, which can only be an argument of an export: pass it by itself",
        })
    }
}

impl BitOr for Properties {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Properties {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// The properties of each named type.
pub struct Known<'a> {
    pub exports: &'a Exports,
    named: BTreeMap<&'a str, Properties>,
}

impl<'a> Known<'a> {
    /// Follows recursive types in time that is linear in their number.
    pub fn new(exports: &'a Exports) -> Self {
        let mut known = Known { exports, named: BTreeMap::new() };
        let mut users = BTreeMap::<&str, Vec<&str>>::new();
        let mut pending = Vec::new();
        for (id, definition) in &exports.types {
            let has_rules = matches!(definition.body, Body::Enum(..) | Body::Union(_));
            let is_checked = has_rules || definition.conversion.is_some();
            pending.push((id.as_str(), Properties::CHECKED.when(is_checked)));
            for field in definition.body.field_types() {
                pending.push((id.as_str(), field.properties(&known)));
                field.walk(&mut |part| {
                    if let Type::Named(Named(used)) = part {
                        users.entry(used).or_default().push(id);
                    }
                });
            }
        }
        while let Some((id, mut found)) = pending.pop() {
            if found.has(Properties::BORROWS) {
                found |= Properties::LASTING.when(!exports.types[id].bounded);
                found |= Properties::DROPS_BORROW.when(exports.types[id].drops);
            }
            let own = known.named.entry(id).or_default();
            if *own | found != *own {
                *own |= found;
                pending.extend(users.get(id).into_iter().flatten().map(|user| (*user, found)));
            }
        }
        known
    }

    pub fn named(&self, id: &str) -> Properties {
        self.named.get(id).copied().unwrap_or_default()
    }

    /// Why `types` cannot be in one message: a refusal would come after objects have been moved.
    pub fn order_fault<'t>(
        &self,
        types: impl IntoIterator<Item = &'t Type>,
    ) -> Option<&'static str> {
        let mut so_far = Properties::NONE;
        let is_too_late = |ty: &Type| {
            let own = ty.properties(self);
            so_far |= own;
            own.has(Properties::REFUSED_LATE) && so_far.has(Properties::OWNS_OBJECT)
        };
        types.into_iter().any(is_too_late).then_some(
            "has a `Serde` beside or after objects that it takes inside other types, which a refusal could not give back: make the `Serde` an earlier value of its own",
        )
    }

    pub fn of_all<'t>(&self, types: impl IntoIterator<Item = &'t Type>) -> Properties {
        types.into_iter().fold(Properties::NONE, |all, ty| all | ty.properties(self))
    }
}
