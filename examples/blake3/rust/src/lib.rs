//! BLAKE3 for Go.

#![forbid(unsafe_code)]

mod one_block;

use std::io;

use rustgo::GoStr;

/// Size is the length of a hash in bytes.
#[rustgo::export]
pub const SIZE: usize = blake3::OUT_LEN;

/// KeySize is the length of a key in bytes.
#[rustgo::export]
pub const KEY_SIZE: usize = blake3::KEY_LEN;

/// BlockSize is the length of BLAKE3's block in bytes.
#[rustgo::export]
pub const BLOCK_SIZE: usize = blake3::BLOCK_LEN;

/// Returns the hash of data of any length.
#[rustgo::export(name = "sumAny")]
pub fn sum_any(data: &[u8]) -> [u8; SIZE] {
    blake3::hash(data).into()
}

/// SumKeyed returns the keyed hash of data, which serves as a MAC. Compare MACs
/// in constant time, with [crypto/subtle.ConstantTimeCompare].
#[rustgo::export]
pub fn sum_keyed(key: &[u8; KEY_SIZE], data: &[u8]) -> [u8; SIZE] {
    blake3::keyed_hash(key, data).into()
}

/// DeriveKey derives a key from secret material, which must not be a password.
/// The context is a constant that names the application and the key's purpose.
/// DeriveKey panics if it is not UTF-8.
#[rustgo::export]
pub fn derive_key(context: &str, material: &[u8]) -> [u8; KEY_SIZE] {
    blake3::derive_key(context, material)
}

/// The state of an incremental hash.
pub struct Hasher(blake3::Hasher);

/// A Hasher is a [hash.Hash] that can also give output of any length. It is
/// fastest with writes of 16 KiB or more.
#[rustgo::export]
impl Hasher {
    /// New returns a Hasher that computes [Sum256].
    #[rustgo::export(name = "New")]
    pub fn plain() -> Hasher {
        Hasher(blake3::Hasher::new())
    }

    /// NewKeyed returns a Hasher that computes [SumKeyed].
    #[rustgo::export(name = "NewKeyed")]
    pub fn keyed(key: &[u8; KEY_SIZE]) -> Hasher {
        Hasher(blake3::Hasher::new_keyed(key))
    }

    /// NewDeriveKey returns a Hasher that computes [DeriveKey] of what is written to it.
    #[rustgo::export(name = "NewDeriveKey")]
    pub fn deriving(context: &str) -> Hasher {
        Hasher(blake3::Hasher::new_derive_key(context))
    }

    /// Write adds data to the input. It fails only after Close.
    pub fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        self.0.update(data);
        Ok(data.len())
    }

    /// WriteString is [Hasher.Write] for a string.
    pub fn write_string(&mut self, data: &GoStr) -> io::Result<usize> {
        self.write(data)
    }

    /// Sum256 returns the hash of the input so far. More can be written afterwards.
    pub fn sum256(&self) -> [u8; SIZE] {
        self.0.finalize().into()
    }

    /// XOF returns the extended output for the input so far, which starts with its hash.
    #[rustgo::export(name = "XOF")]
    pub fn xof(&self) -> Output {
        Output(self.0.finalize_xof())
    }

    /// Reset forgets the input, and keeps the key or context.
    pub fn reset(&mut self) {
        self.0.reset();
    }

    /// Clone returns a Hasher with the same key and input so far.
    #[rustgo::export(name = "Clone")]
    pub fn duplicate(&self) -> Hasher {
        Hasher(self.0.clone())
    }
}

/// A position in extended output.
pub struct Output(blake3::OutputReader);

/// An Output is the endless output of a hash, as an [io.Reader] and [io.ReaderAt].
#[rustgo::export]
impl Output {
    /// Read fills buffer with the next bytes. It fails only after Close.
    pub fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.fill(buffer);
        Ok(buffer.len())
    }

    /// ReadAt fills buffer with the bytes from offset on, and does not affect Read.
    pub fn read_at(&self, buffer: &mut [u8], offset: i64) -> Result<usize, &'static str> {
        let mut reader = self.0.clone();
        reader.set_position(offset.try_into().map_err(|_| "blake3: negative offset")?);
        reader.fill(buffer);
        Ok(buffer.len())
    }
}
