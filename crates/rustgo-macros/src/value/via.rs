//! Types that travel as another.
//!
//! Decoding cannot fail, so Go first has a shim of its own try the conversion.

use super::{Parts, Value};
use crate::attributes::Options;
use crate::shim::{Shim, shim, symbol};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{DeriveInput, Error, Type, parse_quote};

pub(super) fn expand(value: &Value, input: &DeriveInput, via: &Type) -> syn::Result<Parts> {
    if let Some(parameter) = input.generics.params.first() {
        return Err(Error::new_spanned(
            parameter,
            "a type with `via` cannot borrow: give it owned fields",
        ));
    }
    let ty = &value.ty;
    let [from, into, clone] = [
        quote_spanned!(via.span()=> __rustgo::convert::<#via, #ty>),
        quote_spanned!(via.span()=> <#ty as ::core::convert::Into<#via>>::into),
        quote_spanned!(via.span()=> <#ty as ::core::clone::Clone>::clone),
    ];
    let symbol =
        symbol(&format!("convert_{}", value.name), &input.to_token_stream(), &Options::default());
    let trial = shim(&Shim {
        symbol: &symbol,
        taken: vec![parse_quote!(__rustgo::Returned<#via>)],
        call: quote!(#from(__rustgo_argument0.0).map(|_| __rustgo::String::new())),
        result: &parse_quote!(::core::result::Result<__rustgo::String, __rustgo::String>),
        closes: false,
        loops: false,
    });
    let items = quote! {
        unsafe fn decode(__rustgo_decoder: &mut __rustgo::Decoder) -> Self {
            const _: () = { #trial };
            // SAFETY: the caller's promise, and the generator lets no such type borrow.
            #from(unsafe { <#via as __rustgo::Type<'static>>::decode(__rustgo_decoder) })
                .expect("`try_from` refused a value that it had just accepted")
        }

        fn encode(&self, __rustgo_encoder: &mut __rustgo::Encoder) {
            <Self as __rustgo::Type>::give(#clone(self), __rustgo_encoder);
        }

        fn give(self, __rustgo_encoder: &mut __rustgo::Encoder) {
            <#via as __rustgo::Type>::give(#into(self), __rustgo_encoder);
        }
    };
    let description = quote!(<#via as __rustgo::Type>::SHAPE, __rustgo::Node::Text(#symbol));
    Ok(Parts { tag: "via", description, items })
}
