//! Keeps generated code from being blamed for using what is deprecated.
//!
//! It must have no `#[allow]`, which is an error in a crate that forbids the lint. But rustc does
//! not report deprecation in what a derive wrote, so code that may need it passes through one.

use crate::attributes::HELPER;
use crate::spelling::mentions;
use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{DeriveInput, Item};

/// Whether an item may be deprecated, or may allow itself what is. Any other use is one that the
/// author wrote, and is warned of once.
pub fn concerns_deprecation(item: &impl ToTokens) -> bool {
    ["deprecated", "warnings"].iter().any(|word| mentions(item.to_token_stream(), word))
}

/// Returns what was generated for `item`, by way of a derive if it needs that.
pub fn excuse(item: &Item, generated: TokenStream) -> TokenStream {
    // A trait may have deprecated a method, which only its callers are told.
    let has_trait = matches!(item, Item::Impl(block) if block.trait_.is_some());
    if generated.is_empty() || !has_trait && !concerns_deprecation(item) {
        return generated;
    }
    let helper = Ident::new(HELPER, Span::call_site());
    quote! {
        const _: () = {
            #[derive(::rustgo::__private::Excused)]
            #[#helper(#generated)]
            struct __RustgoCarrier;
        };
    }
}

/// The derive's half of [`excuse`].
pub fn unpack(carrier: &DeriveInput) -> TokenStream {
    let lists = carrier.attrs.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    lists.filter(|list| list.path.is_ident(HELPER)).map(|list| adopt(list.tokens.clone())).collect()
}

/// Marks tokens as written by the running derive. Errors still point to where they came from.
pub fn adopt(tokens: TokenStream) -> TokenStream {
    let adopt_one = |token: TokenTree| {
        let span = token.span().resolved_at(Span::call_site());
        let mut token = match token {
            TokenTree::Group(group) => Group::new(group.delimiter(), adopt(group.stream())).into(),
            // Only its span says which crate it means.
            TokenTree::Ident(word) if word == "$crate" => return word.into(),
            // A name in the author's edition, perhaps, but a keyword in ours.
            TokenTree::Ident(word) if word == "gen" => Ident::new_raw("gen", span).into(),
            token => token,
        };
        token.set_span(span);
        token
    };
    tokens.into_iter().map(adopt_one).collect()
}
