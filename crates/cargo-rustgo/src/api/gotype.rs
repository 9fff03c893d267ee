//! The Go type of each Rust type, and its conversions from and to a word.

use super::identifiers::capitalise;
use super::model::{Body, Exports, Hold, Outcome, Type};

impl Exports {
    pub fn go_type(&self, ty: &Type) -> String {
        let element = |ty: &Type| if ty.is_scalar("u8") { "byte".into() } else { self.go_type(ty) };
        match ty {
            Type::Scalar(scalar) => scalar.go.into(),
            Type::Text { .. } => "string".into(),
            Type::Duration => "time.Duration".into(),
            Type::Time => "time.Time".into(),
            Type::Array(length, inner) => format!("[{length}]{}", element(inner)),
            Type::Slice(_, inner) => format!("[]{}", element(inner)),
            Type::Pointer(_, inner) | Type::Option(inner) if self.adds_pointer(ty) => {
                format!("*{}", self.go_type(inner))
            }
            Type::Pointer(_, inner) | Type::Option(inner) => self.go_type(inner),
            Type::Tuple(parts) => {
                let fields: Vec<_> = parts
                    .iter()
                    .enumerate()
                    .map(|(i, part)| format!("F{i} {}", self.go_type(part)))
                    .collect();
                format!("struct{{{}}}", fields.join("; "))
            }
            Type::Map(key, value) => format!("map[{}]{}", self.go_type(key), self.go_type(value)),
            Type::Named(id) => self.types[id].label.go.clone(),
            Type::Object(id) => format!("*{}", self.types[id].label.go),
            Type::Func(func) => {
                let arguments: Vec<_> =
                    func.arguments.iter().map(|argument| self.go_type(argument)).collect();
                format!("func({}){}", arguments.join(", "), self.go_results(&func.result))
            }
            Type::Reader { .. } => "io.Reader".into(),
            Type::Writer { .. } => "io.Writer".into(),
            Type::Context => "context.Context".into(),
        }
    }

    /// A signature's results, with a space before them.
    pub fn go_results(&self, outcome: &Outcome) -> String {
        let mut results: Vec<_> = outcome.values.iter().map(|value| self.go_type(value)).collect();
        results.extend(outcome.optional.then(|| "bool".into()));
        results.extend(outcome.fallible.then(|| "error".into()));
        match &results[..] {
            [] => String::new(),
            [one] => format!(" {one}"),
            _ => format!(" ({})", results.join(", ")),
        }
    }

    /// Whether a reference or `Option` is, in Go, a pointer to its inner type rather than that type.
    pub fn adds_pointer(&self, ty: &Type) -> bool {
        match ty {
            Type::Pointer(Hold::Mutable, inner) => !matches!(**inner, Type::Object(_)),
            Type::Pointer(Hold::Shared, inner) => {
                !matches!(**inner, Type::Text { .. } | Type::Slice(..) | Type::Map(..))
                    && !self.is_nilable(inner)
            }
            Type::Option(inner) => !self.is_nilable(inner) || self.uses_nil(inner),
            _ => false,
        }
    }

    /// Whether it is a pointer, interface or func in Go.
    pub fn is_nilable(&self, ty: &Type) -> bool {
        match ty {
            Type::Pointer(_, inner) => self.adds_pointer(ty) || self.is_nilable(inner),
            Type::Named(id) => matches!(self.types[id].body, Body::Union(_)),
            Type::Option(_)
            | Type::Object(_)
            | Type::Func(_)
            | Type::Reader { .. }
            | Type::Writer { .. }
            | Type::Context => true,
            _ => false,
        }
    }

    /// Whether its nil already stands for `None`.
    fn uses_nil(&self, ty: &Type) -> bool {
        match ty {
            Type::Pointer(_, inner) => !self.adds_pointer(ty) && self.uses_nil(inner),
            _ => matches!(ty, Type::Option(_)),
        }
    }

    /// What a newtype is defined as. One around a pointer or interface, which could have no
    /// methods, is a struct instead.
    pub fn underlying(&self, ty: &Type) -> Option<&Type> {
        let Type::Named(id) = ty else { return None };
        match &self.types[id].body {
            Body::Newtype(inner) if !self.is_nilable(inner) => Some(inner),
            _ => None,
        }
    }

    pub fn zero(&self, ty: &Type) -> String {
        match ty {
            _ if self.is_nilable(ty) => "nil".into(),
            _ if ty.is_scalar("bool") => "false".into(),
            Type::Scalar(_) | Type::Duration => "0".into(),
            Type::Text { .. } => "\"\"".into(),
            Type::Slice(..) | Type::Map(..) => "nil".into(),
            Type::Pointer(_, inner) => self.zero(inner),
            Type::Named(id) if matches!(self.types[id].body, Body::Enum(..)) => "0".into(),
            _ => match self.underlying(ty).map(|inner| self.zero(inner)) {
                Some(literal) if !literal.ends_with('}') => literal,
                _ => format!("{}{{}}", self.go_type(ty)),
            },
        }
    }

    /// The type under all newtypes.
    pub fn innermost<'a>(&'a self, ty: &'a Type) -> &'a Type {
        self.underlying(ty).map_or(ty, |inner| self.innermost(inner))
    }

    pub fn word_of(&self, ty: &Type, value: &str) -> String {
        match self.innermost(ty) {
            _ if ty.is_scalar("u64") => value.into(),
            base @ Type::Scalar(scalar) if matches!(scalar.rust, "f32" | "f64" | "bool") => {
                let value =
                    if base == ty { value.into() } else { format!("{}({value})", scalar.go) };
                format!("rt.{}({value})", capitalise(scalar.go))
            }
            _ => format!("uint64({value})"),
        }
    }

    /// The reverse, for all but objects.
    pub fn value_of(&self, ty: &Type, word: &str) -> String {
        let base = self.innermost(ty);
        let value = match base {
            _ if ty.is_scalar("u64") => word.into(),
            _ if base.is_scalar("bool") => format!("{word} != 0"),
            _ if base.is_scalar("f32") => format!("math.Float32frombits(uint32({word}))"),
            _ if base.is_scalar("f64") => format!("math.Float64frombits({word})"),
            _ => return format!("{}({word})", self.go_type(ty)),
        };
        if base == ty { value } else { format!("{}({value})", self.go_type(ty)) }
    }

    /// A part of a helper's name that says which type it is for.
    pub fn mangle(&self, ty: &Type) -> String {
        let all = |types: &[Type]| types.iter().map(|ty| self.mangle(ty)).collect::<String>();
        match ty {
            Type::Scalar(scalar) => capitalise(scalar.go),
            Type::Text { .. } => "String".into(),
            Type::Duration => "Duration".into(),
            Type::Time => "Time".into(),
            Type::Array(_, inner) => self.mangle(inner) + "Array",
            Type::Slice(_, inner) => self.mangle(inner) + "Slice",
            Type::Pointer(_, inner) if self.adds_pointer(ty) => self.mangle(inner) + "Pointer",
            Type::Pointer(_, inner) => self.mangle(inner),
            Type::Option(inner) => format!("Optional{}", self.mangle(inner)),
            Type::Tuple(parts) => all(parts) + "Tuple",
            Type::Map(key, value) => self.mangle(key) + &self.mangle(value) + "Map",
            Type::Named(id) | Type::Object(id) => capitalise(&self.types[id].label.go),
            Type::Func(func) => all(&func.arguments) + "Func",
            Type::Reader { .. } => "Reader".into(),
            Type::Writer { .. } => "Writer".into(),
            Type::Context => "Context".into(),
        }
    }
}
