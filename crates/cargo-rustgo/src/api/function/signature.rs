//! What users see of a wrapper: its parameters' names, and its declaration.

use super::{Parameter, Wrapper};
use crate::api::declare::receiver_name;
use crate::api::doc::comment;
use crate::api::identifiers::{self, PREFIX};
use crate::api::model::{Function, Hold, Type};

impl Wrapper<'_, '_> {
    pub(super) fn name_parameters(&mut self, owner: &str) {
        // The receiver chooses last, as its name matters least.
        let mut order: Vec<_> = self.function.arguments.iter().enumerate().collect();
        order.sort_by_key(|(_, argument)| argument.name == "self");
        let mut parameters = Vec::new();
        for (index, argument) in order {
            let mut ty = argument.ty.clone();
            let stem = match identifiers::camel(&argument.name) {
                _ if argument.name == "self" => {
                    // A copy is a better receiver than a pointer, for a type that Go holds by value.
                    if let Type::Pointer(Hold::Shared, target) = &argument.ty
                        && matches!(**target, Type::Named(_))
                    {
                        ty = (**target).clone();
                    }
                    Some(receiver_name(owner))
                        .filter(|name| !self.scope.has(name))
                        .unwrap_or("self".into())
                }
                name if identifiers::is_identifier(&name) => name,
                _ => format!("arg{index}"),
            };
            parameters
                .push((index, Parameter { name: self.variable(&stem), ty, param: argument.param }));
        }
        parameters.sort_by_key(|(index, _)| *index);
        self.parameters = parameters.into_iter().map(|(_, parameter)| parameter).collect();
    }

    /// Whether this is the method of `io::Read` or `io::Write` with that name and kind of buffer.
    pub(super) fn is_stream_method(&self, name: &str, hold: Hold) -> bool {
        let Function { is_method, label, arguments, result, .. } = self.function;
        let takes_bytes = matches!(&arguments[..], [_, buffer] if matches!(&buffer.ty, Type::Slice(h, byte) if *h == hold && byte.is_scalar("u8")));
        let counts = result.fallible
            && !result.optional
            && matches!(&result.values[..], [count] if count.is_scalar("usize"));
        *is_method && label.rust == name && takes_bytes && counts
    }

    pub(super) fn declare(mut self) -> String {
        let (exports, label) = (self.writer.exports, &self.function.label);
        let typed: Vec<_> = self
            .parameters
            .iter()
            .map(|parameter| (parameter.name.clone(), exports.go_type(&parameter.ty)))
            .collect();
        let (receiver, list) = typed.split_at(self.function.is_method.into());
        let receiver: String =
            receiver.iter().map(|(name, ty)| format!("({name} {ty}) ")).collect();
        let shares_type =
            |index: usize| list.get(index + 1).is_some_and(|next| next.1 == list[index].1);
        let list: Vec<_> = list
            .iter()
            .enumerate()
            .map(
                |(i, (name, ty))| {
                    if shares_type(i) { name.clone() } else { format!("{name} {ty}") }
                },
            )
            .collect();
        let signature =
            format!("({}){}", list.join(", "), exports.go_results(&self.function.result));
        let heading = format!("{}func {receiver}{}{signature}", comment(&label.docs), label.go);
        if !self.is_stream_method("write", Hold::Shared) {
            return format!("{heading} {{\n{}}}\n\n", self.body);
        }

        let [done, n, err] = ["done", "n", "err"].map(|stem| self.variable(stem));
        let (this, buffer, once) = (&typed[0].0, &typed[1].0, format!("{PREFIX}WriteSome"));
        format!(
            "{heading} {{\nfor {done} := 0; ; {{\n{n}, {err} := {this}.{once}({buffer}[{done}:])\n\
             switch {{\ncase {err} != nil:\nreturn {done}, {err}\ncase {n} >= len({buffer})-{done}:\nreturn len({buffer}), nil\n\
             case {n} == 0:\nreturn {done}, io.ErrShortWrite\n}}\n{done} += {n}\n}}\n}}\n\nfunc {receiver}{once}{signature} {{\n{}}}\n\n",
            self.body
        )
    }
}
