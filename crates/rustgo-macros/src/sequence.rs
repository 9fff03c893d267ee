//! Results that are iterators or streams. The shim runs the loop, and gives each item to a Go func.

use crate::one_way::{self, Way};
use crate::shim::error_ways;
use crate::spelling::{bare, first_argument};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{GenericArgument, PathArguments, PathSegment, Type, TypeParamBound, parse_quote};

/// A result that is an iterator, perhaps inside a `Result`.
pub struct Sequence {
    item: Type,
    /// That `Result`, with `()` in the iterator's place.
    outer: Option<Type>,
    /// What follows the iterator to make its items that type.
    each: Option<TokenStream>,
    /// For a stream, a closure that polls it.
    pub poll: Option<TokenStream>,
}

/// The `T` of `Iterator<Item = T>`, or of a trait that implies it.
pub fn item_of(bound: &PathSegment) -> Option<&Type> {
    const TRAITS: [&str; 5] =
        ["Iterator", "IntoIterator", "DoubleEndedIterator", "ExactSizeIterator", "FusedIterator"];
    let PathArguments::AngleBracketed(arguments) = &bound.arguments else { return None };
    let Some(GenericArgument::AssocType(item)) = arguments.args.first() else { return None };
    TRAITS.iter().any(|name| bound.ident == name).then_some(&item.ty)
}

fn item(written: &Type) -> Option<Type> {
    let bounds = match bare(written) {
        Type::ImplTrait(written) => &written.bounds,
        Type::TraitObject(written) => &written.bounds,
        _ => return item(first_argument(&mut written.clone(), "Box")?),
    };
    bounds.iter().find_map(|bound| match bound {
        TypeParamBound::Trait(bound) => item_of(bound.path.segments.last()?).cloned(),
        _ => None,
    })
}

impl Sequence {
    pub fn find(result: &Type) -> Option<Sequence> {
        let mut outer = result.clone();
        let (inner, outer) = match first_argument(&mut outer, "Result") {
            Some(inner) => (std::mem::replace(inner, parse_quote!(())), Some(outer)),
            None => (result.clone(), None),
        };
        Some(match crate::awaited::stream(&inner) {
            Some((item, poll)) => Sequence { item, outer, each: None, poll: Some(poll) },
            None => {
                let mut item = item(&inner)?;
                let each = one_way::adapt_items(&mut item, Way::ToGo);
                Sequence { item, outer, each, poll: None }
            }
        })
    }

    /// The names and types of the arguments that the shim takes after the export's own.
    pub fn arguments(&self) -> [(&'static str, Type); 2] {
        let item = &self.item;
        [
            ("yield", parse_quote!(__rustgo::Yield<#item>)),
            ("fail", parse_quote!(__rustgo::YieldFailure)),
        ]
    }

    /// What the shim returns.
    pub fn result(&self) -> Type {
        let item = &self.item;
        self.outer.clone().unwrap_or_else(|| parse_quote!(<#item as __rustgo::Outcome>::End))
    }

    /// An expression that makes `call`, and runs the loop with those `arguments`.
    pub fn run(&self, call: &TokenStream, arguments: &[TokenStream]) -> TokenStream {
        let (item, each) = (&self.item, &self.each);
        let ways = error_ways(&quote!(#item));
        let drain = |items| match &self.poll {
            Some(poll) => {
                quote!(__rustgo::Drain::<_, #item>::new(#items, #poll, #(#arguments,)* #ways).await)
            }
            None => {
                quote!(__rustgo::drain::<#item>(::core::iter::IntoIterator::into_iter(#items) #each, #(#arguments,)* #ways))
            }
        };
        if self.outer.is_some() {
            let drain = drain(quote!(__rustgo_items));
            if self.poll.is_some() {
                // The `Result` is gone before the wait, as its error need not be `Send`.
                return quote!('__rustgo_loop: {
                    let __rustgo_items = match #call {
                        ::core::result::Result::Ok(__rustgo_items) => __rustgo_items,
                        ::core::result::Result::Err(__rustgo_error) => break '__rustgo_loop ::core::result::Result::Err(__rustgo_error),
                    };
                    #drain;
                    ::core::result::Result::Ok(())
                });
            }
            return quote!(#call.map(|__rustgo_items| #drain));
        }
        let drain = drain(call.clone());
        quote!({ #drain; <#item as __rustgo::Outcome>::END })
    }

    /// The items of the record's role.
    pub fn role(&self) -> TokenStream {
        let item = &self.item;
        quote! {
            __rustgo::Node::Text("sequence"),
            __rustgo::Node::Int(<#item as __rustgo::Outcome>::FALLIBLE as u64),
            __rustgo::Probe::<#item>::ERROR,
        }
    }
}
