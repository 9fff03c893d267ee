//! The Go wrapper of a function or method, and its entry.
//!
//! A plain export's wrapper is one call of its entry variable, so that Go inlines it.

mod arguments;
mod inlining;
mod results;
mod sequence;
mod signature;
mod task;
mod unfailing;

use super::codec::Codec;
use super::file::Writer;
use super::identifiers::Scope;
use super::model::Function;
use super::properties::Properties;
use super::types::Type;
use crate::entry::{self, Entry, MAX_POINTERS, MAX_WORDS, Param};
use crate::go::code::{Code, Needs, RT, go};

/// An argument as Go has it.
struct Parameter {
    name: Code,
    ty: Type,
    param: Option<Param>,
    /// The fields that travel in its place, if any do.
    fields: Vec<Parameter>,
}

impl Parameter {
    /// What a refusal needs to know: its name, and then those of such fields.
    fn names(&self) -> String {
        let all = std::iter::once(self).chain(&self.fields);
        all.map(|it| it.name.text()).collect::<Vec<_>>().join(" ")
    }
}

/// One wrapper, while it is being written.
struct Wrapper<'a, 'b> {
    writer: &'a mut Writer<'b>,
    function: &'a Function,
    /// The name that users know, such as `Regex.Match`.
    name: String,
    /// What its arguments hold.
    holds: Properties,
    /// The packages and predeclared names of the types in its signature.
    needs: Needs,
    parameters: Vec<Parameter>,
    scope: Scope,
    /// The encoder, if some argument travels by wire.
    encoder: Option<Codec>,
    /// Its names for an async call.
    task: Option<task::Task>,
    /// The entry's parameters, and the expression for each.
    passed: Vec<(Param, Code)>,
    /// What passing the arguments adds to Go's estimate of its size.
    cost: usize,
    body: Code,
}

impl Writer<'_> {
    pub fn function(&mut self, function: &Function) -> Code {
        let owner = function.owner.as_ref().map_or("", |id| &self.exports.types[id].label.go);
        let name = match function.is_method {
            true => format!("{owner}.{}", function.label.go),
            false => function.label.go.clone(),
        };
        let variable = self.entry_variable(&name);
        let arguments = function.arguments.iter().map(|argument| argument.ty.go(self.exports));
        // The body converts the fields that travel in a struct's place, and so names their types too.
        let fields = function.spread_fields(self.exports).map(|field| field.ty.go(self.exports));
        let signature =
            arguments.chain(fields).collect::<Code>() + function.result.go(self.exports);
        let body = self.refresh_logs();
        let mut wrapper = Wrapper {
            needs: signature.needs().clone(),
            holds: self.known.of_all(function.arguments.iter().map(|argument| &argument.ty)),
            writer: self,
            function,
            name,
            parameters: Vec::new(),
            scope: Scope::default(),
            encoder: None,
            task: None,
            passed: Vec::new(),
            cost: 0,
            body,
        };
        wrapper.name_parameters(owner);
        if function.is_close() {
            let receiver = &wrapper.parameters[0].name;
            wrapper.body += go!("defer {RT}.Closed({receiver})\n");
        }
        wrapper.pass_arguments();
        if function.awaits {
            wrapper.pass_task();
        }
        let forwarded = wrapper.is_too_costly().then(|| wrapper.variable("entry"));
        wrapper.call(forwarded.as_ref().map_or(&variable, Code::text));
        let entry = wrapper.entry(variable);
        if let Some(parameter) = forwarded {
            wrapper.forward(&entry, &parameter);
        }
        wrapper.writer.entries.push(entry);
        wrapper.declare(owner)
    }
}

impl Wrapper<'_, '_> {
    fn entry(&mut self, variable: String) -> Entry {
        let Function { symbol, layout, schedule, .. } = self.function;
        let entry = Entry {
            symbol: symbol.clone(),
            name: self.name.clone(),
            variable,
            arguments: self.parameters.iter().map(Parameter::names).collect(),
            params: self.passed.iter().map(|(param, _)| *param).collect(),
            results: layout.words,
            can_refuse: layout.can_refuse,
            schedule: *schedule,
            internal: false,
        };
        let words = entry.words().count();
        let pointers = entry.words().filter(|word| *word == entry::Word::Pointer).count();
        if pointers > MAX_POINTERS || words > MAX_WORDS {
            self.writer.problems.push(format!(
                "`{}` needs {words} words for its arguments, {pointers} of them pointers, and the limits are {MAX_WORDS} and \
                 {MAX_POINTERS}: put some arguments in an exported struct",
                self.function.path()
            ));
        }
        entry
    }
}
