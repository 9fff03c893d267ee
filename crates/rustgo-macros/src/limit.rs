//! Refuses a crate with too many exports before it is compiled, which would take long.

use proc_macro2::Span;
use std::sync::atomic::{AtomicUsize, Ordering};
use syn::Error;

/// Only the generator sets this. Its rustc expands one crate once, whereas the count in an editor's
/// process would grow with every edit.
const VARIABLE: &str = "RUSTGO_MAX_EXPORTS";

/// Counts one record, and fails for the first that is too many. The generator still checks the sum
/// over all crates.
pub fn count_record() -> syn::Result<()> {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    match std::env::var(VARIABLE).ok().and_then(|limit| limit.parse::<usize>().ok()) {
        Some(limit) if COUNT.fetch_add(1, Ordering::Relaxed) == limit => Err(Error::new(
            Span::call_site(),
            format!(
                "the crate has more than the {limit} exports that a package may have: split it into several"
            ),
        )),
        _ => Ok(()),
    }
}
