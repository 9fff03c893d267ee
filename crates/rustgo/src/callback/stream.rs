//! Go's `io.Reader` and `io.Writer`. Go copies to and from the buffer that a request names.

use super::Callback;
use crate::record::Node;
use crate::types::Type;
use crate::wire::{Decoder, Encoder};
use std::io;

macro_rules! stream {
    ($type:ident, $name:literal) => {
        #[doc = concat!("The argument that a Go ", $name, " becomes.")]
        pub struct $type<const KEPT: bool>(Callback);

        // SAFETY: it travels as a handle, which Go checks on every use.
        unsafe impl<const KEPT: bool> Type<'_> for $type<KEPT> {
            const SHAPE: Node = Node::List(&[Node::Text($name), Node::Int(KEPT as u64)]);

            unsafe fn decode(decoder: &mut Decoder) -> Self {
                // SAFETY: the macro sets `KEPT` for a `'static` bound.
                $type(unsafe { Callback::decode(decoder, KEPT) })
            }

            fn encode(&self, _: &mut Encoder) {
                unreachable!("the macro names this type only for arguments")
            }
        }
    };
}

stream!(Reader, "reader");
stream!(Writer, "writer");

/// # Safety
///
/// The callback is a reader and may write the buffer, or a writer and may read it.
unsafe fn transfer(callback: &Callback, buffer: *const u8, length: usize) -> io::Result<usize> {
    // SAFETY: the caller's promise.
    unsafe { callback.call((buffer.expose_provenance() as u64, length as u64)) }
}

impl<const KEPT: bool> io::Read for Reader<KEPT> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // SAFETY: the buffer is writable.
        if buffer.is_empty() {
            Ok(0)
        } else {
            unsafe { transfer(&self.0, buffer.as_mut_ptr(), buffer.len()) }
        }
    }
}

impl<const KEPT: bool> io::Write for Writer<KEPT> {
    fn write(&mut self, buffer: &[u8]) -> io::Result<usize> {
        // SAFETY: the buffer is readable.
        if buffer.is_empty() {
            Ok(0)
        } else {
            unsafe { transfer(&self.0, buffer.as_ptr(), buffer.len()) }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        // SAFETY: no bytes stand for a flush.
        unsafe { transfer(&self.0, std::ptr::null(), 0) }.map(drop)
    }
}
