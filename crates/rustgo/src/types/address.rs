//! Network addresses.

use super::Type;
use crate::record::Node;
use crate::wire::{Decoder, Encoder};
use std::net::{IpAddr, Ipv6Addr, SocketAddr, SocketAddrV6};

// SAFETY: it travels as whether it is IPv4, and its 16 bytes as IPv6.
unsafe impl Type<'_> for IpAddr {
    const SHAPE: Node = Node::Text("ip address");

    unsafe fn decode(decoder: &mut Decoder) -> Self {
        // SAFETY: the caller's promise.
        let (is_v4, bytes) = unsafe { <(bool, [u8; 16])>::decode(decoder) };
        let address = Ipv6Addr::from(bytes);
        if is_v4 { address.to_canonical() } else { address.into() }
    }

    fn encode(&self, encoder: &mut Encoder) {
        match self {
            IpAddr::V4(address) => (true, address.to_ipv6_mapped().octets()),
            IpAddr::V6(address) => (false, address.octets()),
        }
        .encode(encoder);
    }
}

// SAFETY: it travels as an address, a port and a scope. Go has no place for a flow label.
unsafe impl Type<'_> for SocketAddr {
    const SHAPE: Node = Node::Text("socket address");

    unsafe fn decode(decoder: &mut Decoder) -> Self {
        // SAFETY: the caller's promise.
        match unsafe { <(IpAddr, u16, u32)>::decode(decoder) } {
            (IpAddr::V6(address), port, scope) => SocketAddrV6::new(address, port, 0, scope).into(),
            (address, port, _) => SocketAddr::new(address, port),
        }
    }

    fn encode(&self, encoder: &mut Encoder) {
        let scope = if let SocketAddr::V6(socket) = self { socket.scope_id() } else { 0 };
        (self.ip(), self.port(), scope).encode(encoder);
    }
}
