//! Enums without fields, which travel as their discriminants.

use super::{Parts, Value, part_label};
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{DataEnum, Error};

pub(super) fn expand(value: &Value, data: &DataEnum) -> syn::Result<Parts> {
    let integer = value.repr.iter().find(|word| word.to_string().starts_with(['u', 'i']));
    if let Some(wide) = integer.filter(|word| word.to_string().ends_with("128")) {
        return Err(Error::new_spanned(
            wide,
            "Go has no 128-bit integers: use a `repr` of at most 64 bits",
        ));
    }
    // A `usize` would be checked and saturated, but discriminants are only compared.
    let repr =
        integer.filter(|word| *word != "usize").cloned().unwrap_or_else(|| format_ident!("isize"));
    let (name, repr_name) = (value.name, repr.to_string());
    let variants: Vec<_> = data.variants.iter().map(|variant| &variant.ident).collect();
    let labels = data
        .variants
        .iter()
        .map(|variant| part_label(&variant.ident.unraw().to_string(), &variant.attrs));
    let labels = labels.collect::<syn::Result<Vec<_>>>()?;
    let (last, others) = variants.split_last().expect("the enum has variants");

    let description = quote! {
        __rustgo::Node::Text(#repr_name),
        __rustgo::Node::List(&[#(__rustgo::Node::List(&[#labels, __rustgo::Node::Int(#name::#variants as #repr as u64)])),*]),
    };
    let discriminant = quote!(match self { #(Self::#variants => Self::#variants as #repr),* });
    let items = quote! {
        const PASS: __rustgo::Pass = __rustgo::Pass::Word { checked: true };
        const LEAF: __rustgo::Leaf = __rustgo::Leaf::Word;
        // SAFETY: an enum without fields is only its discriminant, of at most 64 bits.
        const LITERAL: __rustgo::Literal = __rustgo::Literal::Variant(&[#(unsafe { __rustgo::Literal::bits(&Self::#variants) }),*]);

        #[inline(always)]
        unsafe fn check([__rustgo_word, _]: [u64; 2]) -> ::core::result::Result<(), __rustgo::Refusal> {
            #(if __rustgo_word == Self::#variants as #repr as u64 {
                return ::core::result::Result::Ok(());
            })*
            ::core::result::Result::Err(__rustgo::Reason::Variant.with(__rustgo_word))
        }

        #[inline(always)]
        unsafe fn from_words([__rustgo_word, _]: [u64; 2]) -> Self {
            #(if __rustgo_word == Self::#others as #repr as u64 {
                return Self::#others;
            })*
            Self::#last
        }

        #[inline]
        unsafe fn decode(__rustgo_decoder: &mut __rustgo::Decoder) -> Self {
            // SAFETY: a discriminant is next, and this `from_words` is sound for any word.
            unsafe { <Self as __rustgo::Type>::from_words([<#repr as __rustgo::Type>::decode(__rustgo_decoder) as u64, 0]) }
        }

        #[inline]
        fn encode(&self, __rustgo_encoder: &mut __rustgo::Encoder) {
            __rustgo::Type::give(#discriminant, __rustgo_encoder);
        }

        #[inline(always)]
        fn put(self, __rustgo_output: &mut __rustgo::Output) {
            __rustgo::Type::put(#discriminant, __rustgo_output);
        }
    };
    Ok(Parts { tag: "enum", description, items })
}
