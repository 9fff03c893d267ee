//! Go values that Rust holds by a handle, and calls methods of: funcs, iterators, streams and
//! contexts. Those of an exported trait are in `interface.rs`.

use anyhow::{Result, ensure};

use super::{Family, Inner, Kind, Type};
use crate::api::codec::{Codec, Locals};
use crate::api::file::Writer;
use crate::api::method::Method;
use crate::api::model::Exports;
use crate::api::properties::{Known, Properties};
use crate::api::record::{DAMAGED, Node};
use crate::go::code::{CONTEXT, Code, IO, ITER, RT, go};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct GoValue {
    /// Whether Rust may keep it after the call.
    kept: bool,
    methods: Methods,
}

/// What Rust can call.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Methods {
    /// The value itself.
    Func(Method),
    /// One that returns the next item, if there is one.
    Sequence(Method),
    /// Those of this interface of package `io`, which the runtime serves.
    Stream(&'static str),
    /// `Err`, which the runtime serves.
    Context,
}

/// The interfaces of package `io`, by their methods: 1 for `Read`, 2 for `Write`, 4 for `Seek`.
const STREAMS: [&str; 7] =
    ["Reader", "Writer", "ReadWriter", "Seeker", "ReadSeeker", "WriteSeeker", "ReadWriteSeeker"];

impl GoValue {
    /// The one argument of a func that returns a `bool`, as a loop's body does.
    pub fn yielded(&self) -> Option<&Type> {
        let Methods::Func(Method { arguments, .. }) = &self.methods else { return None };
        arguments.first().filter(|_| arguments.len() == 1)
    }

    fn kept(&self) -> Code {
        Code::boolean(self.kept)
    }

    /// The body of a helper that writes a value whose methods `serve` calls for a `frame`.
    fn put_served(&self, frame: &Code, serve: Code, Locals { e, v, .. }: &Locals) -> Code {
        go!("if {v} == nil {{\n{e}.RefuseNil()\nreturn\n}}\n")
            + go!("{e}.Callback({}, func({frame} *{RT}.Frame) {{\n{serve}}})\n", self.kept())
    }
}

impl Family for GoValue {
    fn parse(tag: &str, rest: &[Node], inner: Inner) -> Result<Option<Self>> {
        let (kept, methods) = match (tag, rest) {
            ("func", [kept, method]) => {
                (kept.flag()?, Methods::Func(Method::parse(method, inner)?))
            }
            ("sequence", [kept, method]) => {
                let next = Method::parse(method, inner)?;
                ensure!(next.arguments.is_empty() && next.result.values.len() == 1, DAMAGED);
                (kept.flag()?, Methods::Sequence(next))
            }
            ("stream", [kept, methods]) => {
                let methods = methods.int()?;
                ensure!((1..=7).contains(&methods), DAMAGED);
                (kept.flag()?, Methods::Stream(STREAMS[methods as usize - 1]))
            }
            ("context", []) => (false, Methods::Context),
            _ => return Ok(None),
        };
        Ok(Some(GoValue { kept, methods }))
    }

    fn parts(&self) -> Vec<&Type> {
        match &self.methods {
            Methods::Func(method) | Methods::Sequence(method) => method.types().collect(),
            Methods::Stream(_) | Methods::Context => Vec::new(),
        }
    }

    fn go(&self, exports: &Exports) -> Code {
        match &self.methods {
            Methods::Func(Method { arguments, result, .. }) => {
                let arguments = Code::list(arguments.iter().map(|ty| ty.go(exports)));
                go!("func({arguments}){}", result.go(exports))
            }
            Methods::Sequence(next) => go!("{ITER}.Seq[{}]", next.result.values[0].go(exports)),
            Methods::Stream(name) => go!("{IO}.{name}"),
            Methods::Context => go!("{CONTEXT}.Context"),
        }
    }

    fn noun(&self, exports: &Exports) -> String {
        match &self.methods {
            Methods::Func(method) => {
                method.arguments.iter().map(|ty| ty.noun(exports)).collect::<String>() + "Func"
            }
            Methods::Sequence(next) => next.result.values[0].noun(exports) + "Seq",
            Methods::Stream(name) => name.to_string(),
            Methods::Context => "Context".into(),
        }
    }

    fn kind(&self, _: &Exports) -> Kind {
        Kind::Nilable
    }

    fn zero(&self, _: &Exports) -> Option<&'static str> {
        Some("nil")
    }

    /// What its methods take and return is not part of the value.
    fn properties(&self, _: &Known) -> Properties {
        let own = match self.methods {
            Methods::Func(_) | Methods::Sequence(_) | Methods::Stream(_) => Properties::NONE,
            Methods::Context => Properties::CONTEXT | Properties::BORROWS,
        };
        own | Properties::CALLS_GO | Properties::ONE_WAY | Properties::NO_KEY | Properties::CHECKED
    }

    fn put(&self, writer: &mut Writer, e: &Codec, value: &Code) -> Code {
        match &self.methods {
            Methods::Func(method) if method.is_predicate(writer.exports) => {
                go!("{RT}.Predicate({e}, {value}, {})\n", self.kept())
            }
            Methods::Func(method) => {
                let method = method.clone();
                writer.put_by(self, e, value, move |func, writer, locals| {
                    let frame = writer.local("frame");
                    func.put_served(&frame, method.serve(writer, &frame, &locals.v), locals)
                })
            }
            Methods::Sequence(method) => {
                let method = method.clone();
                writer.put_by(self, e, value, move |sequence, writer, Locals { e, v, .. }| {
                    let [frame, next] = ["frame", "next"].map(|stem| writer.local(stem));
                    let (results, kept) = (method.result.go(writer.exports), sequence.kept());
                    let serve = method.serve(writer, &frame, &next);
                    go!("{RT}.Sequence({e}, {v}, {kept}, func({frame} *{RT}.Frame, {next} func(){results}) {{\n{serve}}})\n")
                })
            }
            Methods::Stream(_) => go!("{e:#}.Stream({value}, {})\n", self.kept()),
            Methods::Context => go!("{e:#}.WatchedContext({value}, {})\n", writer.notify()),
        }
    }

    fn get(&self, _: &mut Writer, _: &Codec) -> Code {
        unreachable!("the rules let a Go value travel only to Rust")
    }

    fn fault(&self, known: &Known) -> Option<&'static str> {
        match &self.methods {
            Methods::Func(method) | Methods::Sequence(method) => method.fault(known),
            Methods::Stream(_) | Methods::Context => None,
        }
    }
}
