//! Lets a `Serde<T>` that travels one way do without the trait for the other.

use crate::spelling::{first_argument, nth_argument};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Ident, Type, parse_quote};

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
    if let Type::Tuple(tuple) = written {
        let names: Vec<_> =
            (0..tuple.elems.len()).map(|at| format_ident!("__rustgo_part{at}")).collect();
        let made = adapt_each(tuple.elems.iter_mut(), way, &names)?;
        return Some(quote!({ let (#(#names,)*) = #value; (#(#made,)*) }));
    }
    if let Some(values) =
        ["HashMap", "BTreeMap"].iter().find(|it| nth_argument(written, it, 1).is_some())
    {
        let made = adapt(nth_argument(written, values, 1)?, way, &item)?;
        return Some(
            quote!(#value.into_iter().map(|(__rustgo_key, #item)| (__rustgo_key, #made)).collect()),
        );
    }
    ["Option", "Result", "Vec", "VecDeque"].into_iter().find_map(|container| {
        let made = adapt(first_argument(written, container)?, way, &item)?;
        Some(match container {
            "Option" | "Result" => quote!(#value.map(|#item| #made)),
            _ => quote!(#value.into_iter().map(|#item| #made).collect()),
        })
    })
}

/// The same for several types, whose values have these `names`. It is `None` if none has a `Serde`.
pub fn adapt_each<'a>(
    types: impl Iterator<Item = &'a mut Type>,
    way: Way,
    names: &[Ident],
) -> Option<Vec<TokenStream>> {
    let made: Vec<_> = types.zip(names).map(|(ty, name)| adapt(ty, way, &quote!(#name))).collect();
    made.iter().any(Option::is_some).then(|| {
        made.into_iter().zip(names).map(|(made, name)| made.unwrap_or(quote!(#name))).collect()
    })
}

/// The same for an `item`. Returns what follows an iterator to make it one of the other type.
pub fn adapt_items(item: &mut Type, way: Way) -> Option<TokenStream> {
    let made = adapt(item, way, &quote!(__rustgo_item))?;
    Some(quote!(.map(|__rustgo_item| #made)))
}
