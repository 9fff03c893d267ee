//! The declarations of `rustgo_api.go`: constants, types, and the methods that come with them.

use std::collections::BTreeMap;

use super::doc::{comment, quote, quote_rune};
use super::file::Writer;
use super::identifiers::capitalise;
use super::model::{Body, Constant, Definition, Field, Function, Id, Label, Scalar, Type, Value};
use super::rules::{BORROWS_OBJECT, Facts, MUTABLE, OWNS_OBJECT};
use crate::entry::{Param, Schedule};

/// An error with any of these cannot be sent back to Rust just to be formatted.
pub const NOT_FORMATTABLE: Facts = OWNS_OBJECT | BORROWS_OBJECT | MUTABLE;

impl Writer<'_> {
    /// Everything that users see, in the order of Go's documentation.
    pub fn declarations(&mut self) -> String {
        let exports = self.exports;
        let mut functions = BTreeMap::<Option<&Id>, Vec<&Function>>::new();
        for function in &exports.functions {
            functions.entry(function.owner.as_ref()).or_default().push(function);
        }
        let mut types: Vec<_> = exports.types.iter().collect();
        types.sort_by_key(|(_, definition)| &definition.label.go);

        let mut text: String =
            exports.constants.iter().map(|constant| self.constant(constant)).collect();
        text.extend(
            functions.get(&None).into_iter().flatten().map(|function| self.function(function)),
        );
        for (id, definition) in types {
            text += &self.definition(id, definition);
            text.extend(
                functions
                    .get(&Some(id))
                    .into_iter()
                    .flatten()
                    .map(|function| self.function(function)),
            );
            text += &self.standard_methods(id, definition);
        }
        text
    }

    fn constant(&mut self, Constant { label, ty, value, .. }: &Constant) -> String {
        let exports = self.exports;
        let literal = match (value, exports.innermost(ty)) {
            (Value::Text(text), _) => Some(quote(text)),
            (Value::Bits(bits), Type::Scalar(scalar)) => literal(*scalar, *bits),
            (Value::Bits(bits), Type::Duration) => Some(bits.to_string()),
            (Value::Bits(index), Type::Named(id)) => match &exports.types[id].body {
                Body::Enum(_, variants) => {
                    variants.get(*index as usize).map(|(label, _)| label.go.clone())
                }
                _ => None,
            },
            _ => None,
        };
        let Some(literal) = literal else {
            let path = label.path();
            self.problems.push(format!(
                "the value of `{path}` cannot be a Go constant: export a function that returns it"
            ));
            return String::new();
        };
        format!(
            "{}const {} {} = {literal}\n\n",
            comment(&label.docs),
            label.go,
            exports.go_type(ty)
        )
    }

    fn fields(&self, fields: &[Field]) -> String {
        let field = |Field { label, ty }: &Field| {
            format!("\n{}{} {}", comment(&label.docs), label.go, self.exports.go_type(ty))
        };
        format!(
            "struct{{{}{}}}",
            fields.iter().map(field).collect::<String>(),
            if fields.is_empty() { "" } else { "\n" }
        )
    }

    fn definition(&mut self, id: &Id, definition: &Definition) -> String {
        let (name, mut docs) = (&definition.label.go, comment(&definition.label.docs));
        let mut add_paragraph = |text: &str| {
            docs += &format!("{}// {text}\n", if docs.is_empty() { "" } else { "//\n" })
        };
        let mut after = String::new();
        let underlying = match &definition.body {
            Body::Struct(fields) => self.fields(fields),
            Body::Newtype(inner) if self.exports.underlying(&Type::Named(id.clone())).is_none() => {
                format!("struct{{ F0 {} }}", self.exports.go_type(inner))
            }
            Body::Newtype(inner) => self.exports.go_type(inner),
            Body::Enum(repr, variants) => {
                let constant = |(label, value): &(Label, u64)| {
                    format!(
                        "{}{} {name} = {}\n",
                        comment(&label.docs),
                        label.go,
                        literal(*repr, *value).unwrap_or_default()
                    )
                };
                after = format!(
                    "// The values of {name}.\nconst (\n{})\n\n",
                    variants.iter().map(constant).collect::<String>()
                );
                repr.go.into()
            }
            Body::Union(variants) => {
                let marker = format!("is{}", capitalise(name));
                let links: Vec<_> =
                    variants.iter().map(|(label, _)| format!("[{}]", label.go)).collect();
                add_paragraph(&format!("{name} is one of these, by value: {}.", links.join(", ")));
                for (label, fields) in variants {
                    let (docs, variant) = (comment(&label.docs), &label.go);
                    after += &format!(
                        "{docs}type {variant} {}\n\nfunc ({variant}) {marker}() {{}}\n\n",
                        self.fields(fields)
                    );
                    if fields.iter().any(|field| field.label.go == marker) {
                        self.problems.push(format!("a field of `{id}` is named `{marker}`, which generated code needs: rename it"));
                    }
                }
                format!(
                    "interface {{\n{}{marker}()\n}}",
                    if definition.is_error { "error\n" } else { "" }
                )
            }
            Body::Object => {
                add_paragraph(&format!(
                    "{name} stands for a Rust value, and is safe for use by many goroutines."
                ));
                format!("struct {{\nrustgoHandle rt.Handle[{name}]\n}}")
            }
        };
        format!("{docs}type {name} {underlying}\n\n{after}")
    }

    /// `Close`, `String` and `Error`, where the type should have them and the crate has not.
    fn standard_methods(&mut self, id: &Id, definition: &Definition) -> String {
        let (name, receiver) =
            (&definition.label.go, self.local(&receiver_name(&definition.label.go)));
        let members = &self.names.members[id];
        let (has_close, has_string, has_error) =
            (members.has("Close"), members.has("String"), members.has("Error"));
        let mut text = String::new();
        match &definition.body {
            Body::Object if !has_close => {
                let object = Param::Pointer { size: 0, writable: false };
                let (entry, free) = (
                    self.internal_entry("rustgo_close", "Close", &[object], 1, Schedule::Auto),
                    self.free(),
                );
                let failure = self.local("failure");
                text += &format!(
                    "// Close drops the Rust value, after waiting for calls in progress. A second\n\
                     // Close returns nil. Without one, the value is dropped some time after {receiver} becomes\n// unreachable.\n\
                     func ({receiver} *{name}) Close() error {{\n\
                     if {failure} := {entry}(uintptr(unsafe.Pointer({receiver}))); {failure} != 0 {{\n\
                     return rt.CloseError({free}, {failure}, nil, \"{name}.Close\", \"{receiver}\")\n}}\nreturn nil\n}}\n\n"
                );
            }
            Body::Enum(repr, variants) if !has_string => {
                let cases: String = variants
                    .iter()
                    .map(|(label, _)| {
                        format!("case {}:\nreturn {}\n", label.go, quote(&label.rust))
                    })
                    .collect();
                let number =
                    if repr.go == "uint64" { "FormatUint(uint64" } else { "FormatInt(int64" };
                text += &format!(
                    "// String returns the variant's name.\nfunc ({receiver} {name}) String() string {{\nswitch {receiver} {{\n{cases}}}\n\
                     return \"{name}(\" + strconv.{number}({receiver}), 10) + \")\"\n}}\n\n"
                );
            }
            _ => {}
        }
        if definition.is_error && has_error {
            self.problems.push(format!("a method of `{id}` would be `Error` in Go, which an error type has already: rename it"));
        } else if definition.is_error {
            let types = match &definition.body {
                Body::Union(variants) => variants.iter().map(|(label, _)| &label.go).collect(),
                _ => vec![name],
            };
            text.extend(
                types.into_iter().map(|go| self.error_method(id, definition, go, &receiver)),
            );
        }
        text
    }

    /// The text is not kept in the value, so that errors can be compared and written as literals.
    fn error_method(
        &mut self,
        id: &Id,
        definition: &Definition,
        go: &str,
        receiver: &str,
    ) -> String {
        let ty = Type::Named(id.clone());
        if self.traits.of(&ty) & NOT_FORMATTABLE != 0 {
            return format!(
                "// Error returns the type's name. The error that wraps it has Rust's text.\nfunc ({go}) Error() string {{ return \"{go}\" }}\n\n"
            );
        }
        let (name, message) =
            (format!("Display{}", definition.label.go), Param::Slice { size: 1, writable: true });
        let (entry, free) = (
            self.internal_entry(&definition.display, &name, &[message], 5, Schedule::Auto),
            self.free(),
        );
        let encoder = self.local("in");
        let put = self.put(&ty, &encoder, receiver);
        format!(
            "// Error returns the text that Rust displays.\nfunc ({receiver} {go}) Error() string {{\n\
             {encoder} := rt.NewEncoder(\"{go}.Error\")\ndefer {encoder}.Release()\n{put}return {encoder}.Display({free}, {entry})\n}}\n\n"
        )
    }
}

/// The customary name for a receiver of the type.
pub fn receiver_name(type_name: &str) -> String {
    type_name.chars().find(char::is_ascii_alphabetic).unwrap_or('v').to_ascii_lowercase().into()
}

/// Spells a scalar, given its bits, if Go has a constant for it.
fn literal(scalar: Scalar, bits: u64) -> Option<String> {
    let float = |value: f64, text: String| {
        (value.is_finite() && (value != 0.0 || value.is_sign_positive())).then_some(text)
    };
    Some(match scalar.rust {
        "bool" => (bits != 0).to_string(),
        "char" => quote_rune(char::from_u32(bits as u32)?),
        "f32" => {
            float(f32::from_bits(bits as u32).into(), format!("{:?}", f32::from_bits(bits as u32)))?
        }
        "f64" => float(f64::from_bits(bits), format!("{:?}", f64::from_bits(bits)))?,
        // Spelt so that it also fits a 32-bit int.
        "usize" if bits >= i64::MAX as u64 => "math.MaxInt".into(),
        signed if signed.starts_with('i') => (bits as i64).to_string(),
        _ => bits.to_string(),
    })
}
