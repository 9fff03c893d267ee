//! A method of a Go value that Rust calls, and the Go code that serves such a call.

use anyhow::Result;

use super::codec::Codec;
use super::file::Writer;
use super::model::{Exports, Outcome};
use super::properties::{Known, Properties};
use super::record::{DAMAGED, Node};
use super::types::{Inner, Type, Word};
use crate::go::code::{CONTEXT, Code, RT, go};

/// The signature of a func, or of one method.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Method {
    /// Whether its values travel in the request's words rather than in messages.
    by_word: bool,
    pub arguments: Vec<Type>,
    pub result: Outcome,
}

impl Method {
    pub fn parse(node: &Node, inner: Inner) -> Result<Method> {
        let [arguments, result, fallible, by_word] = node.items()?;
        let result = Outcome::new(inner(result)?, fallible.flag()?);
        let arguments = inner(arguments)?.spread();
        Ok(Method { by_word: by_word.flag()?, arguments, result })
    }

    /// The types of its arguments and results.
    pub fn types(&self) -> impl Iterator<Item = &Type> {
        self.arguments.iter().chain(&self.result.values)
    }

    /// Whether it is from one integer to a plain `bool`, as the body of a loop over integers is.
    pub fn is_predicate(&self, exports: &Exports) -> bool {
        let ([argument], [result]) = (&self.arguments[..], &self.result.values[..]) else {
            return false;
        };
        self.by_word
            && !self.result.fallible
            && argument.word(exports) == Some(Word::Integer)
            && result.go(exports) == go!("bool")
    }

    /// Why Go cannot serve it.
    pub fn fault(&self, known: &Known) -> Option<&'static str> {
        let within = known.of_all(self.arguments.iter().map(Type::within_mutable));
        let changed = self.arguments.iter().filter(|ty| ty.as_mutable().is_some());
        Some(if let Some(fault) = known.of_all(self.types()).one_way_fault() {
            fault
        } else if let Some(fault) = known.order_fault(&self.result.values) {
            fault
        } else if within.has(Properties::BORROWS_OBJECT) {
            "lends an object to a callback, but Go owns what a callback is given: pass the object by value, or plain data"
        } else if within.has(Properties::MUTABLE) {
            "has a `&mut` inside an argument of a callback: make it an argument of its own"
        } else if known.of_all(changed.map(Type::within_mutable)).has(Properties::BORROWS) {
            "lets a callback change something that holds references: use owned types such as `String` in it"
        } else if known.of_all(&self.result.values).has(Properties::BORROWS) {
            "has a callback that returns a reference: use an owned type such as `String` or `Vec`"
        } else if self.by_word && self.types().any(|ty| ty.word(known.exports).is_none()) {
            DAMAGED
        } else {
            return None;
        })
    }

    /// Statements that call `callee` with the arguments in `frame`, and put its results there.
    pub fn serve(&self, writer: &mut Writer, frame: &Code, callee: &Code) -> Code {
        match self.by_word {
            true => self.serve_by_word(writer, frame, callee),
            false => {
                let [read, call, reply] = self.serve_by_message(writer, frame, callee, None);
                read + call + reply
            }
        }
    }

    /// The same for an async method, which runs on a goroutine and replies to a later frame.
    pub fn serve_later(&self, writer: &mut Writer, frame: &Code, callee: &Code) -> Code {
        let (context, notify) = (writer.local("ctx"), writer.notify());
        let [read, call, reply] = self.serve_by_message(writer, frame, callee, Some(&context));
        read + go!("{frame}.Go({notify}, func({context} {CONTEXT}.Context) func(*{RT}.Frame) {{\n")
            + go!("{call}return func({frame} *{RT}.Frame) {{\n{reply}}}\n}})\n")
    }

    fn serve_by_word(&self, writer: &Writer, frame: &Code, callee: &Code) -> Code {
        let exports = writer.exports;
        let argument = |(at, ty): (usize, &Type)| ty.of_word(exports, &go!("{frame}.Word({at})"));
        let call = go!("{callee}({})", Code::list(self.arguments.iter().enumerate().map(argument)));
        let [r, err] = ["r", "err"].map(|stem| writer.local(stem));
        match (self.result.values.first(), self.result.fallible) {
            (None, false) => go!("{call}\n"),
            (None, true) => go!("{frame}.ReturnWordError(0, {call})\n"),
            (Some(ty), false) => go!("{frame}.ReturnWord({})\n", ty.to_word(exports, &call)),
            (Some(ty), true) => {
                let word = ty.to_word(exports, &r);
                go!("{r}, {err} := {call}\n{frame}.ReturnWordError({word}, {err})\n")
            }
        }
    }

    /// The statements that read the arguments, that make the call, and that reply.
    fn serve_by_message(
        &self,
        writer: &mut Writer,
        frame: &Code,
        callee: &Code,
        context: Option<&Code>,
    ) -> [Code; 3] {
        let Outcome { values: types, optional, fallible } = &self.result;
        let [e, d] = ["e", "d"].map(|stem| Codec::value(writer.local(stem)));
        let [ok, err] = ["ok", "err"].map(|stem| writer.local(stem));
        let numbered = |stem: &str, count: usize| -> Vec<Code> {
            (0..count).map(|index| writer.local(&format!("{stem}{index}"))).collect()
        };
        let (arguments, values) = (numbered("a", self.arguments.len()), numbered("r", types.len()));

        let mut read = Code::default();
        if !arguments.is_empty() {
            read += go!("{d:#} := {frame}.Arguments()\n");
        }
        for (name, ty) in arguments.iter().zip(&self.arguments) {
            read += go!("{name} := {}\n", ty.get(writer, &d));
        }
        let results = values.iter().chain(optional.then_some(&ok)).chain(fallible.then_some(&err));
        let results = Code::list(results);
        let mut call = if results.is_empty() { results } else { go!("{results} := ") };
        call += go!("{callee}({})\n", Code::list(context.into_iter().chain(&arguments)));
        let mut code = go!("{e:#} := {frame}.Encoder()\n");
        // Each part of the reply starts a path of its own.
        let mut parts = 0;
        let mut part = |put: Code| {
            parts += 1;
            if parts > 1 { go!("{e:#}.Argument(0, \"\")\n{put}") } else { put }
        };
        for (name, ty) in arguments.iter().zip(&self.arguments) {
            code += ty
                .as_mutable()
                .map(|changed| part(changed.put(writer, &e, name)))
                .unwrap_or_default();
        }

        let mut put: Code =
            values.iter().zip(types).map(|(name, ty)| part(ty.put(writer, &e, name))).collect();
        let only_if = |condition: &Code, put: Code| {
            if put.is_empty() { put } else { go!("if {condition} {{\n{put}}}\n") }
        };
        if *optional {
            put = go!("{RT}.Put({e}, {ok})\n") + only_if(&ok, put);
        }
        code += match fallible {
            true => only_if(&go!("{err} == nil"), put) + go!("{frame}.ReturnError({e}, {err})\n"),
            false => put + go!("{frame}.Return({e})\n"),
        };
        [read, call, code]
    }
}
