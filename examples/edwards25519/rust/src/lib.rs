//! Curve25519 for Go. The crate needs nothing of `std`.

#![no_std]
#![forbid(unsafe_code)]

use curve25519_dalek::{EdwardsPoint, MontgomeryPoint, Scalar};
use ed25519_dalek::{Signature, Verifier, VerifyingKey};

/// ScalarBaseMult sets dst to the encoding of the base point times the
/// little-endian scalar in, which is reduced modulo the group's order.
#[rustgo::export]
pub fn scalar_base_mult(dst: &mut [u8; 32], r#in: &[u8; 32]) {
    *dst = EdwardsPoint::mul_base(&Scalar::from_bytes_mod_order(*r#in)).compress().to_bytes();
}

/// Verify reports whether signature is publicKey's Ed25519 signature of message.
#[rustgo::export]
pub fn verify(public_key: &[u8; 32], message: &[u8], signature: &[u8]) -> bool {
    let key = VerifyingKey::from_bytes(public_key);
    key.and_then(|key| key.verify(message, &Signature::from_slice(signature)?)).is_ok()
}

/// X25519 returns the secret shared by scalar and point, as in RFC 7748. It
/// returns false if the point has low order, which makes the secret all zeros.
#[rustgo::export]
pub fn x25519(scalar: &[u8; 32], point: &[u8; 32]) -> Option<[u8; 32]> {
    let shared = MontgomeryPoint(*point).mul_clamped(*scalar);
    // Points compare in constant time.
    (shared != MontgomeryPoint([0; 32])).then_some(shared.to_bytes())
}

/// IsNegative reports whether an encoded point's x coordinate is negative, that is, odd.
#[rustgo::export]
pub fn is_negative(point: &[u8; 32]) -> bool {
    point[31] >> 7 == 1
}
