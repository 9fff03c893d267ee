//! Network addresses. One travels as whether it is IPv4, 16 bytes, and then any port and scope.

use anyhow::Result;

use super::{Family, Inner, Kind, Type};
use crate::api::codec::{Codec, Locals};
use crate::api::file::Writer;
use crate::api::model::Exports;
use crate::api::properties::{Known, Properties};
use crate::api::record::Node;
use crate::go::code::{Code, Import, RT, STRCONV, go};

const NETIP: Import = Import::standard("net/netip", "netip");

/// A type of Go's package `netip`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Address {
    Ip,
    Socket,
}

impl Address {
    fn put_body(&self, writer: &mut Writer, Locals { e, v, x, .. }: &Locals) -> Code {
        if *self == Address::Ip {
            return go!("if !{v}.IsValid() {{
    {e}.Refuse(\"the zero address, which is neither IPv4 nor IPv6\")
}} else if {v}.Zone() != \"\" {{
    {e}.Refuse(\"has a zone, which Rust's IpAddr cannot hold\")
}}
{RT}.Put({e}, {v}.Is4())
{RT}.Put({e}, {v}.As16())\n");
        }
        let (ip, err) =
            (Address::Ip.put(writer, e, &go!("{v}.Addr().WithZone(\"\")")), writer.local("err"));
        go!("{ip}{RT}.Put({e}, {v}.Port())
{x}, {err} := {STRCONV}.ParseUint(\"0\"+{v}.Addr().Zone(), 10, 32)
if {err} != nil {{
    {e}.Refuse(\"has a zone that is no number: use the interface's index\")
}}
{RT}.Put({e}, uint32({x}))\n")
    }

    fn get_body(&self, writer: &mut Writer, Locals { d, v, i, x, .. }: &Locals) -> Code {
        if *self == Address::Ip {
            return go!(
                "{i}, {v} := {RT}.Get[bool]({d}), {NETIP}.AddrFrom16({RT}.Get[[16]byte]({d}))\n"
            ) + go!("if {i} {{\nreturn {v}.Unmap()\n}}\nreturn {v}\n");
        }
        let ip = Address::Ip.get(writer, d);
        go!("{v}, {i}, {x} := {ip}, {RT}.Get[uint16]({d}), {RT}.Get[uint32]({d})
if {x} != 0 {{
    {v} = {v}.WithZone({STRCONV}.FormatUint(uint64({x}), 10))
}}
return {NETIP}.AddrPortFrom({v}, {i})\n")
    }
}

impl Family for Address {
    fn parse(tag: &str, _: &[Node], _: Inner) -> Result<Option<Self>> {
        Ok(match tag {
            "ip address" => Some(Address::Ip),
            "socket address" => Some(Address::Socket),
            _ => None,
        })
    }

    fn parts(&self) -> Vec<&Type> {
        Vec::new()
    }

    fn go(&self, exports: &Exports) -> Code {
        go!("{NETIP}.{}", self.noun(exports))
    }

    fn noun(&self, _: &Exports) -> String {
        if *self == Address::Ip { "Addr" } else { "AddrPort" }.into()
    }

    fn kind(&self, _: &Exports) -> Kind {
        Kind::Value
    }

    fn zero(&self, _: &Exports) -> Option<&'static str> {
        None
    }

    /// The zones "", "0" and "00" are one scope.
    fn properties(&self, _: &Known) -> Properties {
        Properties::CHECKED | Properties::ALIASED.when(*self == Address::Socket)
    }

    fn put(&self, writer: &mut Writer, e: &Codec, value: &Code) -> Code {
        writer.put_by(self, e, value, Address::put_body)
    }

    fn get(&self, writer: &mut Writer, d: &Codec) -> Code {
        writer.get_by(self, d, Address::get_body)
    }
}
