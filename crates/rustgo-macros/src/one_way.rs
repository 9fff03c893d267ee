//! Lets a `Serde<T>` that travels one way do without the trait for the other.

use crate::spelling::first_argument;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Type, parse_quote};

#[derive(Clone, Copy)]
pub enum Way {
    FromGo,
    ToGo,
}

/// Replaces a `Serde` in `written` by the type for `way`. Returns an expression that makes the
/// export's argument from `value`, or the shim's result from it.
pub fn adapt(written: &mut Type, way: Way, value: &TokenStream) -> Option<TokenStream> {
    if let Some(inner) = first_argument(written, "Serde").cloned() {
        let (replacement, made) = match way {
            Way::FromGo => {
                (parse_quote!(__rustgo::FromGo<#inner>), quote!(::rustgo::Serde(#value.0)))
            }
            Way::ToGo => (parse_quote!(__rustgo::ToGo<#inner>), quote!(__rustgo::ToGo(#value.0))),
        };
        *written = replacement;
        return Some(made);
    }
    let item = quote!(__rustgo_item);
    ["Option", "Result", "Vec"].into_iter().find_map(|container| {
        let made = adapt(first_argument(written, container)?, way, &item)?;
        Some(match container {
            "Vec" => quote!(#value.into_iter().map(|#item| #made).collect::<__rustgo::Vec<_>>()),
            _ => quote!(#value.map(|#item| #made)),
        })
    })
}
