//! Go code that serves Rust's calls of a func.

use super::codec::Locals;
use super::file::Writer;
use super::model::Func;

impl Writer<'_> {
    /// The body of the func that serves Rust's calls of the callback `v`.
    pub fn serve(&mut self, func: &Func, frame: &str, Locals { e, d, v, .. }: &Locals) -> String {
        let (decoder, encoder) = (format!("&{d}"), format!("&{e}"));
        let arguments: Vec<_> =
            (0..func.arguments.len()).map(|index| self.local(&format!("a{index}"))).collect();
        let values: Vec<_> =
            (0..func.result.values.len()).map(|index| self.local(&format!("r{index}"))).collect();
        let (ok, err) = (self.local("ok"), self.local("err"));

        let mut text = if arguments.is_empty() {
            String::new()
        } else {
            format!("{d} := {frame}.Arguments()\n")
        };
        for (name, ty) in arguments.iter().zip(&func.arguments) {
            text += &format!("{name} := {}\n", self.get(ty, &decoder));
        }
        let mut results = values.clone();
        results.extend(func.result.optional.then(|| ok.clone()));
        results.extend(func.result.fallible.then(|| err.clone()));
        if !results.is_empty() {
            text += &format!("{} := ", results.join(", "));
        }
        text += &format!("{v}({})\n{e} := {frame}.Encoder()\n", arguments.join(", "));
        for (name, ty) in
            arguments.iter().zip(&func.arguments).filter(|(_, ty)| ty.is_mutable_memory())
        {
            text += &self.put_target(ty, &encoder, name);
        }

        let mut put: String = values
            .iter()
            .zip(&func.result.values)
            .map(|(name, ty)| self.put(ty, &encoder, name))
            .collect();
        let only_if = |condition: &str, put: String| {
            if put.is_empty() { put } else { format!("if {condition} {{\n{put}}}\n") }
        };
        if func.result.optional {
            put = format!("rt.Put({encoder}, {ok})\n{}", only_if(&ok, put));
        }
        if func.result.fallible {
            text + &only_if(&format!("{err} == nil"), put)
                + &format!("{frame}.ReturnError({encoder}, {err})\n")
        } else {
            text + &put + &format!("{frame}.Return({encoder})\n")
        }
    }

    /// The same for a callback that needs no message.
    pub fn serve_by_word(&mut self, func: &Func, frame: &str, v: &str) -> String {
        let argument = |(index, ty)| self.exports.value_of(ty, &format!("{frame}.Word({index})"));
        let arguments: Vec<_> = func.arguments.iter().enumerate().map(argument).collect();
        let (call, r, err) =
            (format!("{v}({})", arguments.join(", ")), self.local("r"), self.local("err"));
        match (func.result.values.first(), func.result.fallible) {
            (None, false) => format!("{call}\n"),
            (None, true) => format!("{frame}.ReturnWordError(0, {call})\n"),
            (Some(ty), false) => {
                format!("{frame}.ReturnWord({})\n", self.exports.word_of(ty, &call))
            }
            (Some(ty), true) => format!(
                "{r}, {err} := {call}\n{frame}.ReturnWordError({}, {err})\n",
                self.exports.word_of(ty, &r)
            ),
        }
    }
}
