//! How a wrapper calls its entry, and turns the words that come back into Go's results.

use super::Wrapper;
use crate::api::codec::Codec;
use crate::api::model::{Field, Function, Layout, Leaf, Spread};
use crate::api::properties::Properties;
use crate::api::types::{Hold, Named, Type};
use crate::entry::Param;
use crate::go::code::{Code, IO, RT, UNSAFE, go};

/// The variable that takes each result word, unless nothing needs it.
type Words = Vec<Option<Code>>;

impl Wrapper<'_, '_> {
    /// Names the variables that take the result's values, and returns expressions for those.
    fn receive(&mut self, d: &Codec, words: &mut Words) -> Vec<Code> {
        let (exports, Function { result, layout, .. }) = (self.writer.exports, self.function);
        let mut values = Vec::new();
        for (index, (ty, leaf)) in result.values.iter().zip(&layout.leaves).enumerate() {
            let number = if layout.leaves.len() > 1 { index.to_string() } else { String::new() };
            let is_receiver = self.function.may_return_receiver(ty);
            let mut variable = |stem: &str| self.variable(&format!("{stem}{number}"));
            values.push(match *leaf {
                Leaf::Word(at) => {
                    let word = words[at].insert(variable("r"));
                    self.convert(ty, word)
                }
                Leaf::Pointer(size) => {
                    let (result, param) =
                        (variable("result"), Param::Pointer { size, writable: true });
                    self.body += go!("var {result} {}\n", ty.go(exports));
                    self.pass_pointer(param, &go!("&{result}"), &result);
                    result
                }
                Leaf::Buffer(at) => self.take_buffer(ty, &number, &mut words[at..]),
                Leaf::Fields(at, spread) => self.take_fields(ty, spread, &mut words[at..]),
                Leaf::Reference(_) if !is_receiver => ty.get(self.writer, d),
                // The shim panics if an object is any other.
                Leaf::Reference(_) if ty.as_mutable().is_none() => self.parameters[0].name.clone(),
                Leaf::Reference(at) => {
                    let same = words[at].insert(variable("same"));
                    let (receiver, copy) = (&self.parameters[0].name, ty.get(self.writer, d));
                    go!("{RT}.Receiver({same}, {receiver}, {copy})")
                }
                Leaf::Wire => ty.get(self.writer, d),
            });
        }
        values
    }

    /// An expression for the buffer in the first three `words`, whose names end with `suffix`.
    fn take_buffer(&mut self, ty: &Type, suffix: &str, words: &mut [Option<Code>]) -> Code {
        let parts = ["data", "length", "layout"].map(|it| self.variable(&format!("{it}{suffix}")));
        words[..3].clone_from_slice(&parts.clone().map(Some));
        let take = match ty {
            Type::Slice(slice) => go!("TakeSlice[{}]", slice.go_element(self.writer.exports)),
            _ => go!("TakeString"),
        };
        go!("{RT}.{take}({}, {})", self.writer.free(), Code::list(parts))
    }

    /// An expression for the struct whose fields are in the first `words`.
    fn take_fields(&mut self, ty: &Type, spread: Spread, mut words: &mut [Option<Code>]) -> Code {
        let (exports, mut values) = (self.writer.exports, Code::default());
        let fields = spread.of(ty, exports).expect("the rules refuse any other type");
        for (index, (Field { label, ty }, is_buffer)) in fields.into_iter().enumerate() {
            let (value, size) = match is_buffer {
                true => (self.take_buffer(ty, "", words), 3),
                false => {
                    (ty.of_word(exports, words[0].insert(self.variable(&format!("f{index}")))), 1)
                }
            };
            values += go!("{}: {value},\n", label.go);
            words = &mut words[size..];
        }
        go!("{}{{\n{values}}}", ty.go(exports))
    }

    fn convert(&mut self, ty: &Type, word: &Code) -> Code {
        let Type::Object(object) = ty else { return ty.of_word(self.writer.exports, word) };
        object.adopt(self.writer, word)
    }

    /// Writes the call and what follows it.
    pub(super) fn call(&mut self, entry: &str) {
        let Function { result, layout, .. } = self.function;
        let [out, reply, ok, failure] =
            ["out", "reply", "ok", "failure"].map(|stem| self.variable(stem));
        let (d, mut words) = (Codec::value(out), vec![None; layout.words]);
        let values = self.receive(&d, &mut words);
        self.pass_message();
        let updates = self.updates(&d);
        let call = go!("{entry}({})", Code::list(self.passed.iter().map(|(_, words)| words)));
        if let Layout { words: 1, leaves, .. } = layout
            && let [Leaf::Word(_)] = leaves[..]
        {
            let value = self.convert(&result.values[0], &call);
            return self.body += go!("return {value}\n");
        }

        let is_in_reply = |(ty, leaf): (&Type, &Leaf)| match leaf {
            Leaf::Wire => true,
            Leaf::Reference(_) => ty.as_mutable().is_some(),
            Leaf::Word(_) | Leaf::Pointer(_) | Leaf::Buffer(_) | Leaf::Fields(..) => false,
        };
        let reads_reply =
            result.values.iter().zip(&layout.leaves).any(is_in_reply) || !updates.is_empty();
        let reply_at = layout.reply.filter(|_| reads_reply);
        for (at, name) in [(layout.some, &ok), (reply_at, &reply), (layout.failure, &failure)] {
            at.into_iter().for_each(|at| words[at] = Some(name.clone()));
        }
        if let Some(task) = self.task.clone() {
            self.poll(&task, &words, &failure, &call);
        } else if words.iter().any(Option::is_some) {
            let names = words.iter().map(|word| word.as_ref().map_or("_", Code::text));
            self.body += go!("{} := {call}\n", Code::list(names));
        } else {
            self.body += go!("{call}\n");
        }
        if reads_reply {
            let free = self.writer.free();
            self.body += go!("{d:#} := {RT}.Open({reply})\ndefer {d:#}.Close({free})\n");
        }
        if !updates.is_empty() {
            self.body += go!("if {reply} != 0 {{\n{updates}}}\n");
        }
        self.return_if_cancelled();
        let count = if let [Leaf::Word(at)] = layout.leaves[..] { words[at].take() } else { None };
        self.finish(values, &ok, &failure, count);
    }

    fn pass_message(&mut self) {
        if self.encoder.is_some() {
            let message = self.variable("message");
            self.body += self.encoder.iter().map(|e| go!("{message} := {e}.Message()\n")).collect();
            let words = go!("uintptr({UNSAFE}.Pointer(&{message}[0])), len({message})");
            self.passed.push((Param::Slice { size: 1, writable: true }, words));
        }
    }

    /// Returns an error, `None`, or the `values`. `count` is the word of a `read`'s result.
    fn finish(&mut self, mut values: Vec<Code>, ok: &Code, failure: &Code, count: Option<Code>) {
        let (exports, result) = (self.writer.exports, &self.function.result);
        let mut zeros: Vec<_> = result.values.iter().map(|ty| ty.zero_value(exports)).collect();
        zeros.extend(result.optional.then(|| go!("false")));
        if result.fallible {
            let failed = Code::list(
                zeros.iter().chain([&self.error(failure, self.function.error.as_ref())]),
            );
            self.body += go!("if {failure} != 0 {{\nreturn {failed}\n}}\n");
            zeros.push(go!("nil"));
        }
        // For None, Rust leaves words and variables zero, which is what Go wants of plain values.
        if result.optional && self.has_plain_results() {
            values.push(go!("{ok} != 0"));
        } else if result.optional {
            self.body += go!("if {ok} == 0 {{\nreturn {}\n}}\n", Code::list(zeros));
            values.push(go!("true"));
        }
        if let Some(count) = count.filter(|_| self.is_stream_method("read", Hold::Mutable)) {
            let buffer = &self.parameters[1].name;
            self.body += go!("if {count} == 0 && len({buffer}) > 0 {{\nreturn 0, {IO}.EOF\n}}\n");
        }
        values.extend(result.fallible.then(|| go!("nil")));
        if !values.is_empty() {
            self.body += go!("return {}\n", Code::list(values));
        }
    }

    /// An expression for the error that the word `failure` stands for.
    fn error(&mut self, failure: &Code, exported: Option<&Named>) -> Code {
        let made = self.plain_error(failure, exported);
        match self.encoder.as_ref().filter(|_| self.holds.has(Properties::CALLS_GO)) {
            Some(e) => go!("{e}.WithCause({made})"),
            None => made,
        }
    }

    /// The same, where the call's encoder is not at hand.
    pub(super) fn plain_error(&mut self, failure: &Code, exported: Option<&Named>) -> Code {
        let exported = exported.map_or(go!("nil"), |error| {
            let complete = Code::boolean(self.writer.known.named(&error.0).is_formattable());
            go!("&{RT}.ErrorType{{Get: {}, Complete: {complete}}}", self.writer.raise(error))
        });
        let names: Code = self.parameters.iter().map(|it| go!(", \"{}\"", it.names())).collect();
        let convert = if self.function.is_close() { "CloseError" } else { "Error" };
        let (free, name) = (self.writer.free(), &self.name);
        go!("{RT}.{convert}({free}, {failure}, {exported}, \"{name}\"{names})")
    }
}
