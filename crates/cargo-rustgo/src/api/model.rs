//! What a crate exports.

use std::collections::BTreeMap;

use crate::entry::{Param, Schedule};

/// The path of a named Rust type.
pub type Id = String;

/// A Rust type, with its aliases resolved.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    Scalar(Scalar),
    /// A Go string.
    Text {
        utf8: bool,
        borrowed: bool,
    },
    Duration,
    Time,
    Array(u64, Box<Type>),
    /// A `Vec` or a slice.
    Slice(Hold, Box<Type>),
    /// A `Box` or a reference.
    Pointer(Hold, Box<Type>),
    Option(Box<Type>),
    Tuple(Vec<Type>),
    Map(Box<Type>, Box<Type>),
    /// An exported struct or enum.
    Named(Id),
    Object(Id),
    Func(Box<Func>),
    Reader {
        kept: bool,
    },
    Writer {
        kept: bool,
    },
    Context,
}

/// A number, `bool` or `char`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Scalar {
    pub rust: &'static str,
    pub go: &'static str,
}

/// How a type holds what it points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hold {
    Owned,
    Shared,
    Mutable,
}

/// A callback.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Func {
    /// Whether Rust may keep it after the call.
    pub kept: bool,
    /// Whether its values travel in the request's words rather than in messages.
    pub by_word: bool,
    pub arguments: Vec<Type>,
    pub result: Outcome,
}

/// What a function or callback returns, taken apart as Go returns it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Outcome {
    pub values: Vec<Type>,
    /// Whether a `bool` follows them.
    pub optional: bool,
    /// Whether an `error` comes last.
    pub fallible: bool,
}

/// The names and doc comment of something that Go sees.
#[derive(Clone, Debug)]
pub struct Label {
    pub module: String,
    pub rust: String,
    /// The name that was asked for, or an empty one, until `naming` has run.
    pub go: String,
    pub docs: Vec<String>,
}

pub struct Function {
    pub label: Label,
    pub symbol: String,
    pub schedule: Schedule,
    /// The type whose `impl` block it is in.
    pub owner: Option<Id>,
    /// Whether it is a Go method, whose receiver is the first argument.
    pub is_method: bool,
    pub arguments: Vec<Argument>,
    pub result: Outcome,
    /// How each of the result's values travels.
    pub leaves: Vec<Leaf>,
    /// Its error type, if that is exported.
    pub error: Option<Id>,
}

pub struct Argument {
    /// Its Rust name, or an empty one for a pattern.
    pub name: String,
    pub ty: Type,
    /// Its parameter of the entry, unless it travels by wire.
    pub param: Option<Param>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Leaf {
    Word,
    /// Rust writes it to a Go variable of this size.
    Pointer(u64),
    /// Three words give a Rust vector.
    Buffer,
    Wire,
}

/// A named type.
pub struct Definition {
    pub label: Label,
    pub body: Body,
    /// Whether its own lifetimes bound everything that it borrows.
    pub bounded: bool,
    /// Whether it implements `Drop`, so that its fields cannot be moved out.
    pub drops: bool,
    /// The symbol of the shim that formats it.
    pub display: String,
    /// Whether some export returns it as its error.
    pub is_error: bool,
}

pub enum Body {
    Struct(Vec<Field>),
    /// A struct with one unnamed field.
    Newtype(Type),
    /// An enum without fields, and its discriminants.
    Enum(Scalar, Vec<(Label, u64)>),
    /// An enum with fields.
    Union(Vec<(Label, Vec<Field>)>),
    Object,
}

pub struct Field {
    pub label: Label,
    pub ty: Type,
}

pub struct Constant {
    pub label: Label,
    pub owner: Option<Id>,
    pub ty: Type,
    pub value: Value,
}

pub enum Value {
    Bits(u64),
    Text(String),
}

#[derive(Default)]
pub struct Exports {
    pub constants: Vec<Constant>,
    pub types: BTreeMap<Id, Definition>,
    pub functions: Vec<Function>,
}

impl Type {
    /// The types directly inside this one, without looking through names.
    pub fn parts(&self) -> Vec<&Type> {
        match self {
            Type::Array(_, part)
            | Type::Slice(_, part)
            | Type::Pointer(_, part)
            | Type::Option(part) => vec![part],
            Type::Tuple(parts) => parts.iter().collect(),
            Type::Map(key, value) => vec![key, value],
            Type::Func(func) => func.arguments.iter().chain(&func.result.values).collect(),
            _ => Vec::new(),
        }
    }

    /// Calls `visit` on this type and all inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Type)) {
        visit(self);
        self.parts().into_iter().for_each(|part| part.walk(visit));
    }

    pub fn contains(&self, test: impl Fn(&Type) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |part| found |= test(part));
        found
    }

    pub fn is_scalar(&self, rust: &str) -> bool {
        matches!(self, Type::Scalar(scalar) if scalar.rust == rust)
    }

    /// Whether it is a `&mut` to something that is not an object.
    pub fn is_mutable_memory(&self) -> bool {
        match self {
            Type::Pointer(Hold::Mutable, target) => !matches!(**target, Type::Object(_)),
            _ => matches!(self, Type::Slice(Hold::Mutable, _)),
        }
    }
}

impl Label {
    pub fn path(&self) -> String {
        format!("{}::{}", self.module, self.rust)
    }
}

impl Function {
    /// Its Rust path, for messages.
    pub fn path(&self) -> String {
        format!("{}::{}", self.owner.as_ref().unwrap_or(&self.label.module), self.label.rust)
    }

    /// Whether it is `close(self)` on an object, with the results of `Close`.
    pub fn is_close(&self) -> bool {
        let takes_self = matches!(&self.arguments[..], [Argument { ty: Type::Object(_), .. }]);
        let returns_error =
            self.result == Outcome { values: Vec::new(), optional: false, fallible: true };
        self.is_method && self.label.rust == "close" && takes_self && returns_error
    }
}

impl Body {
    /// The types of all its fields.
    pub fn field_types(&self) -> Vec<&Type> {
        match self {
            Body::Struct(fields) => fields.iter().map(|field| &field.ty).collect(),
            Body::Newtype(inner) => vec![inner],
            Body::Union(variants) => {
                variants.iter().flat_map(|(_, fields)| fields).map(|field| &field.ty).collect()
            }
            Body::Enum(..) | Body::Object => Vec::new(),
        }
    }
}
