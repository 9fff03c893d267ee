//! Hashes the input, and gives the hash's first byte.

use std::hint::black_box;

fn main() {
    let data = native_peers::input();
    native_peers::serve(|| black_box(blake3::hash(black_box(&data))).as_bytes()[0].into());
}
