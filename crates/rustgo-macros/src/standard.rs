//! The Go methods that stand for Rust's `Display`, `PartialEq` and `Ord`.

use crate::attributes::Options;
use crate::function;
use crate::spelling::Owner;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{Attribute, Generics, Ident, LitStr, Signature, Type, parse_quote};

pub fn is_known(name: &Ident) -> bool {
    ["Display", "PartialEq", "Ord"].iter().any(|known| name == known)
}

/// Exports a method for each of the `traits`, as if `self_type` had one that calls it.
pub fn expand(traits: &[Ident], generics: &Generics, self_type: &Type) -> syn::Result<TokenStream> {
    traits.iter().map(|name| method(name, generics, self_type)).collect()
}

fn method(name: &Ident, generics: &Generics, self_type: &Type) -> syn::Result<TokenStream> {
    let span = name.span();
    let (go, doc, signature, call): (_, _, Signature, _) = match name.to_string().as_str() {
        "Display" => (
            "String",
            "Returns the text that Rust displays.",
            parse_quote!(fn __rustgo_fmt(&self) -> __rustgo::String),
            quote_spanned!(span=> <Self as __rustgo::ToString>::to_string),
        ),
        "PartialEq" => (
            "Equal",
            "Reports whether Rust holds the two values equal.",
            parse_quote!(fn __rustgo_eq(&self, other: &Self) -> bool),
            quote_spanned!(span=> <Self as ::core::cmp::PartialEq>::eq),
        ),
        _ => (
            "Compare",
            "Returns -1, 0 or 1 as Rust puts the receiver before other, with it, or after it.",
            parse_quote!(fn __rustgo_cmp(&self, other: &Self) -> isize),
            quote_spanned!(span=> <Self as ::core::cmp::Ord>::cmp),
        ),
    };
    let body = match go {
        "String" => quote!(#call(self)),
        "Equal" => quote!(#call(self, other)),
        _ => quote!(#call(self, other) as isize),
    };
    let options =
        Options { name: Some(LitStr::new(go, span)), role: Some("standard"), ..Options::default() };
    let (implemented, doc): (_, Attribute) =
        (parse_quote!(__RustgoStandard), parse_quote!(#[doc = #doc]));
    let owner = Owner { self_type, implemented: Some(&implemented) };
    let exported = function::expand(&options, &[doc], &signature, Some(&owner))?;
    let (generics, _, conditions) = generics.split_for_impl();
    Ok(crate::anonymous(quote! {
        trait __RustgoStandard {
            #signature;
        }

        impl #generics __RustgoStandard for #self_type #conditions {
            #signature { #body }
        }

        #exported
    }))
}
