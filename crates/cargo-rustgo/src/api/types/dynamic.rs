//! Values whose shape is known only at run time, which are Go's `any`.

use anyhow::Result;

use super::{Family, Inner, Kind, Type};
use crate::api::codec::Codec;
use crate::api::file::Writer;
use crate::api::model::Exports;
use crate::api::properties::{Known, Properties};
use crate::api::record::Node;
use crate::go::code::{Code, Import, go};

const DYNAMIC: Import = Import::own("rt/dynamic", "rustgoDynamic");

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dynamic {
    /// A `serde_json::Value`, of which Go makes every check.
    Json,
    /// Any type that serde reads. Only Rust can tell whether a value fits it.
    Serde,
}

impl Family for Dynamic {
    fn parse(tag: &str, _: &[Node], _: Inner) -> Result<Option<Self>> {
        Ok(match tag {
            "json" => Some(Dynamic::Json),
            "serde" => Some(Dynamic::Serde),
            _ => None,
        })
    }

    fn parts(&self) -> Vec<&Type> {
        Vec::new()
    }

    fn go(&self, _: &Exports) -> Code {
        go!("any")
    }

    fn noun(&self, _: &Exports) -> String {
        format!("{self:?}")
    }

    /// Its nil is a value like any other.
    fn kind(&self, _: &Exports) -> Kind {
        Kind::Optional
    }

    fn zero(&self, _: &Exports) -> Option<&'static str> {
        Some("nil")
    }

    fn properties(&self, _: &Known) -> Properties {
        let late = Properties::REFUSED_LATE.when(*self == Dynamic::Serde);
        late | Properties::MARSHALS | Properties::CHECKED | Properties::NO_KEY
    }

    fn put(&self, _: &mut Writer, e: &Codec, value: &Code) -> Code {
        go!("{DYNAMIC}.Put({e}, {value}, {})\n", Code::boolean(*self == Dynamic::Json))
    }

    fn get(&self, _: &mut Writer, d: &Codec) -> Code {
        go!("{DYNAMIC}.Get({d})")
    }
}
