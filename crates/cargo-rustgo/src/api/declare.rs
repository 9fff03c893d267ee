//! The declarations of `rustgo_api.go`: constants, types, and the methods that come with them.

use std::collections::BTreeMap;

use super::codec::Codec;
use super::doc::{comment, function_comment};
use super::file::Writer;
use super::model::{
    Body, Constant, Definition, Field, Function, Id, Label, Role, Trait, TraitMethod,
};
use super::types::{Family, Named, Number};
use crate::entry::{Param, Schedule};
use crate::go::code::{Code, RT, STRCONV, UNSAFE, go};

/// A method that every variant of an enum with fields has.
struct Shared {
    name: String,
    docs: String,
    receiver: Code,
    signature: Code,
    body: Code,
}

impl Writer<'_> {
    /// Everything that users see, in the order of Go's documentation.
    pub fn declarations(&mut self) -> Code {
        let exports = self.exports;
        let mut functions = BTreeMap::<Option<&Id>, Vec<&Function>>::new();
        for function in &exports.functions {
            functions.entry(function.owner.as_ref()).or_default().push(function);
        }
        let functions_of = |owner, writer: &mut Self| -> Code {
            functions.get(&owner).into_iter().flatten().map(|it| writer.function(it)).collect()
        };
        let mut types: Vec<_> = exports.types.iter().collect();
        types.sort_by_key(|(_, definition)| &definition.label.go);

        let mut code: Code = exports.constants.iter().map(|it| self.constant(it)).collect();
        code += functions_of(None, self);
        for (id, definition) in types {
            code += self.definition(
                id,
                definition,
                functions.get(&Some(id)).map_or(&[], Vec::as_slice),
            );
            code += functions_of(Some(id), self);
            code += self.standard_methods(id, definition);
        }
        code
    }

    fn constant(&mut self, Constant { label, ty, value, .. }: &Constant) -> Code {
        let Some(literal) = ty.literal(self.exports, value) else {
            let path = label.path();
            self.problems.push(format!(
                "the value of `{path}` cannot be a Go constant: export a function that returns it"
            ));
            return Code::default();
        };
        let (docs, name) = (comment(label, &[]), Code::declare(&label.go));
        go!("{docs}const {name} {} = {literal}\n\n", ty.go(self.exports))
    }

    fn structure(&self, name: &str, fields: &[Field]) -> Code {
        let field = |Field { label, ty }: &Field| {
            let (docs, field) = (comment(label, &[]), Code::declare_member(name, &label.go));
            go!("\n{docs}{field} {}", ty.go(self.exports))
        };
        let lines: Code = fields.iter().map(field).collect();
        go!("struct{{{lines}{}}}", if fields.is_empty() { "" } else { "\n" })
    }

    fn definition(
        &mut self,
        id: &Id,
        Definition { label, body, is_error, .. }: &Definition,
        functions: &[&Function],
    ) -> Code {
        let (exports, name) = (self.exports, &label.go);
        let (mut notes, mut after) = (Vec::new(), Code::default());
        let underlying = match body {
            Body::Struct(fields) => self.structure(name, fields),
            Body::Newtype(inner) if inner.is_nilable(exports) => {
                go!("struct{{ {} {} }}", Code::declare_member(name, "F0"), inner.go(exports))
            }
            Body::Newtype(inner) => inner.go(exports),
            Body::Enum(repr, variants) => {
                let constant = |(label, value): &(Label, u64)| {
                    let (docs, variant) = (comment(label, &[]), Code::declare(&label.go));
                    go!("{docs}{variant} {name} = {}\n", repr.literal(*value).unwrap_or_default())
                };
                let constants: Code = variants.iter().map(constant).collect();
                after = go!("// The values of {name}.\nconst (\n{constants})\n\n");
                repr.go()
            }
            Body::Union(variants) => {
                let links: Vec<_> =
                    variants.iter().map(|(label, _)| format!("[{}]", label.go)).collect();
                notes.push(format!("{name} is one of these, by value: {}.", links.join(", ")));
                let methods = self.shared_methods(label, functions);
                after =
                    variants.iter().map(|variant| self.variant(id, variant, &methods)).collect();
                let embedded = Code::word(if *is_error { "error\n" } else { "" });
                let listed: Code =
                    methods.iter().map(|it| go!("{}{}\n", it.name, it.signature)).collect();
                go!("interface {{\n{embedded}{listed}}}")
            }
            Body::Trait(Trait { methods, object, counted }) => {
                let (optional, required): (Vec<_>, Vec<_>) =
                    methods.iter().partition(|it| it.optional);
                let line = |it: &&TraitMethod| {
                    go!("{}{}\n", function_comment(&it.label, &[]), it.declaration(exports))
                };
                for method in optional {
                    let declaration = method.declaration(exports);
                    notes.push(format!(
                        "Rust also calls {} if the value has it.",
                        declaration.text()
                    ));
                }
                if let Some(object) = object {
                    notes.push(format!("A {name} that Rust returns is also an io.Closer."));
                    let (declared, object) = (Code::declare(counted), object.go(exports));
                    after = go!("// {counted} is a {name} that Rust holds in an Arc.\n")
                        + go!("type {declared} struct{{ {object} }}\n\n");
                }
                go!("interface {{\n{}}}", required.iter().map(line).collect::<Code>())
            }
            Body::Object => {
                notes.push(format!(
                    "{name} stands for a Rust value, and is safe for use by many goroutines."
                ));
                let handle = Code::declare_member(name, "rustgoHandle");
                go!("struct {{\n{handle} {RT}.Handle[{name}]\n}}")
            }
        };
        go!("{}type {} {underlying}\n\n{after}", comment(label, &notes), Code::declare(name))
    }

    /// The methods of an enum's interface: those from Rust's traits, and one that only marks it.
    fn shared_methods(&self, label: &Label, functions: &[&Function]) -> Vec<Shared> {
        let [receiver, other] = ["v", "other"].map(|stem| self.local(stem));
        let forward = |function: &&Function| {
            let (typed, passed) = match function.arguments.len() {
                1 => Default::default(),
                _ => (go!("{other} {}", label.go), go!(", {other}")),
            };
            Shared {
                name: function.label.rust.clone(),
                docs: function_comment(
                    &Label { go: function.label.rust.clone(), ..function.label.clone() },
                    &[],
                ),
                receiver: receiver.clone(),
                signature: go!("({typed}){}", function.result.go(self.exports)),
                body: go!(" return {}({receiver}{passed}) ", function.label.go),
            }
        };
        let (docs, receiver_of_marker, body) = Default::default();
        let name = format!("is{}", label.noun());
        let marker =
            Shared { name, docs, receiver: receiver_of_marker, signature: go!("()"), body };
        let standard = functions.iter().filter(|function| function.role == Role::Standard);
        standard.map(forward).chain([marker]).collect()
    }

    fn variant(
        &mut self,
        id: &Id,
        (label, fields): &(Label, Vec<Field>),
        methods: &[Shared],
    ) -> Code {
        let (variant, structure) = (&label.go, self.structure(&label.go, fields));
        let mut code =
            go!("{}type {} {structure}\n\n", comment(label, &[]), Code::declare(variant));
        for Shared { name, docs, receiver, signature, body } in methods {
            if fields.iter().any(|field| field.label.go == *name) {
                self.problems.push(format!(
                    "a field of `{id}` is named `{name}`, which generated code needs: rename it"
                ));
            }
            let method = Code::declare_member(variant, name);
            code += go!("{docs}func ({receiver} {variant}) {method}{signature} {{{body}}}\n\n");
        }
        code
    }

    /// `Close`, `String` and `Error`, where the type should have them and the crate has not.
    fn standard_methods(&mut self, id: &Id, definition: &Definition) -> Code {
        let name = &definition.label.go;
        let receiver = self.local(&receiver_name(name));
        let [has_close, has_string, has_error] =
            ["Close", "String", "Error"].map(|method| self.names.members[id].has(method));
        let (mut code, mut concrete) = (Code::default(), vec![name]);
        match &definition.body {
            Body::Object if !has_close => code = self.close_method(name, &receiver),
            Body::Enum(repr, variants) if !has_string => {
                code = string_method(name, &receiver, *repr, variants)
            }
            Body::Union(variants) => concrete = variants.iter().map(|(it, _)| &it.go).collect(),
            Body::Object | Body::Enum(..) | Body::Struct(_) | Body::Newtype(_) | Body::Trait(_) => {
            }
        }
        if definition.is_error && has_error {
            self.problems.push(format!("a method of `{id}` would be `Error` in Go, which an error type has already: rename it"));
        } else if definition.is_error {
            code += concrete.iter().map(|it| self.error_method(id, it, &receiver)).collect();
        }
        code
    }

    fn close_method(&mut self, name: &str, receiver: &Code) -> Code {
        let object = Param::Pointer { size: 0, writable: false };
        let entry = self.internal_entry("rustgo_close", "Close", &[object], 1, Schedule::Auto);
        let (free, failure) = (self.free(), self.local("failure"));
        let method = Code::declare_member(name, "Close");
        go!("// Close drops the Rust value, after waiting for calls in progress. A second
// Close returns nil. Without one, the value is dropped some time after {receiver} becomes
// unreachable.
func ({receiver} *{name}) {method}() error {{
    defer {RT}.Closed({receiver})
    if {failure} := {entry}(uintptr({UNSAFE}.Pointer({receiver}))); {failure} != 0 {{
        return {RT}.CloseError({free}, {failure}, nil, \"{name}.Close\", \"{receiver}\")
    }}
    return nil
}}\n\n")
    }

    /// The text is not kept in the value, so that errors can be compared and written as literals.
    fn error_method(&mut self, id: &Id, name: &str, receiver: &Code) -> Code {
        let (method, Definition { label, display, .. }) =
            (Code::declare_member(name, "Error"), &self.exports.types[id]);
        if !self.known.named(id).is_formattable() {
            return go!(
                "// Error returns the type's name. The error that wraps it has Rust's text.
func ({name}) {method}() string {{ return \"{name}\" }}\n\n"
            );
        }
        let entry = self.text_entry(display, &format!("Display{}", label.go));
        let (free, e) = (self.free(), Codec::pointer(self.local("in")));
        let put = Named(id.clone()).put(self, &e, receiver);
        go!("// Error returns the text that Rust displays.
func ({receiver} {name}) {method}() string {{
    {e} := {RT}.NewEncoder(\"{name}.Error\")
    defer {e}.Release()
    {put}return {e}.Display({free}, {entry})
}}\n\n")
    }

    /// An entry from a message to a `Result<String, _>`, of the type that the runtime calls.
    pub fn text_entry(&mut self, symbol: &str, name: &str) -> String {
        let message = Param::Slice { size: 1, writable: true };
        self.internal_entry(symbol, name, &[message], 5, Schedule::Auto)
    }
}

fn string_method(name: &str, receiver: &Code, repr: Number, variants: &[(Label, u64)]) -> Code {
    let case = |(label, _): &(Label, u64)| {
        go!("case {}:\nreturn {}\n", label.go, Code::quote(&label.rust))
    };
    let cases: Code = variants.iter().map(case).collect();
    let number = match repr == Number::U64 {
        true => go!("{STRCONV}.FormatUint(uint64({receiver}), 10)"),
        false => go!("{STRCONV}.FormatInt(int64({receiver}), 10)"),
    };
    let method = Code::declare_member(name, "String");
    go!("// String returns the variant's name.
func ({receiver} {name}) {method}() string {{
    switch {receiver} {{
    {cases}}}
    return \"{name}(\" + {number} + \")\"
}}\n\n")
}

/// The customary name for a receiver of the type.
pub fn receiver_name(type_name: &str) -> String {
    type_name.chars().find(char::is_ascii_alphabetic).unwrap_or('v').to_ascii_lowercase().into()
}
