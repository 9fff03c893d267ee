//! The Go wrapper of a function or method, and its entry.
//!
//! A plain export's wrapper is one call of its entry variable, so that Go inlines it.

use super::codec::{Helper, extent};
use super::declare::{NOT_FORMATTABLE, receiver_name};
use super::doc::comment;
use super::file::Writer;
use super::model::{Function, Hold, Leaf, Outcome, Type};
use super::names::{self, PREFIX, Scope};
use super::rules::MUTABLE;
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
                && (names::camel(&argument.name) != "context"
                    || matches!(argument.ty, Type::Text { .. }))
        });
        while names::is_keyword(&name)
            || (names::is_needed(&name) && !(name == "context" && context_is_free))
            || self.writer.names.is_generated(&name)
            || self.scope.has(&name)
        {
            name.push('_');
        }
        self.scope.fresh(&name)
    }

    fn name_parameters(&mut self, owner: &str) {
        // The receiver chooses last, as its name matters least.
        let mut order: Vec<_> = self.function.arguments.iter().enumerate().collect();
        order.sort_by_key(|(_, argument)| argument.name == "self");
        let mut parameters = Vec::new();
        for (index, argument) in order {
            let mut ty = argument.ty.clone();
            let stem = match names::camel(&argument.name) {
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
                name if names::is_identifier(&name) => name,
                _ => format!("arg{index}"),
            };
            parameters
                .push((index, Parameter { name: self.variable(&stem), ty, param: argument.param }));
        }
        parameters.sort_by_key(|(index, _)| *index);
        self.parameters = parameters.into_iter().map(|(_, parameter)| parameter).collect();
    }

    fn pass_pointer(&mut self, param: Param, pointer: &str, length_of: Option<&str>) {
        if self.parameters.iter().any(|parameter| calls_back(&parameter.ty))
            && !matches!(param, Param::Pointer { size: 0, .. })
        {
            self.body += &format!("rt.Escape({pointer})\n");
        }
        self.params.push(param);
        self.words.push(format!("uintptr(unsafe.Pointer({pointer}))"));
        self.words.extend(length_of.map(|value| format!("len({value})")));
    }

    fn pass_arguments(&mut self) {
        let exports = self.writer.exports;
        for index in 0..self.parameters.len() {
            let Parameter { name, ty, param: Some(param) } = &self.parameters[index] else {
                continue;
            };
            let (name, param) = (name.clone(), *param);
            match (param, ty) {
                (Param::Bits | Param::Count, _) => {
                    self.words.push(exports.word_of(ty, &name));
                    self.params.push(param);
                }
                (Param::Slice { .. }, Type::Text { .. }) => {
                    self.pass_pointer(param, &format!("unsafe.StringData({name})"), Some(&name))
                }
                (Param::Slice { .. }, _) => {
                    self.pass_pointer(param, &format!("unsafe.SliceData({name})"), Some(&name))
                }
                _ if exports.is_nilable(ty) => self.pass_pointer(param, &name, None),
                _ => self.pass_pointer(param, &format!("&{name}"), None),
            }
        }
        if self.parameters.iter().any(|parameter| parameter.param.is_none()) {
            self.encode_arguments();
        }
    }

    /// Whether a `&mut` lies inside an argument. Closures then copy all changes back, which allocates.
    fn has_inner_mutable(&self) -> bool {
        self.parameters.iter().filter(|parameter| parameter.param.is_none()).any(
            |Parameter { ty, .. }| {
                self.writer.traits.of(if ty.is_mutable_memory() { ty.parts()[0] } else { ty })
                    & MUTABLE
                    != 0
            },
        )
    }

    fn encode_arguments(&mut self) {
        let (encoder, by_closure) = (self.variable("in"), self.has_inner_mutable());
        self.body +=
            &format!("{encoder} := rt.NewEncoder(\"{}\")\ndefer {encoder}.Release()\n", self.name);
        // Rust compares the `&mut` arguments that it gets as pointers. The others are compared here.
        let mut mutables: Vec<(usize, String, bool)> = Vec::new();
        for (index, Parameter { name, ty, param }) in self.parameters.iter().enumerate() {
            let in_place = matches!(
                param,
                Some(Param::Pointer { writable: true, .. } | Param::Slice { writable: true, .. })
            );
            let mut code = match param {
                None if ty.is_mutable_memory() && !by_closure => {
                    self.writer.put_target(ty, &encoder, name)
                }
                None => self.writer.put(ty, &encoder, name),
                Some(_) if in_place && by_closure => {
                    format!("rt.Writable({encoder}, {})\n", extent(ty, name))
                }
                Some(_) => String::new(),
            };
            if !by_closure && (in_place || ty.is_mutable_memory()) {
                for (other, memory, _) in
                    mutables.iter().filter(|(_, _, other_in_place)| !(in_place && *other_in_place))
                {
                    code += &format!(
                        "rt.Disjoint({encoder}, {}, {other}, {memory})\n",
                        extent(ty, name)
                    );
                }
                mutables.push((index, extent(ty, name), in_place));
            }
            if !code.is_empty() {
                self.body += &format!("{encoder}.Argument({index}, \"{name}\")\n{code}");
            }
        }
        self.encoder = Some(encoder);
    }

    /// Statements that copy Rust's changes to the `&mut` arguments on the wire back from `decoder`.
    fn updates(&mut self, decoder: &str) -> String {
        if self.has_inner_mutable() {
            return format!(
                "defer {}.Update({decoder})\n",
                self.encoder.as_deref().unwrap_or_default()
            );
        }
        let index = self.variable("i");
        let changed = self
            .parameters
            .iter()
            .rev()
            .filter(|parameter| parameter.param.is_none() && parameter.ty.is_mutable_memory());
        let refills: String = changed
            .map(|Parameter { name, ty, .. }| self.writer.refill(ty, decoder, name, &index))
            .collect();
        if refills.is_empty() { refills } else { format!("defer func() {{\n{refills}}}()\n") }
    }

    /// Declares the variables that take the result's values, and returns expressions for those.
    fn receive(&mut self, decoder: &str, words: &mut Vec<String>) -> Vec<String> {
        let (exports, function) = (self.writer.exports, self.function);
        let mut values = Vec::new();
        for (index, (ty, leaf)) in function.result.values.iter().zip(&function.leaves).enumerate() {
            let number = if function.leaves.len() > 1 { index.to_string() } else { String::new() };
            let mut variable = |stem: &str| self.variable(&format!("{stem}{number}"));
            values.push(match leaf {
                Leaf::Word => {
                    let word = variable("r");
                    words.push(word.clone());
                    self.convert(ty, &word)
                }
                Leaf::Pointer(size) => {
                    let result = variable("result");
                    self.body += &format!("var {result} {}\n", exports.go_type(ty));
                    self.pass_pointer(
                        Param::Pointer { size: *size, writable: true },
                        &format!("&{result}"),
                        None,
                    );
                    result
                }
                Leaf::Buffer => {
                    let parts = ["data", "length", "layout"].map(variable);
                    let take = exports
                        .go_type(ty)
                        .strip_prefix("[]")
                        .map_or("String".into(), |element| format!("Slice[{element}]"));
                    words.extend(parts.clone());
                    format!("rt.Take{take}({}, {})", self.writer.free(), parts.join(", "))
                }
                Leaf::Wire => self.writer.get(ty, decoder),
            });
        }
        values
    }

    fn convert(&mut self, ty: &Type, word: &str) -> String {
        let exports = self.writer.exports;
        if let Type::Object(id) = ty {
            self.writer.new_object(&exports.types[id].label.go, word)
        } else {
            exports.value_of(ty, word)
        }
    }

    /// Writes the call and what follows it. Returns the number of result words.
    fn call(&mut self, entry: &str) -> usize {
        let Function { result: Outcome { values: types, optional, fallible }, leaves, .. } =
            self.function;
        let [out, reply, ok, failure] =
            ["out", "reply", "ok", "failure"].map(|stem| self.variable(stem));
        let mut results = Vec::new();
        let mut values = self.receive(&format!("&{out}"), &mut results);
        if let Some(encoder) = self.encoder.clone() {
            let message = self.variable("message");
            self.body += &format!("{message} := {encoder}.Message()\n");
            self.params.push(Param::Slice { size: 1, writable: true });
            self.words.push(format!("uintptr(unsafe.Pointer(&{message}[0])), len({message})"));
        }
        let updates = self.updates(&format!("&{out}"));
        let reads_reply = leaves.contains(&Leaf::Wire) || !updates.is_empty();
        results.extend(optional.then(|| ok.clone()));
        results.extend(
            (reads_reply || self.encoder.is_some())
                .then(|| if reads_reply { reply.clone() } else { "_".into() }),
        );
        results.extend(fallible.then(|| failure.clone()));

        let call = format!("{entry}({})", self.words.join(", "));
        if leaves[..] == [Leaf::Word] && results.len() == 1 {
            let value = self.convert(&types[0], &call);
            self.body += &format!("return {value}\n");
            return 1;
        }
        let is_used = results.iter().any(|result| result != "_");
        self.body +=
            &if is_used { format!("{} := {call}\n", results.join(", ")) } else { call + "\n" };
        if reads_reply {
            self.body +=
                &format!("{out} := rt.Open({reply})\ndefer {out}.Close({})\n", self.writer.free());
        }
        if !updates.is_empty() {
            self.body += &format!("if {reply} != 0 {{\n{updates}}}\n");
        }

        let mut zeros: Vec<_> = types.iter().map(|ty| self.writer.exports.zero(ty)).collect();
        zeros.extend(optional.then(|| "false".into()));
        if *fallible {
            let failed = [&zeros[..], &[self.error(&failure)]].concat();
            self.body += &format!("if {failure} != 0 {{\nreturn {}\n}}\n", failed.join(", "));
            zeros.push("nil".into());
        }
        // For None, Rust leaves words and variables zero, which is what Go wants of plain values.
        let is_plain = |(ty, leaf): (&Type, &Leaf)| {
            matches!(leaf, Leaf::Word | Leaf::Pointer(_)) && !matches!(ty, Type::Object(_))
        };
        if *optional && types.iter().zip(leaves).all(is_plain) {
            values.push(format!("{ok} != 0"));
        } else if *optional {
            self.body += &format!("if {ok} == 0 {{\nreturn {}\n}}\n", zeros.join(", "));
            values.push("true".into());
        }
        if self.is_stream_method("read", Hold::Mutable) {
            self.body += &format!(
                "if {} == 0 && len({}) > 0 {{\nreturn 0, io.EOF\n}}\n",
                results[0], self.parameters[1].name
            );
        }
        values.extend(fallible.then(|| "nil".into()));
        if !values.is_empty() {
            self.body += &format!("return {}\n", values.join(", "));
        }
        results.len()
    }

    /// An expression for the error that the word `failure` stands for.
    fn error(&mut self, failure: &str) -> String {
        let exported = self.function.error.clone().map(Type::Named).map_or("nil".into(), |ty| {
            let complete = self.writer.traits.of(&ty) & NOT_FORMATTABLE == 0;
            format!(
                "&rt.ErrorType{{Get: {}, Complete: {complete}}}",
                self.writer.helper(Helper::GetError(ty))
            )
        });
        let names: String =
            self.parameters.iter().map(|parameter| format!(", \"{}\"", parameter.name)).collect();
        let convert = if self.function.is_close() { "CloseError" } else { "Error" };
        let error = format!(
            "rt.{convert}({}, {failure}, {exported}, \"{}\"{names})",
            self.writer.free(),
            self.name
        );
        match &self.encoder {
            Some(encoder) if self.parameters.iter().any(|parameter| calls_back(&parameter.ty)) => {
                format!("{encoder}.WithCause({error})")
            }
            _ => error,
        }
    }

    /// Whether this is the method of `io::Read` or `io::Write` with that name and kind of buffer.
    fn is_stream_method(&self, name: &str, hold: Hold) -> bool {
        let Function { is_method, label, arguments, result, .. } = self.function;
        let takes_bytes = matches!(&arguments[..], [_, buffer] if matches!(&buffer.ty, Type::Slice(h, byte) if *h == hold && byte.is_scalar("u8")));
        let counts = result.fallible
            && !result.optional
            && matches!(&result.values[..], [count] if count.is_scalar("usize"));
        *is_method && label.rust == name && takes_bytes && counts
    }

    /// Whether this is a plain wrapper that may be over Go's budget of 80 for inlining. The figures
    /// are the compiler's costs, rounded up.
    fn is_too_costly(&self) -> bool {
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
        59 + arguments + results > 80
    }

    /// Moves the body to a helper that takes the entry as `parameter`. Go charges 40 less for calling
    /// a parameter than a variable, and then inlines both functions.
    fn relay(&mut self, entry: &str, parameter: &str, results: usize) {
        let exports = self.writer.exports;
        let helper = self
            .writer
            .names
            .package
            .fresh(&format!("{PREFIX}Call{}", names::pascal(&self.name.replace('.', "_"))));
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
        assert!(results <= MAX_RESULTS, "the shim sends more results than that by wire");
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

    fn declare(mut self) -> String {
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
