//! Go's readers, writers and seekers. Go copies to and from the buffer that a request names.

use super::GoValue;
use crate::numbers::StreamMethod;
use crate::record::Node;
use crate::types::Type;
use crate::wire::{Decoder, Encoder};
use std::io::{self, SeekFrom};

/// The argument that a value of one of the interfaces of Go's `io` becomes. `METHODS` says which:
/// the sum of 1 for `Read`, 2 for `Write` and 4 for `Seek`. The export sees only those traits.
pub struct Stream<const KEPT: bool, const METHODS: u8>(GoValue);

// SAFETY: it travels as a handle, which Go checks on every use.
unsafe impl<const KEPT: bool, const METHODS: u8> Type<'_> for Stream<KEPT, METHODS> {
    const SHAPE: Node =
        Node::List(&[Node::Text("stream"), Node::Int(KEPT as u64), Node::Int(METHODS as u64)]);

    unsafe fn decode(decoder: &mut Decoder) -> Self {
        // SAFETY: the macro sets `KEPT` for a `'static` bound.
        Stream(unsafe { GoValue::decode(decoder, KEPT) })
    }

    fn encode(&self, _: &mut Encoder) {
        unreachable!("the macro names this type only for arguments")
    }
}

/// # Safety
///
/// `method` is a read and may write the buffer, or a write and may read it.
unsafe fn transfer(
    value: &GoValue,
    method: StreamMethod,
    buffer: *const [u8],
) -> io::Result<usize> {
    if buffer.is_empty() {
        return Ok(0);
    }
    // SAFETY: the caller's promise.
    unsafe { value.call(method as u32, (buffer.expose_provenance() as u64, buffer.len() as u64)) }
}

impl<const KEPT: bool, const METHODS: u8> io::Read for Stream<KEPT, METHODS> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // SAFETY: the buffer is writable.
        unsafe { transfer(&self.0, StreamMethod::Read, &raw mut *buffer) }
    }
}

impl<const KEPT: bool, const METHODS: u8> io::Write for Stream<KEPT, METHODS> {
    fn write(&mut self, buffer: &[u8]) -> io::Result<usize> {
        // SAFETY: the buffer is readable.
        unsafe { transfer(&self.0, StreamMethod::Write, buffer) }
    }

    fn flush(&mut self) -> io::Result<()> {
        // SAFETY: that is the method's signature.
        unsafe { self.0.call(StreamMethod::Flush as u32, ()) }
    }
}

impl<const KEPT: bool, const METHODS: u8> io::Seek for Stream<KEPT, METHODS> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        let (offset, whence) = match position {
            SeekFrom::Start(offset) => {
                (offset.try_into().map_err(|_| io::ErrorKind::InvalidInput)?, 0u8)
            }
            SeekFrom::Current(offset) => (offset, 1),
            SeekFrom::End(offset) => (offset, 2),
        };
        // SAFETY: that is the method's signature.
        unsafe { self.0.call::<(i64, u8), _>(StreamMethod::Seek as u32, (offset, whence)) }
    }
}
