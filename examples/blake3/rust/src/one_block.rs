//! Hashes of at most one block, such as of keys and tree nodes. The crate's general path spends a
//! fifth of such a hash on copying state.

// The crate does not promise to keep this module, so Cargo.toml holds it to one minor release.
use blake3::platform::{Platform, le_bytes_from_words_32};
use blake3::{BLOCK_LEN, OUT_LEN};

const IV: [u32; 8] = [
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
];
const CHUNK_START: u8 = 1;
const CHUNK_END: u8 = 2;
const ROOT: u8 = 8;

/// Returns the hash of `data`, unless it is longer than a block.
#[inline]
pub fn hash(data: &[u8]) -> Option<[u8; OUT_LEN]> {
    let mut padded;
    let block = match data.try_into() {
        Ok(whole) => whole,
        Err(_) => {
            padded = [0; BLOCK_LEN];
            padded.get_mut(..data.len())?.copy_from_slice(data);
            &padded
        }
    };
    let (mut state, flags) = (IV, CHUNK_START | CHUNK_END | ROOT);
    Platform::detect().compress_in_place(&mut state, block, data.len() as u8, 0, flags);
    Some(le_bytes_from_words_32(&state))
}
