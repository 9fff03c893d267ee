//! The parts of ring whose assembly for arm64 uses x28, and that a TLS handshake may not reach.

use ring::aead::chacha20_poly1305_openssh::{SealingKey, TAG_LEN};
use ring::digest::{SHA256, SHA512, digest};
use ring::rand::SystemRandom;
use ring::rsa::KeyPair;
use ring::signature::RSA_PKCS1_SHA256;

/// The SHA-256 and SHA-512 digests.
#[rustgo::export]
pub fn digests(data: &[u8]) -> (Vec<u8>, Vec<u8>) {
    (digest(&SHA256, data).as_ref().to_vec(), digest(&SHA512, data).as_ref().to_vec())
}

/// Signs with an RSA key in PKCS #1.
#[rustgo::export]
pub fn sign(key: &[u8], message: &[u8]) -> Result<Vec<u8>, String> {
    let key = KeyPair::from_der(key).map_err(|error| error.to_string())?;
    let mut signature = vec![0; key.public().modulus_len()];
    let signed = key.sign(&RSA_PKCS1_SHA256, &SystemRandom::new(), message, &mut signature);
    signed.map(|()| signature).map_err(|error| error.to_string())
}

/// ChaCha20's stream for a key and nonce of zeros, from its second block on.
#[rustgo::export]
pub fn key_stream(length: usize) -> Vec<u8> {
    // The packet's first four bytes are encrypted apart.
    let mut packet = vec![0; 4 + length];
    SealingKey::new(&[0; 64]).seal_in_place(0, &mut packet, &mut [0; TAG_LEN]);
    packet.split_off(4)
}
