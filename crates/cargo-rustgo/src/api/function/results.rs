//! How a wrapper calls its entry, and turns the words that come back into Go's results.

use super::{Wrapper, calls_back};
use crate::api::codec::Helper;
use crate::api::declare::NOT_FORMATTABLE;
use crate::api::model::{Function, Hold, Leaf, Outcome, Type};
use crate::entry::Param;

impl Wrapper<'_, '_> {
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
    pub(super) fn call(&mut self, entry: &str) -> usize {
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
}
