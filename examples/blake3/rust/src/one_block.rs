//! Hashes of at most one block, such as of keys and tree nodes. The crate's general path spends a
//! fifth of such a hash on copying state, and can panic, which rules out a direct call.

// The crate does not promise to keep this module, so Cargo.toml holds it to one minor release.
use blake3::platform::{Platform, le_bytes_from_words_32};
use blake3::{BLOCK_LEN, OUT_LEN};

const IV: [u32; 8] = [
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
];
const CHUNK_START: u8 = 1;
const CHUNK_END: u8 = 2;
const ROOT: u8 = 8;

/// Returns the hash of the first `length` bytes of `block`, whose other bytes must be zero.
#[rustgo::export(name = "sumBlock", brief)]
pub fn sum_block(block: &[u8; BLOCK_LEN], length: u8) -> [u8; OUT_LEN] {
    let mut state = IV;
    Platform::detect().compress_in_place(
        &mut state,
        block,
        length,
        0,
        CHUNK_START | CHUNK_END | ROOT,
    );
    le_bytes_from_words_32(&state)
}
