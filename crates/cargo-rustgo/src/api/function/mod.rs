//! The Go wrapper of a function or method, and its entry.
//!
//! A plain export's wrapper is one call of its entry variable, so that Go inlines it.

mod arguments;
mod inlining;
mod results;
mod signature;

use super::file::Writer;
use super::identifiers::{self, PREFIX, Scope};
use super::model::{Function, Type};
use super::record::DAMAGED;
use crate::entry::{Entry, MAX_POINTERS, MAX_RESULTS, MAX_WORDS, Param, Schedule};

/// An argument as Go has it.
struct Parameter {
    name: String,
    ty: Type,
    param: Option<Param>,
}

/// One wrapper, while it is being written.
struct Wrapper<'a, 'b> {
    writer: &'a mut Writer<'b>,
    function: &'a Function,
    /// The name that users know, such as `Regex.Match`.
    name: String,
    parameters: Vec<Parameter>,
    scope: Scope,
    /// The encoder's variable, if some argument travels by wire.
    encoder: Option<String>,
    params: Vec<Param>,
    words: Vec<String>,
    body: String,
}

impl Writer<'_> {
    pub fn function(&mut self, function: &Function) -> String {
        let owner = function.owner.as_ref().map_or("", |id| &self.exports.types[id].label.go);
        let name = if function.is_method {
            format!("{owner}.{}", function.label.go)
        } else {
            function.label.go.clone()
        };
        let (parameters, scope, encoder, params, words, body) = Default::default();
        let mut wrapper = Wrapper {
            writer: self,
            function,
            name,
            parameters,
            scope,
            encoder,
            params,
            words,
            body,
        };
        let variable = wrapper.writer.entry_variable(&wrapper.name);
        wrapper.name_parameters(owner);
        wrapper.pass_arguments();
        let relay = wrapper.is_too_costly().then(|| wrapper.variable("entry"));
        let results = wrapper.call(relay.as_ref().unwrap_or(&variable));
        if let Some(parameter) = relay {
            wrapper.relay(&variable, &parameter, results);
        }
        wrapper.add_entry(variable, results);
        wrapper.declare()
    }
}

fn calls_back(ty: &Type) -> bool {
    ty.contains(|part| {
        matches!(part, Type::Func(_) | Type::Reader { .. } | Type::Writer { .. } | Type::Context)
    })
}

impl Wrapper<'_, '_> {
    /// Takes a name that hides nothing which the body might use.
    fn variable(&mut self, stem: &str) -> String {
        let mut name = if stem.starts_with(PREFIX) { format!("_{stem}") } else { stem.into() };
        // A natural name for a string, and a package that few bodies use.
        let context_is_free = self.function.arguments.iter().all(|argument| {
            !argument.ty.contains(|part| *part == Type::Context)
                && (identifiers::camel(&argument.name) != "context"
                    || matches!(argument.ty, Type::Text { .. }))
        });
        while identifiers::is_keyword(&name)
            || (identifiers::is_needed(&name) && !(name == "context" && context_is_free))
            || self.writer.names.is_generated(&name)
            || self.scope.has(&name)
        {
            name.push('_');
        }
        self.scope.fresh(&name)
    }

    fn add_entry(&mut self, variable: String, results: usize) {
        let (function, params) = (self.function, std::mem::take(&mut self.params));
        let pointers = params
            .iter()
            .filter(|param| matches!(param, Param::Pointer { .. } | Param::Slice { .. }))
            .count();
        let words = params.len()
            + params.iter().filter(|param| matches!(param, Param::Slice { .. })).count();
        if pointers > MAX_POINTERS || words > MAX_WORDS {
            self.writer.problems.push(format!(
                "`{}` needs {words} words for its arguments, {pointers} of them pointers, and the limits are {MAX_WORDS} and \
                 {MAX_POINTERS}: put some arguments in an exported struct",
                function.path()
            ));
        }
        // The shim sends more results than that by wire.
        if results > MAX_RESULTS {
            self.writer.problems.push(DAMAGED.into());
        }
        let always_valid = |ty: &Type| matches!(self.writer.exports.innermost(ty), Type::Scalar(scalar) if !matches!(scalar.rust, "usize" | "char"));
        // What cancels a context needs a processor to run on.
        let polls = self
            .parameters
            .iter()
            .any(|parameter| parameter.ty.contains(|part| *part == Type::Context));
        self.writer.entries.push(Entry {
            symbol: function.symbol.clone(),
            name: self.name.clone(),
            variable,
            arguments: self.parameters.iter().map(|parameter| parameter.name.clone()).collect(),
            params,
            results,
            can_refuse: !function.arguments.iter().all(|argument| always_valid(&argument.ty)),
            schedule: if polls && function.schedule == Schedule::Auto {
                Schedule::Blocking
            } else {
                function.schedule
            },
            internal: false,
        });
    }
}
