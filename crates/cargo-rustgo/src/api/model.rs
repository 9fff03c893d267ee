//! What a crate exports.

use std::collections::BTreeMap;

use super::identifiers::{Scope, camel, capitalise, is_identifier, is_keyword};
use super::method::Method;
use super::types::{Hold, Named, Number, Object, Optional, Type};
use crate::entry::{Param, Schedule};
use crate::go::code::{CONTEXT, Code, go};

/// The path of a named Rust type.
pub type Id = String;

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
    /// What to say after "Deprecated:".
    pub deprecated: Option<String>,
    pub docs: Vec<String>,
}

pub struct Function {
    pub label: Label,
    pub symbol: String,
    pub schedule: Schedule,
    pub role: Role,
    /// Whether it is async. Its entry then takes a task's word after the arguments.
    pub awaits: bool,
    /// The type whose `impl` block it is in.
    pub owner: Option<Id>,
    /// Whether it is a Go method, whose receiver is the first argument.
    pub is_method: bool,
    pub arguments: Vec<Argument>,
    pub result: Outcome,
    pub layout: Layout,
    /// Its error type, if that is exported.
    pub error: Option<Named>,
}

/// Why a function is exported.
#[derive(PartialEq, Eq)]
pub enum Role {
    /// The crate's author wrote it.
    Written,
    /// It is `String`, `Equal` or `Compare`, from one of Rust's traits.
    Standard,
    /// The author's function returns an iterator. This one runs it: its last two arguments are the
    /// funcs that take each item, and if the items are `Result`s each failure.
    Sequence {
        /// Whether they are.
        fallible: bool,
        /// Their error type, if that is exported.
        error: Option<Named>,
    },
}

pub struct Argument {
    /// Its Rust name, or an empty one for a pattern.
    pub name: String,
    pub ty: Type,
    /// Its parameter of the entry, unless it travels by wire or as its fields.
    pub param: Option<Param>,
    pub fields: Option<Spread>,
}

/// How the fields of a struct travel in its place: a bit for each that is a buffer, below a 1.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Spread(pub u16);

impl Spread {
    /// Whether each is a buffer, rather than a word.
    pub fn buffers(self) -> impl ExactSizeIterator<Item = bool> {
        (0..self.0.checked_ilog2().unwrap_or(0)).map(move |bit| self.0 >> bit & 1 != 0)
    }

    /// Each field of `ty` with that answer, unless `ty` is no struct with so many.
    pub fn of<'a>(self, ty: &Type, exports: &'a Exports) -> Option<Vec<(&'a Field, bool)>> {
        let Type::Named(Named(id)) = ty else { return None };
        let Body::Struct(fields) = &exports.types[id].body else { return None };
        (fields.len() == self.buffers().len()).then(|| fields.iter().zip(self.buffers()).collect())
    }
}

/// What the shim has worked out about its entry. The numbers are indices of result words.
pub struct Layout {
    /// Whether it can refuse its arguments, or ask to be called again.
    pub can_refuse: bool,
    /// How many words it returns.
    pub words: usize,
    /// How each of the result's values travels.
    pub leaves: Vec<Leaf>,
    /// Whether an `Option` is `Some`.
    pub some: Option<usize>,
    /// The message with the other results, and the changes to `&mut` arguments.
    pub reply: Option<usize>,
    pub failure: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Leaf {
    /// In the word at this index.
    Word(usize),
    /// Rust writes it to a Go variable of this size.
    Pointer(u64),
    /// Three words from this index give a Rust vector.
    Buffer(usize),
    /// From this index, a word or three for each field of a struct.
    Fields(usize, Spread),
    /// A reference. The word at this index says whether it is the first argument, and unless it is
    /// to an object the reply has a copy.
    Reference(usize),
    /// In the reply.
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
    /// For a type that travels as another, the symbol of the shim that tries to convert that.
    pub conversion: Option<String>,
    /// Whether some export returns it as its error.
    pub is_error: bool,
}

pub enum Body {
    Struct(Vec<Field>),
    /// A struct with one unnamed field.
    Newtype(Type),
    /// An enum without fields, and its discriminants.
    Enum(Number, Vec<(Label, u64)>),
    /// An enum with fields.
    Union(Vec<(Label, Vec<Field>)>),
    Object,
    Trait(Trait),
}

pub struct Trait {
    pub methods: Vec<TraitMethod>,
    /// The unexported object that holds Rust's own values, if those can go to Go.
    pub object: Option<Object>,
    /// The Go name of the struct around such an object that holds an `Arc`, once `naming` has run.
    pub counted: String,
}

pub struct TraitMethod {
    pub label: Label,
    /// What Rust calls it by.
    pub number: u64,
    /// Whether it has a default, so that Go values need not have it.
    pub optional: bool,
    /// Whether it is async, and so takes a context in Go.
    pub awaits: bool,
    /// The Rust names of its arguments.
    pub names: Vec<String>,
    pub signature: Method,
}

impl TraitMethod {
    /// Its line in an interface.
    pub fn declaration(&self, exports: &Exports) -> Code {
        let Method { arguments, result, .. } = &self.signature;
        let mut scope = Scope::default();
        let context =
            self.awaits.then(|| (go!("{}", scope.fresh("ctx")), go!("{CONTEXT}.Context")));
        let parameter = |(name, ty): (&String, &Type)| {
            let name = Some(camel(name)).filter(|name| is_identifier(name));
            let name = name.map_or("_".into(), |name| match is_keyword(&name) {
                true => scope.fresh(&(name + "_")),
                false => scope.fresh(&name),
            });
            (go!("{name}"), ty.go(exports))
        };
        let typed: Vec<_> =
            context.into_iter().chain(self.names.iter().zip(arguments).map(parameter)).collect();
        go!("{}({}){}", self.label.go, Code::parameters(&typed), result.go(exports))
    }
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
    /// Whether the crate sends its log records to Go.
    pub logs: bool,
    /// A bit for each logger that it installs itself.
    pub own_loggers: u8,
}

impl Outcome {
    /// Takes apart what is left of a result without its `Result`.
    pub fn new(result: Type, fallible: bool) -> Outcome {
        let (result, optional) = if let Type::Option(Optional(value)) = result {
            (*value, true)
        } else {
            (result, false)
        };
        Outcome { values: result.spread(), optional, fallible }
    }

    /// A signature's results, with a space before them.
    pub fn go(&self, exports: &Exports) -> Code {
        let mut results: Vec<_> = self.values.iter().map(|value| value.go(exports)).collect();
        results.extend(self.optional.then(|| go!("bool")));
        results.extend(self.fallible.then(|| go!("error")));
        Code::results(&results)
    }
}

impl Value {
    pub fn bits(&self) -> Option<u64> {
        if let Value::Bits(bits) = self { Some(*bits) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) = self { Some(text) } else { None }
    }
}

impl Label {
    pub fn path(&self) -> String {
        format!("{}::{}", self.module, self.rust)
    }

    /// Stands for it in generated names.
    pub fn noun(&self) -> String {
        capitalise(&self.go)
    }
}

impl Function {
    /// The fields that travel in the place of structs among its arguments and results.
    pub fn spread_fields<'a>(&'a self, exports: &'a Exports) -> impl Iterator<Item = &'a Field> {
        let arguments = self.arguments.iter().filter_map(|it| it.fields?.of(&it.ty, exports));
        let results = self.result.values.iter().zip(&self.layout.leaves);
        let results = results.filter_map(|(ty, leaf)| match leaf {
            Leaf::Fields(_, spread) => spread.of(ty, exports),
            _ => None,
        });
        arguments.chain(results).flatten().map(|(field, _)| field)
    }

    /// Its Rust path, for messages.
    pub fn path(&self) -> String {
        format!("{}::{}", self.owner.as_ref().unwrap_or(&self.label.module), self.label.rust)
    }

    /// The exported types of its errors, and of those among its items.
    pub fn errors(&self) -> impl Iterator<Item = &Named> {
        let of_items = if let Role::Sequence { error, .. } = &self.role { error } else { &None };
        self.error.iter().chain(of_items)
    }

    /// Whether `result` may be the very receiver that it was given.
    pub fn may_return_receiver(&self, result: &Type) -> bool {
        let (Some(Type::Pointer(receiver)), Type::Pointer(result)) =
            (self.arguments.first().map(|first| &first.ty), result)
        else {
            return false;
        };
        let is_pointer = receiver.borrowed_object().is_some() || receiver.hold == Hold::Mutable;
        self.is_method && is_pointer && receiver.target == result.target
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
    /// The methods of a trait.
    pub fn methods(&self) -> &[TraitMethod] {
        if let Body::Trait(Trait { methods, .. }) = self { methods } else { &[] }
    }

    /// The types of all its fields.
    pub fn field_types(&self) -> Vec<&Type> {
        match self {
            Body::Struct(fields) => fields.iter().map(|field| &field.ty).collect(),
            Body::Newtype(inner) => vec![inner],
            Body::Union(variants) => {
                variants.iter().flat_map(|(_, fields)| fields).map(|field| &field.ty).collect()
            }
            Body::Enum(..) | Body::Object | Body::Trait(_) => Vec::new(),
        }
    }
}
