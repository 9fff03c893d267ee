//! Ties a callback that Rust may not keep to the call that lent it.

use crate::shim::Scope;
use std::io;
use std::marker::PhantomData;
use std::ops::Deref;

/// A Go value that cannot outlive the call, whatever lifetime the export asks for.
pub struct Lent<'go, T>(T, PhantomData<&'go Scope>);

impl<'go, T> Lent<'go, T> {
    /// Limits `callback` to the call.
    #[inline(always)]
    pub fn new(callback: T, _: &'go Scope) -> Self {
        Lent(callback, PhantomData)
    }
}

impl<T> Deref for Lent<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: io::Read> io::Read for Lent<'_, T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl<T: io::Write> io::Write for Lent<'_, T> {
    fn write(&mut self, buffer: &[u8]) -> io::Result<usize> {
        self.0.write(buffer)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl<T: io::Seek> io::Seek for Lent<'_, T> {
    fn seek(&mut self, position: io::SeekFrom) -> io::Result<u64> {
        self.0.seek(position)
    }
}

impl<T: Iterator> Iterator for Lent<'_, T> {
    type Item = T::Item;

    fn next(&mut self) -> Option<T::Item> {
        self.0.next()
    }
}
