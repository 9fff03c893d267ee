//! The async methods of a trait's Rust values, where the interface has no `error` to end them with.

use super::Wrapper;
use crate::api::identifiers::PREFIX;
use crate::api::model::{Body, Outcome};
use crate::go::code::{CONTEXT, Code, go};

impl Wrapper<'_, '_> {
    /// Whether this is such a method.
    pub(super) fn cannot_fail(&self) -> bool {
        let function = self.function;
        let mut traits = self.writer.exports.types.values().filter_map(|it| match &it.body {
            Body::Trait(found) => Some(found),
            _ => None,
        });
        function.awaits
            && traits.any(|found| {
                found
                    .object
                    .as_ref()
                    .is_some_and(|object| Some(&object.0) == function.owner.as_ref())
                    && found.methods.iter().any(|method| {
                        method.label.rust == function.label.rust
                            && !method.signature.result.fallible
                    })
            })
    }

    /// The method's results and body, which run it to its end, and then the usual wrapper.
    pub(super) fn declare_unfailing(mut self, owner: &str, typed: &[(Code, Code)]) -> Code {
        let (exports, result) = (self.writer.exports, &self.function.result);
        let count = result.values.len() + usize::from(result.optional);
        let values: Vec<_> = (0..count).map(|at| self.variable(&format!("value{at}"))).collect();
        let err = self.variable("err");
        let [(this, ty), list @ ..] = typed else { unreachable!("it is a method") };
        let (context, rest) = (&list[0].0, list[1..].iter().map(|(name, _)| go!(", {name}")));
        let inner = format!("{PREFIX}Await{}", self.function.label.go);
        let results = Outcome { fallible: false, ..result.clone() }.go(exports);
        go!("{results} {{\n{} := ", Code::list(values.iter().chain([&err])))
            + go!("{this}.{inner}({CONTEXT}.WithoutCancel({context}){})\n", rest.collect::<Code>())
            + go!("if {err} != nil {{\npanic({err})\n}}\n")
            + if values.is_empty() { go!("") } else { go!("return {}\n", Code::list(values)) }
            + go!("}}\n\nfunc ({this} {ty}) {}", Code::declare_member(owner, &inner))
            + go!("({}){} {{\n{}}}\n\n", Code::parameters(list), result.go(exports), self.body)
    }
}
