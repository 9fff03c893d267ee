//! Keeps plain wrappers within Go's budget for inlining.

use super::Wrapper;
use crate::api::identifiers::{self, PREFIX};
use crate::api::model::{Function, Leaf, Type};
use crate::entry::Param;

impl Wrapper<'_, '_> {
    /// Whether this is a plain wrapper that may be over Go's budget of 80 for inlining. The figures
    /// are the compiler's costs, rounded up.
    pub(super) fn is_too_costly(&self) -> bool {
        let Function { result, leaves, .. } = self.function;
        let is_plain = |(ty, leaf): (&Type, &Leaf)| {
            matches!(leaf, Leaf::Word | Leaf::Pointer(_)) && !matches!(ty, Type::Object(_))
        };
        if self.encoder.is_some()
            || result.fallible
            || !result.values.iter().zip(leaves).all(is_plain)
        {
            return false;
        }
        let arguments: usize =
            self.words.iter().map(|word| if word.starts_with("rt.") { 8 } else { 2 }).sum();
        let results = if leaves[..] == [Leaf::Word] && !result.optional {
            6
        } else {
            9 * (leaves.len() + usize::from(result.optional))
        };
        let writes = 12 * self.body.matches("rt.Written(").count();
        59 + arguments + writes + results > 80
    }

    /// Moves the body to a helper that takes the entry as `parameter`. Go charges 40 less for calling
    /// a parameter than a variable, and then inlines both functions.
    pub(super) fn relay(&mut self, entry: &str, parameter: &str, results: usize) {
        let exports = self.writer.exports;
        let helper = self
            .writer
            .names
            .package
            .fresh(&format!("{PREFIX}Call{}", identifiers::pascal(&self.name.replace('.', "_"))));
        let words: Vec<_> = self
            .params
            .iter()
            .map(|param| match param {
                Param::Bits | Param::Count => "uint64",
                Param::Pointer { .. } => "uintptr",
                Param::Slice { .. } => "uintptr, int",
            })
            .collect();
        let entry_type =
            format!("func({}) ({})", words.join(", "), vec!["uint64"; results].join(", "));
        let typed: String = self
            .parameters
            .iter()
            .map(|p| format!(", {} {}", p.name, exports.go_type(&p.ty)))
            .collect();
        let names: String = self.parameters.iter().map(|p| format!(", {}", p.name)).collect();
        let returns = exports.go_results(&self.function.result);
        let call = format!(
            "{}{helper}({entry}{names})\n",
            if returns.is_empty() { "" } else { "return " }
        );
        let body = std::mem::replace(&mut self.body, call);
        self.writer.relays += &format!(
            "// {helper} takes the entry as an argument so that Go inlines {}.\nfunc {helper}({parameter} {entry_type}{typed}){returns} {{\n{body}}}\n\n",
            self.name
        );
    }
}
