//! The async methods of an exported trait.

use crate::awaited;
use crate::spelling::{bare, first_argument, lifetimes, mentions};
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

/// Whether the future may not borrow the proxy, and so cannot wait for its first poll to use that.
fn is_static(form: Form, signature: &Signature) -> bool {
    let ReturnType::Type(_, result) = &signature.output else { return false };
    let named = lifetimes(result);
    // A `Box<dyn …>` with no lifetime is `'static`, and `BoxFuture` with none has an elided one.
    let is_bounded = !named.is_empty() || first_argument(&mut (**result).clone(), "Pin").is_some();
    form != Form::Keyword && is_bounded && named.iter().all(|name| name == "static")
}

/// The function of `Pending` that has Go begin the method.
pub fn starter(form: Form, signature: &Signature) -> TokenStream {
    if is_static(form, signature) { quote!(start_alone) } else { quote!(start) }
}

/// The body of a proxy's method. `start` has Go begin it. `default` is the condition under which Go
/// has the method, and the statements that run otherwise.
pub fn body(
    form: Form,
    signature: &Signature,
    start: &TokenStream,
    default: Option<(TokenStream, TokenStream)>,
) -> TokenStream {
    let is_static = is_static(form, signature);
    let boxed = match is_static {
        true => quote!(__rustgo::Box::pin(#start)),
        false => quote!(__rustgo::Box::pin(async move { #start.await })),
    };
    match (form, default) {
        (Form::Keyword, None) => quote!(#start.await),
        (Form::Opaque, None) if is_static => start.clone(),
        (Form::Opaque, Some((has, default))) if is_static => quote! {
            let __rustgo_either = match #has {
                true => ::core::result::Result::Ok(#start),
                false => ::core::result::Result::Err((move || { #default })()),
            };
            async move {
                match __rustgo_either {
                    ::core::result::Result::Ok(__rustgo_own) => __rustgo_own.await,
                    ::core::result::Result::Err(__rustgo_default) => __rustgo_default.await,
                }
            }
        },
        (Form::Opaque, None) => quote!(async move { #start.await }),
        (Form::Boxed, None) => boxed,
        (Form::Keyword, Some((has, default))) => quote!(if #has { return #start.await; } #default),
        (Form::Boxed, Some((has, default))) => quote!(if #has { return #boxed; } #default),
        (Form::Opaque, Some((has, default))) => {
            quote!(async move { if #has { #start.await } else { (move || { #default })().await } })
        }
    }
}
