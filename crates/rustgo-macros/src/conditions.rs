//! Has rustc settle the `#[cfg]` and `#[cfg_attr]` inside an item before it is exported.
//!
//! An attribute macro sees those unsettled, and cannot evaluate them. So it writes the item twice,
//! once for each answer to the first condition, and is called again for the copy that rustc keeps.

use crate::attributes::is_export;
use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, FnArg, GenericParam, Item, Meta, Token};

/// Returns what replaces `item`, or `None` if no condition in it matters to Go.
pub fn split(options: &TokenStream, item: &Item) -> Option<TokenStream> {
    let settle = |holds| {
        let (mut item, mut settler) = (item.clone(), Settler { condition: None, holds });
        settler.visit_item_mut(&mut item);
        Some((settler.condition?, item))
    };
    let ((condition, with), (_, without)) = (settle(true)?, settle(false)?);
    Some(quote! {
        #[cfg(#condition)]
        #[::rustgo::export(#options)]
        #with
        #[cfg(not(#condition))]
        #[::rustgo::export(#options)]
        #without
    })
}

/// Settles the first condition that it meets, wherever that is written.
struct Settler {
    condition: Option<TokenStream>,
    holds: bool,
}

impl Settler {
    fn settles(&mut self, condition: &TokenStream) -> bool {
        self.condition.get_or_insert_with(|| condition.clone()).to_string() == condition.to_string()
    }

    /// Settles the attributes of a parameter, and returns whether it stays.
    fn keeps(&mut self, attributes: &mut Vec<Attribute>) -> bool {
        self.visit_attributes_mut(attributes);
        let before = attributes.len();
        attributes.retain(|attribute| match &attribute.meta {
            Meta::List(list) if list.path.is_ident("cfg") => !self.settles(&list.tokens),
            _ => true,
        });
        self.holds || attributes.len() == before
    }

    fn retain<T>(
        &mut self,
        list: &mut Punctuated<T, Token![,]>,
        attributes: fn(&mut T) -> &mut Vec<Attribute>,
    ) {
        *list = std::mem::take(list)
            .into_pairs()
            .filter_map(|mut pair| self.keeps(attributes(pair.value_mut())).then_some(pair))
            .collect();
    }
}

impl VisitMut for Settler {
    fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
        for attribute in std::mem::take(attributes) {
            match conditional(&attribute.meta) {
                Some((condition, inner))
                    if inner.iter().any(matters) && self.settles(&condition) =>
                {
                    let kept = inner.into_iter().filter(|_| self.holds);
                    attributes.extend(kept.map(|meta| Attribute { meta, ..attribute.clone() }));
                }
                _ => attributes.push(attribute),
            }
        }
    }

    fn visit_signature_mut(&mut self, signature: &mut syn::Signature) {
        self.retain(&mut signature.inputs, |input| match input {
            FnArg::Receiver(receiver) => &mut receiver.attrs,
            FnArg::Typed(typed) => &mut typed.attrs,
        });
        visit_mut::visit_signature_mut(self, signature);
    }

    fn visit_generics_mut(&mut self, generics: &mut syn::Generics) {
        self.retain(&mut generics.params, |parameter| match parameter {
            GenericParam::Lifetime(parameter) => &mut parameter.attrs,
            GenericParam::Type(parameter) => &mut parameter.attrs,
            GenericParam::Const(parameter) => &mut parameter.attrs,
        });
    }

    /// Go sees nothing of a body.
    fn visit_block_mut(&mut self, _: &mut syn::Block) {}
}

/// Splits `cfg_attr(condition, attributes…)`. One that is malformed is left for rustc to report.
fn conditional(meta: &Meta) -> Option<(TokenStream, Punctuated<Meta, Token![,]>)> {
    let list = meta.require_list().ok().filter(|list| list.path.is_ident("cfg_attr"))?;
    let mut tokens = list.tokens.clone().into_iter();
    let is_comma =
        |token: &TokenTree| matches!(token, TokenTree::Punct(mark) if mark.as_char() == ',');
    let condition = tokens.by_ref().take_while(|token| !is_comma(token)).collect();
    Some((condition, Punctuated::parse_terminated.parse2(tokens.collect()).ok()?))
}

/// Whether the macro reads this attribute.
fn matters(meta: &Meta) -> bool {
    is_export(meta.path())
        || ["cfg", "doc", "deprecated"].iter().any(|name| meta.path().is_ident(name))
        || conditional(meta).is_some_and(|(_, inner)| inner.iter().any(matters))
}
