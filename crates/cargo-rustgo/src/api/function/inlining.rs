//! Keeps plain wrappers within Go's budget for inlining.

use super::Wrapper;
use crate::api::identifiers::{self, PREFIX};
use crate::api::model::{Function, Leaf};
use crate::api::types::Type;
use crate::entry::Entry;
use crate::go::binding::func_type;
use crate::go::code::{Code, go};

/// What Go's compiler charges, rounded up.
pub(super) mod cost {
    pub const BUDGET: usize = 80;
    /// Calling a func variable.
    pub const ENTRY: usize = 59;
    /// An argument's word that is a conversion, and one that is a call.
    pub const WORD: usize = 2;
    pub const CALL: usize = 8;
    /// Selecting a field for those.
    pub const FIELD: usize = 1;
    /// A call of `rt.Written`.
    pub const WRITTEN: usize = 12;
    /// Returning the entry's only word, and each result otherwise.
    pub const ONLY_RESULT: usize = 6;
    pub const RESULT: usize = 9;
}

impl Wrapper<'_, '_> {
    /// Whether every result is a word or a variable that needs no more than a conversion.
    pub(super) fn has_plain_results(&self) -> bool {
        let Function { result, layout, .. } = self.function;
        result.values.iter().zip(&layout.leaves).all(|(ty, leaf)| match leaf {
            Leaf::Word(_) => !matches!(ty, Type::Object(_)),
            Leaf::Pointer(_) => true,
            Leaf::Buffer(_) | Leaf::Fields(..) | Leaf::Reference(_) | Leaf::Wire => false,
        })
    }

    /// Whether this is a plain wrapper that may be over the budget.
    pub(super) fn is_too_costly(&self) -> bool {
        let Function { result, layout, .. } = self.function;
        let results = match layout.leaves[..] {
            [Leaf::Word(_)] if !result.optional => cost::ONLY_RESULT,
            _ => cost::RESULT * (layout.leaves.len() + usize::from(result.optional)),
        };
        let is_plain = self.encoder.is_none() && !result.fallible && self.has_plain_results();
        is_plain && cost::ENTRY + self.cost + results > cost::BUDGET
    }

    /// Moves the body to a forwarder, which takes the entry as `parameter`. Go charges 40 less for
    /// calling a parameter than a variable, and then inlines both functions.
    pub(super) fn forward(&mut self, entry: &Entry, parameter: &Code) {
        let (exports, name) = (self.writer.exports, &self.name);
        let stem = format!("{PREFIX}Call{}", identifiers::pascal(&name.replace('.', "_")));
        let forwarder = self.writer.names.package.fresh(&stem);
        let typed: Code =
            self.parameters.iter().map(|it| go!(", {} {}", it.name, it.ty.go(exports))).collect();
        let names: Code = self.parameters.iter().map(|it| go!(", {}", it.name)).collect();
        let results = self.function.result.go(exports);
        let lead = if results.is_empty() { "" } else { "return " };
        let call = go!("{lead}{forwarder}({}{names})\n", entry.variable);
        let body = std::mem::replace(&mut self.body, call);
        let (declared, func) = (Code::declare(&forwarder), func_type(entry));
        self.writer.forwarders +=
            go!("// {forwarder} takes the entry as an argument so that Go inlines {name}.\n")
                + go!("func {declared}({parameter} {func}{typed}){results} {{\n{body}}}\n\n");
    }
}
