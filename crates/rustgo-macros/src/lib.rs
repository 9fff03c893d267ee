//! The `export` attribute. Use it through the `rustgo` crate.
//!
//! The macro sees names but not types, so it only writes calls to `rustgo`'s traits, and rustc
//! works out how each type travels.

#![warn(missing_docs)]

mod async_method;
mod attributes;
mod awaited;
mod block;
mod callback;
mod conditions;
mod constant;
mod function;
mod interface;
mod limit;
mod lints;
mod one_way;
mod sequence;
mod shim;
mod spelling;
mod standard;
mod ties;
mod value;

use attributes::Options;
use proc_macro::TokenStream;
use proc_macro2::{Span, TokenStream as Tokens};
use quote::quote;
use syn::Item;

/// Makes a function, constant, struct, enum, trait or `impl` block part of the generated Go package.
///
/// | option | on | effect |
/// | --- | --- | --- |
/// | `name = "…"` | anything, also methods, fields and variants | gives the whole Go name |
/// | `blocking` | functions, methods, `impl` blocks | always hands the processor back to Go's scheduler |
/// | `brief` | the same | never does |
/// | `via = T` | a struct or enum | has it travel as a `T`, through `Clone`, `Into<T>` and `TryFrom<T>` |
/// | `Display`, `PartialEq`, `Ord` | a struct, enum or `impl` block | adds the method `String`, `Equal` or `Compare` |
///
/// An `impl` block exports its `pub` functions, and the items that have this attribute themselves.
/// It may be written inside `cfg_attr` anywhere, and arguments may have a `#[cfg]`.
///
/// ```
/// pub struct Counter(u64);
///
/// // Go gets `NewCounter() *Counter`, and the methods `Inc() uint64` and `Close() error`.
/// #[rustgo::export]
/// impl Counter {
///     pub fn new() -> Self {
///         Self(0)
///     }
///
///     #[rustgo::export(name = "Inc", brief)]
///     pub fn increment(&mut self) -> u64 {
///         self.0 += 1;
///         self.0
///     }
/// }
/// # assert_eq!(Counter::new().increment(), 1);
/// ```
#[proc_macro_attribute]
pub fn export(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut item = syn::parse_macro_input!(item as Item);
    let options = options.into();
    if let Some(deferred) = async_method::defer(&options, &item) {
        return deferred.into();
    }
    if let Some(copies) = conditions::split(&options, &item) {
        return copies.into();
    }
    let added = expand(options, &mut item).unwrap_or_else(syn::Error::into_compile_error);
    let added = lints::excuse(&item, added);
    // The item stays even after an error, so that its uses do not fail too.
    quote!(#item #added).into()
}

/// The second half of [`macro@export`] on a struct or enum.
#[doc(hidden)]
#[proc_macro_derive(Export, attributes(rustgo_export))]
pub fn derive(item: TokenStream) -> TokenStream {
    let item = syn::parse_macro_input!(item);
    let added = value::derive(&item).unwrap_or_else(syn::Error::into_compile_error);
    if lints::concerns_deprecation(&item) { lints::adopt(added) } else { added }.into()
}

/// Writes out the code in its attribute, which may then use what is deprecated.
#[doc(hidden)]
#[proc_macro_derive(Excused, attributes(rustgo_export))]
pub fn excused(carrier: TokenStream) -> TokenStream {
    lints::unpack(&syn::parse_macro_input!(carrier)).into()
}

/// Counts a record. [`macro@export`] cannot, as it sees methods that `#[cfg]` later removes.
#[doc(hidden)]
#[proc_macro]
pub fn count_record(_: TokenStream) -> TokenStream {
    limit::count_record().err().map(syn::Error::into_compile_error).unwrap_or_default().into()
}

fn expand(options: Tokens, item: &mut Item) -> syn::Result<Tokens> {
    match item {
        Item::Fn(item) => function::expand(&Options::parse(options)?, &item.attrs, &item.sig, None),
        Item::Const(item) => {
            constant::expand(&Options::parse(options)?, &item.attrs, &item.ident, &item.ty, None)
        }
        Item::Impl(item) => block::expand(options, item),
        Item::Trait(item) => interface::expand(options, item),
        Item::Struct(_) | Item::Enum(_) => {
            value::delegate(options, item);
            Ok(Tokens::new())
        }
        _ => Err(syn::Error::new(
            Span::call_site(),
            "only a function, constant, struct, enum, trait or `impl` block can be exported",
        )),
    }
}

/// Puts generated items where their names clash with nothing.
fn anonymous(items: Tokens) -> Tokens {
    quote! {
        const _: () = {
            use ::rustgo::__private::{self as __rustgo, Fallback as _};
            #items
        };
    }
}
