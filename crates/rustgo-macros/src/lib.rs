//! The `export` attribute. Use it through the `rustgo` crate.
//!
//! The macro sees names but not types, so it only writes calls to `rustgo`'s traits, and rustc
//! works out how each type travels.

#![warn(missing_docs)]

mod attributes;
mod function;
mod spelling;

use attributes::Options;
use proc_macro::TokenStream;
use quote::quote;
use syn::Item;

/// Makes a function, constant, struct, enum or `impl` block part of the generated Go package.
///
/// | option | on | effect |
/// | --- | --- | --- |
/// | `name = "…"` | anything, also methods, fields and variants | gives the whole Go name |
/// | `blocking` | functions, methods, `impl` blocks | always hands the processor back to Go's scheduler |
/// | `brief` | the same | never does |
///
/// An `impl` block exports its `pub` functions, and the items that have this attribute themselves.
#[proc_macro_attribute]
pub fn export(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut item = syn::parse_macro_input!(item as Item);
    let added = Options::parse(options.into()).and_then(|options| expand(&options, &mut item));
    // The item stays even after an error, so that its uses do not fail too.
    let added = added.unwrap_or_else(syn::Error::into_compile_error);
    quote!(#item #added).into()
}

fn expand(options: &Options, item: &mut Item) -> syn::Result<proc_macro2::TokenStream> {
    match item {
        Item::Fn(function) => function::expand(options, &function.attrs, &function.sig, None),
        _ => Err(syn::Error::new(
            proc_macro2::Span::call_site(),
            "only a function, constant, struct, enum or `impl` block can be exported",
        )),
    }
}
