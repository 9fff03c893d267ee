//! Tuples, other than as the whole result.

use anyhow::Result;

use super::{Family, Inner, Kind, Type};
use crate::api::codec::{Codec, Locals};
use crate::api::file::Writer;
use crate::api::model::Exports;
use crate::api::properties::{Known, Properties};
use crate::api::record::Node;
use crate::go::code::{Code, go};

/// A Go struct without a name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tuple(pub Vec<Type>);

impl Tuple {
    fn fields(&self) -> impl Iterator<Item = (String, &Type)> {
        self.0.iter().enumerate().map(|(index, ty)| (format!("F{index}"), ty))
    }
}

impl Family for Tuple {
    fn parse(tag: &str, rest: &[Node], inner: Inner) -> Result<Option<Self>> {
        (tag == "tuple")
            .then(|| rest.iter().map(inner).collect::<Result<_>>().map(Tuple))
            .transpose()
    }

    fn parts(&self) -> Vec<&Type> {
        self.0.iter().collect()
    }

    fn go(&self, exports: &Exports) -> Code {
        let fields = self.fields().map(|(name, ty)| go!("{name} {}", ty.go(exports)));
        go!("struct{{{}}}", Code::join(fields, "; "))
    }

    fn noun(&self, exports: &Exports) -> String {
        self.0.iter().map(|ty| ty.noun(exports)).collect::<String>() + "Tuple"
    }

    fn kind(&self, _: &Exports) -> Kind {
        Kind::Value
    }

    fn zero(&self, _: &Exports) -> Option<&'static str> {
        None
    }

    fn properties(&self, known: &Known) -> Properties {
        known.of_all(&self.0)
    }

    fn put(&self, writer: &mut Writer, e: &Codec, value: &Code) -> Code {
        writer.put_by(self, e, value, |tuple, writer, Locals { e, v, .. }| {
            tuple.fields().map(|(name, ty)| ty.put(writer, e, &go!("{v}.{name}"))).collect()
        })
    }

    fn get(&self, writer: &mut Writer, d: &Codec) -> Code {
        writer.get_by(self, d, |tuple, writer, Locals { d, .. }| {
            let values = Code::list(tuple.0.iter().map(|ty| ty.get(writer, d)));
            go!("return {}{{{values}}}\n", tuple.go(writer.exports))
        })
    }
}
