//! Ranges, and tuples other than the whole result.

use anyhow::Result;

use super::{Family, Inner, Kind, Type};
use crate::api::codec::{Codec, Locals, Step};
use crate::api::file::Writer;
use crate::api::model::Exports;
use crate::api::properties::{Known, Properties};
use crate::api::record::Node;
use crate::go::code::{Code, go};

/// A Go struct without a name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tuple {
    types: Vec<Type>,
    is_range: bool,
}

impl Tuple {
    fn fields(&self) -> impl Iterator<Item = (String, &Type)> {
        let name = move |index: usize| match self.is_range {
            true => ["Start", "End"][index].to_owned(),
            false => format!("F{index}"),
        };
        self.types.iter().enumerate().map(move |(index, ty)| (name(index), ty))
    }
}

impl Type {
    /// The elements of a tuple, and any other type by itself.
    pub fn spread(self) -> Vec<Type> {
        if let Type::Tuple(Tuple { types, is_range: false }) = self { types } else { vec![self] }
    }
}

impl Family for Tuple {
    fn parse(tag: &str, rest: &[Node], inner: Inner) -> Result<Option<Self>> {
        let types = match (tag, rest) {
            ("tuple", _) => rest.iter().map(inner).collect::<Result<_>>()?,
            ("range", [bound]) => vec![inner(bound)?; 2],
            _ => return Ok(None),
        };
        Ok(Some(Tuple { types, is_range: tag == "range" }))
    }

    fn parts(&self) -> Vec<&Type> {
        self.types.iter().collect()
    }

    fn go(&self, exports: &Exports) -> Code {
        if self.is_range {
            return go!("struct{{ Start, End {} }}", self.types[0].go(exports));
        }
        let fields = self.fields().map(|(name, ty)| go!("{name} {}", ty.go(exports)));
        go!("struct{{{}}}", Code::join(fields, "; "))
    }

    fn noun(&self, exports: &Exports) -> String {
        self.types.iter().map(|ty| ty.noun(exports)).collect::<String>()
            + if self.is_range { "Range" } else { "Tuple" }
    }

    fn kind(&self, _: &Exports) -> Kind {
        Kind::Value
    }

    fn zero(&self, _: &Exports) -> Option<&'static str> {
        None
    }

    fn properties(&self, known: &Known) -> Properties {
        known.of_all(&self.types)
    }

    fn put(&self, writer: &mut Writer, e: &Codec, value: &Code) -> Code {
        writer.put_by(self, e, value, |tuple, writer, Locals { e, v, .. }| {
            let put = |(name, ty): (String, _)| {
                writer.put_part(ty, e, &go!("{v}.{name}"), Step::Field(&name))
            };
            tuple.fields().map(put).collect()
        })
    }

    fn get(&self, writer: &mut Writer, d: &Codec) -> Code {
        writer.get_by(self, d, |tuple, writer, Locals { d, .. }| {
            let values = Code::list(tuple.types.iter().map(|ty| ty.get(writer, d)));
            go!("return {}{{{values}}}\n", tuple.go(writer.exports))
        })
    }
}
