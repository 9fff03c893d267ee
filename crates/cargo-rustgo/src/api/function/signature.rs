//! What users see of a wrapper: its parameters' names, and its declaration.

use super::{Parameter, Wrapper};
use crate::api::declare::receiver_name;
use crate::api::doc::function_comment;
use crate::api::identifiers::{self, PREFIX};
use crate::api::model::{Argument, Field, Function, Role};
use crate::api::properties::Properties;
use crate::api::types::{Hold, Number, Pointer, Slice, Type};
use crate::entry::Param;
use crate::go::code::{CONTEXT, Code, IO, go};

impl Wrapper<'_, '_> {
    /// Takes a name that hides nothing which the body might use.
    pub(super) fn variable(&mut self, stem: &str) -> Code {
        let mut name = if stem.starts_with(PREFIX) { format!("_{stem}") } else { stem.into() };
        while identifiers::is_keyword(&name)
            || identifiers::is_needed(&name) && !(name == CONTEXT.name && self.may_hide_context())
            || self.writer.names.is_generated(&name)
            || self.needs.imports.iter().any(|package| package.name == name)
            || self.needs.predeclared.contains(name.as_str())
            || self.scope.has(&name)
        {
            name.push('_');
        }
        go!("{}", self.scope.fresh(&name))
    }

    /// It is a natural name for a string, and a package that few bodies use.
    fn may_hide_context(&self) -> bool {
        let is_natural = |Argument { name, ty, .. }: &Argument| {
            identifiers::camel(name) != CONTEXT.name || matches!(ty, Type::Text(_))
        };
        !self.holds.has(Properties::CONTEXT)
            && !self.function.awaits
            && self.function.arguments.iter().all(is_natural)
    }

    pub(super) fn name_parameters(&mut self, owner: &str) {
        // The receiver chooses last, as its name matters least.
        let mut order: Vec<_> = self.function.arguments.iter().enumerate().collect();
        order.sort_by_key(|(_, argument)| argument.name == "self");
        let mut parameters = Vec::new();
        for (index, Argument { name, ty, param, fields }) in order {
            let mut ty = ty;
            // A copy is a better receiver than a pointer, for a type that Go holds by value.
            if let Type::Pointer(Pointer { hold: Hold::Shared, target }) = ty
                && matches!(**target, Type::Named(_))
                && (name == "self" || self.function.role == Role::Standard)
            {
                ty = target;
            }
            let stem = match identifiers::camel(name) {
                _ if name == "self" => Some(receiver_name(owner))
                    .filter(|name| !self.scope.has(name))
                    .unwrap_or("self".into()),
                name if identifiers::is_identifier(&name) => name,
                _ => format!("arg{index}"),
            };
            let name = self.variable(&stem);
            let fields = fields.and_then(|spread| spread.of(ty, self.writer.exports));
            let field = |(Field { label, ty }, is_buffer): (&Field, bool)| Parameter {
                name: go!("{}", label.go),
                ty: ty.clone(),
                param: Some(match is_buffer {
                    true => Param::Slice { size: 1, writable: false },
                    false => Param::Bits,
                }),
                fields: Vec::new(),
            };
            let fields = fields.into_iter().flatten().map(field).collect();
            parameters.push((index, Parameter { name, ty: ty.clone(), param: *param, fields }));
        }
        parameters.sort_by_key(|(index, _)| *index);
        self.parameters = parameters.into_iter().map(|(_, parameter)| parameter).collect();
    }

    /// Whether this is the method of `io::Read` or `io::Write` with that name and kind of buffer.
    pub(super) fn is_stream_method(&self, name: &str, hold: Hold) -> bool {
        let Function { is_method, label, arguments, result, .. } = self.function;
        let is_buffer = |slice: &Slice| slice.hold == hold && slice.element.is_number(Number::U8);
        let takes_bytes =
            matches!(&arguments[..], [_, Argument { ty: Type::Slice(it), .. }] if is_buffer(it));
        let counts = result.fallible
            && !result.optional
            && matches!(&result.values[..], [count] if count.is_number(Number::USIZE));
        *is_method && !self.function.awaits && label.rust == name && takes_bytes && counts
    }

    /// What the doc comment must add: that the objects which Rust takes by value are closed.
    fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        let (known, function) = (self.writer.known, &self.function.label.go);
        for Parameter { name, ty, .. } in
            self.parameters.iter().filter(|_| !self.function.is_close())
        {
            let name = name.text();
            if let Type::Object(_) = ty {
                notes.push(format!("{function} consumes {name}, which is closed afterwards."));
            } else if ty.properties(known).has(Properties::OWNS_OBJECT)
                && !ty.properties(known).has(Properties::TRAIT)
            {
                notes.push(format!("{function} consumes the objects in {name}, and closes them."));
            }
        }
        notes
    }

    pub(super) fn declare(mut self, owner: &str) -> Code {
        let (exports, Function { label, is_method, result, .. }) =
            (self.writer.exports, self.function);
        let mut typed: Vec<_> =
            self.parameters.iter().map(|it| (it.name.clone(), it.ty.go(exports))).collect();
        self.with_context(&mut typed);
        let (receiver, list) = typed.split_at((*is_method).into());
        let receiver: Code = receiver.iter().map(|(name, ty)| go!("({name} {ty}) ")).collect();
        let name = match is_method {
            true => Code::declare_member(owner, &label.go),
            false => Code::declare(&label.go),
        };
        let docs = function_comment(label, &self.notes());
        if let Role::Sequence { fallible, error } = &self.function.role {
            let list = Code::parameters(&list[..list.len() - 2]);
            let heading = go!("{docs}func {receiver}{name}({list})");
            return heading + self.sequence(&typed, *fallible, error.as_ref());
        }
        if self.cannot_fail() {
            let heading = go!("{docs}func {receiver}{name}({})", Code::parameters(list));
            return heading + self.declare_unfailing(owner, &typed);
        }
        let signature = go!("({}){}", Code::parameters(list), result.go(exports));
        let heading = go!("{docs}func {receiver}{name}{signature}");
        if !self.is_stream_method("write", Hold::Shared) {
            return go!("{heading} {{\n{}}}\n\n", self.body);
        }

        let [done, n, err] = ["done", "n", "err"].map(|stem| self.variable(stem));
        let (this, buffer, once) = (&typed[0].0, &typed[1].0, format!("{PREFIX}WriteSome"));
        let (declared, body) = (Code::declare_member(owner, &once), self.body);
        go!("{heading} {{
    for {done} := 0; ; {{
        {n}, {err} := {this}.{once}({buffer}[{done}:])
        switch {{
        case {err} != nil:
            return {done}, {err}
        case {n} >= len({buffer})-{done}:
            return len({buffer}), nil
        case {n} == 0:
            return {done}, {IO}.ErrShortWrite
        }}
        {done} += {n}
    }}
}}

func {receiver}{declared}{signature} {{\n{body}}}\n\n")
    }
}
