//! The async methods of an exported trait.

use crate::awaited;
use crate::spelling::{bare, mentions};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Item, ItemTrait, ReturnType, Signature, TraitItem, Type, parse_quote};

/// How a method is async.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// By its keyword.
    Keyword,
    /// It returns an `impl Future`.
    Opaque,
    /// It returns a boxed future, as `async_trait` makes it.
    Boxed,
}

/// The form of a method that returns `result`, if it is async, and what it gives then.
pub fn find(signature: &Signature, result: &Type) -> Option<(Form, Type)> {
    if signature.asyncness.is_some() {
        return Some((Form::Keyword, result.clone()));
    }
    let form = if matches!(bare(result), Type::ImplTrait(_)) { Form::Opaque } else { Form::Boxed };
    Some((form, awaited::output(result)?))
}

/// Has `#[async_trait]` expand first, if a trait has it, so that only its output needs understanding.
pub fn defer(options: &TokenStream, item: &Item) -> Option<TokenStream> {
    let Item::Trait(item) = item else { return None };
    let is_async_trait =
        |it: &syn::Attribute| it.path().segments.last().is_some_and(|it| it.ident == "async_trait");
    let (position, mut item) = (item.attrs.iter().position(is_async_trait)?, item.clone());
    item.attrs.insert(position + 1, parse_quote!(#[::rustgo::export(#options)]));
    Some(item.into_token_stream())
}

/// Keeps `dyn Trait` a type, since that is how shims name the trait: the methods that a `dyn` cannot
/// have get the bound `Self: Sized`. Returns whether an object that holds one could forward them all.
pub fn allow_dyn(item: &mut ItemTrait) -> bool {
    let mut can_forward = true;
    for item in &mut item.items {
        let TraitItem::Fn(syn::TraitItemFn { sig: signature, .. }) = item else { continue };
        let result = match &signature.output {
            ReturnType::Type(_, result) => (**result).clone(),
            ReturnType::Default => parse_quote!(()),
        };
        match find(signature, &result) {
            Some((Form::Boxed, _)) => {
                // `async_trait` adds this bound to a default body, unless it is a supertrait.
                can_forward &= !mentions(signature.generics.where_clause.to_token_stream(), "Sync");
            }
            Some(_) => {
                let bound = parse_quote!(Self: ::core::marker::Sized);
                signature.generics.make_where_clause().predicates.push(bound);
                can_forward = false;
            }
            None => {}
        }
    }
    can_forward
}

/// The body of a proxy's method. `start` has Go begin it. `default` is the condition under which Go
/// has the method, and the statements that run otherwise.
pub fn body(
    form: Form,
    signature: &Signature,
    start: &TokenStream,
    default: Option<(TokenStream, TokenStream)>,
) -> TokenStream {
    // A future that may not borrow the proxy cannot wait for its first poll to use that.
    let boxed = match mentions(signature.output.to_token_stream(), "static") {
        true => quote!(__rustgo::Box::pin(#start)),
        false => quote!(__rustgo::Box::pin(async move { #start.await })),
    };
    match (form, default) {
        (Form::Keyword, None) => quote!(#start.await),
        (Form::Opaque, None) => quote!(async move { #start.await }),
        (Form::Boxed, None) => boxed,
        (Form::Keyword, Some((has, default))) => quote!(if #has { return #start.await; } #default),
        (Form::Boxed, Some((has, default))) => quote!(if #has { return #boxed; } #default),
        (Form::Opaque, Some((has, default))) => {
            quote!(async move { if #has { #start.await } else { (move || { #default })().await } })
        }
    }
}
