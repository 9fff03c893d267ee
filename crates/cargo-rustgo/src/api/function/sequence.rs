//! The wrapper of a function that returns an iterator.
//!
//! Its entry runs the whole loop, and calls back with each item. So the iterator lives on Rust's
//! stack, and is dropped however the loop ends.

use super::Wrapper;
use crate::api::identifiers::{self, PREFIX};
use crate::api::types::{Named, Type};
use crate::go::code::{Code, ITER, RT, go};

impl Wrapper<'_, '_> {
    /// The results and body of the function that users call. `typed` are the entry's parameters.
    pub(super) fn sequence(
        mut self,
        typed: &[(Code, Code)],
        fallible: bool,
        error: Option<&Named>,
    ) -> Code {
        let (exports, function) = (self.writer.exports, self.function);
        let [own @ .., (yields, _), _] = typed else { unreachable!("`parse` found two funcs") };
        let Type::GoValue(body) = &function.arguments[function.arguments.len() - 2].ty else {
            unreachable!()
        };
        let item = body.yielded().expect("`parse` found that it takes an item");
        let (ty, zero) = (item.go(exports), item.zero_value(exports));
        let [value, failed, err] = ["item", "failed", "err"].map(|stem| self.variable(stem));

        let stem = format!("{PREFIX}Range{}", identifiers::pascal(&self.name.replace('.', "_")));
        let runner = self.writer.names.package.fresh(&stem);
        let arguments: Code = own.iter().map(|(name, _)| go!("{name}, ")).collect();
        let run = |each: Code, fail: Code| go!("{runner}({arguments}{each}, {fail})");
        let each =
            |yielded: Code| go!("func({value} {ty}) bool {{\nreturn {yields}({yielded})\n}}");
        let (types, code) = match &item.clone().spread()[..] {
            _ if function.result.fallible => {
                let mut fail = go!("nil");
                if fallible {
                    let made = self.plain_error(&failed, error);
                    fail =
                        go!("func({failed} uint64) bool {{\nreturn {yields}({zero}, {made})\n}}");
                }
                let call = run(each(go!("{value}, nil")), fail);
                let code = match self.task {
                    Some(_) => go!("return {call}"),
                    None => go!("{err} := {call}\nif {err} != nil {{\n{yields}({zero}, {err})\n}}"),
                };
                (vec![ty.clone(), go!("error")], code)
            }
            [key, element] => {
                let code = run(each(go!("{value}.F0, {value}.F1")), go!("nil"));
                (vec![key.go(exports), element.go(exports)], code)
            }
            _ => (vec![ty.clone()], run(yields.clone(), go!("nil"))),
        };

        let (declared, results) = (Code::declare(&runner), function.result.go(exports));
        self.writer.forwarders +=
            go!("func {declared}({}){results} {{\n{}}}\n\n", Code::parameters(typed), self.body);
        let (seq, types) = (if types.len() == 2 { "Seq2" } else { "Seq" }, Code::list(types));
        let heading = go!("func({yields} func({types}) bool)");
        let made = match &self.task {
            Some(task) => go!("{RT}.Stream({}, {heading} error {{\n{code}\n}})", task.context),
            None => go!("{heading} {{\n{code}\n}}"),
        };
        go!(" {ITER}.{seq}[{types}] {{\nreturn {made}\n}}\n\n")
    }
}
