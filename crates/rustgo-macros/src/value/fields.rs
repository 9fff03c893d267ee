//! Structs, and enums with fields. Their fields travel one after the other.

use super::{Parts, Value, part_label};
use crate::spelling::lifetimes;
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{DataEnum, Error, Fields, Member, Visibility};

/// A struct with more fields than this never travels as those.
const MAX_SPREAD_FIELDS: usize = 8;

/// A struct, or one variant of an enum.
struct Case<'a> {
    path: TokenStream,
    /// The number that comes before a variant's fields.
    index: Option<u32>,
    fields: &'a Fields,
}

pub(super) fn structure(value: &Value, fields: &Fields) -> syn::Result<Parts> {
    if let Some(packed) = value.repr.iter().find(|word| *word == "packed") {
        return Err(Error::new_spanned(packed, "a packed struct cannot be exported"));
    }
    let only = fields.iter().next().filter(|field| fields.len() == 1 && field.ident.is_none());
    if let Some(field) =
        fields.iter().find(|field| only.is_none() && !matches!(field.vis, Visibility::Public(_)))
    {
        let at = field.ident.as_ref().map_or(field.ty.to_token_stream(), ToTokens::to_token_stream);
        let hint = "Go gets a copy of an exported struct, so every field must be `pub`; \
                    to keep it private, put `#[rustgo::export]` only on the type's `impl` block, which makes it an object";
        return Err(Error::new_spanned(at, hint));
    }

    let mut items = codec(value, &[Case { path: quote!(Self), index: None, fields }]);
    if !value.repr.is_empty() && value.repr.iter().all(|word| word == "C" || word == "transparent")
    {
        items.extend(flat(value, fields));
    }
    let Some(only) = only else {
        if fields.len() <= MAX_SPREAD_FIELDS {
            items.extend(spread(value, fields));
        }
        return Ok(Parts { tag: "struct", description: describe(value, fields)?, items });
    };

    let (inner, outside) = (&only.ty, value.outside(only));
    let ways = quote!(__rustgo::Newtype::<Self, #inner>);
    items.extend(quote! {
        const PASS: __rustgo::Pass = #ways::PASS;
        const LEAF: __rustgo::Leaf = #ways::LEAF;
        const LITERAL: __rustgo::Literal = __rustgo::Literal::wrapping::<Self, #inner>();

        #[inline(always)]
        unsafe fn check(__rustgo_words: [u64; 2]) -> ::core::result::Result<(), __rustgo::Refusal> {
            // SAFETY: the caller's promise, as `PASS` is `Newtype`'s.
            unsafe { #ways::check(__rustgo_words) }
        }

        #[inline(always)]
        unsafe fn from_words(__rustgo_words: [u64; 2]) -> Self {
            // SAFETY: the caller's promise, as `check` is `Newtype`'s.
            unsafe { #ways::from_words(__rustgo_words, Self) }
        }

        #[inline(always)]
        fn put(self, __rustgo_output: &mut __rustgo::Output) {
            #ways::put(self, |__rustgo_value| &__rustgo_value.0, __rustgo_output);
        }
    });
    Ok(Parts { tag: "newtype", description: quote!(<#outside as __rustgo::Type>::SHAPE), items })
}

pub(super) fn union(value: &Value, data: &DataEnum) -> syn::Result<Parts> {
    let (mut cases, mut variants) = (Vec::new(), Vec::new());
    for (index, variant) in (0..).zip(&data.variants) {
        let name = &variant.ident;
        let (label, fields) = (
            part_label(&name.unraw().to_string(), &variant.attrs)?,
            describe(value, &variant.fields)?,
        );
        variants.push(quote!(__rustgo::Node::List(&[#label, #fields])));
        cases.push(Case { path: quote!(Self::#name), index: Some(index), fields: &variant.fields });
    }
    Ok(Parts {
        tag: "union",
        description: quote!(__rustgo::Node::List(&[#(#variants),*])),
        items: codec(value, &cases),
    })
}

fn describe(value: &Value, fields: &Fields) -> syn::Result<TokenStream> {
    let mut nodes = Vec::new();
    for (field, member) in fields.iter().zip(fields.members()) {
        let name = match member {
            Member::Named(name) => name.unraw().to_string(),
            Member::Unnamed(number) => number.index.to_string(),
        };
        let (label, ty) = (part_label(&name, &field.attrs)?, value.outside(field));
        nodes.push(quote!(__rustgo::Node::List(&[#label, <#ty as __rustgo::Type>::SHAPE])));
    }
    Ok(quote!(__rustgo::Node::List(&[#(#nodes),*])))
}

/// The items for a struct that Go may lay out alike. Copies in bulk would bypass a destructor.
fn flat(value: &Value, fields: &Fields) -> TokenStream {
    let (types, members): (Vec<_>, Vec<_>) =
        (fields.iter().map(|field| &field.ty).collect(), fields.members().collect());
    let ty = &value.ty;
    quote! {
        const FLAT: ::core::option::Option<__rustgo::Flat> = if __rustgo::Probe::<#ty>::DROPS {
            ::core::option::Option::None
        } else {
            __rustgo::Flat::fields(&[#(<#types as __rustgo::Type>::FLAT),*])
        };

        #[inline(always)]
        unsafe fn check_flat(__rustgo_value: *const Self) -> ::core::result::Result<(), __rustgo::Refusal> {
            // SAFETY: a flat struct has Go's layout, so each field is a Go value of its type.
            #(unsafe { <#types as __rustgo::Type>::check_flat(&raw const (*__rustgo_value).#members) }?;)*
            ::core::result::Result::Ok(())
        }

        #[inline(always)]
        fn saturate(&mut self) {
            #(<#types as __rustgo::Type>::saturate(&mut self.#members);)*
        }
    }
}

/// The items for a struct whose fields may travel as arguments and results do.
fn spread(value: &Value, fields: &Fields) -> TokenStream {
    let (types, members): (Vec<_>, Vec<_>) =
        (fields.iter().map(|field| &field.ty).collect(), fields.members().collect());
    let (ty, own) = (&value.ty, quote!(<Self as __rustgo::Type<'__rustgo>>));
    quote! {
        const FIELDS: __rustgo::Fields = __rustgo::Fields::passed(#own::FLAT, &[#(<#types as __rustgo::Type>::PASS),*]);
        const LEAF: __rustgo::Leaf = __rustgo::Fields::leaf::<Self>(
            #own::FLAT,
            __rustgo::Probe::<#ty>::DROPS,
            &[#((<#types as __rustgo::Type>::PASS, <#types as __rustgo::Type>::LEAF)),*],
        );

        #[inline(always)]
        unsafe fn check_fields(__rustgo_words: &mut __rustgo::FieldWords) -> ::core::result::Result<(), __rustgo::Refusal> {
            // SAFETY: Go passed the fields in this order.
            #(unsafe { __rustgo_words.check::<#types>() }?;)*
            ::core::result::Result::Ok(())
        }

        #[inline(always)]
        unsafe fn from_fields(__rustgo_words: &mut __rustgo::FieldWords) -> Self {
            // SAFETY: they are taken in the order in which they were checked.
            Self { #(#members: unsafe { __rustgo_words.take::<#types>() }),* }
        }

        #[inline(always)]
        fn put(self, __rustgo_output: &mut __rustgo::Output) {
            if const { ::core::matches!(#own::LEAF, __rustgo::Leaf::Fields(_)) } {
                let __rustgo_value = ::core::mem::ManuallyDrop::new(self);
                // SAFETY: each field is read once, and the struct has no destructor of its own.
                #(<#types as __rustgo::Type>::put(unsafe { ::core::ptr::read(&__rustgo_value.#members) }, __rustgo_output);)*
            } else {
                __rustgo::Fields::put_whole(self, __rustgo_output);
            }
        }
    }
}

fn codec(value: &Value, cases: &[Case]) -> TokenStream {
    let ty = &value.ty;
    let (mut decode, mut encode, mut give) = (Vec::new(), Vec::new(), Vec::new());
    for (position, Case { path, index, fields }) in cases.iter().enumerate() {
        let (types, members): (Vec<_>, Vec<_>) =
            (fields.iter().map(|field| &field.ty).collect(), fields.members().collect());
        let names: Vec<_> =
            (0..types.len()).map(|index| format_ident!("__rustgo_field{index}")).collect();
        let number = if position + 1 == cases.len() { quote!(_) } else { quote!(#index) };
        let values = types.iter().map(|ty| value.decode(ty));
        decode.push(quote!(#number => #path { #(#members: #values),* }));

        let pattern = quote!(#path { #(#members: #names),* });
        let tag = index.map(|index| quote!(__rustgo::Type::give(#index, __rustgo_encoder);));
        encode.push(quote!(#pattern => { #tag #(<#types as __rustgo::Type>::encode(#names, __rustgo_encoder);)* }));
        // SAFETY: each field is read once, out of a `ManuallyDrop`.
        give.push(quote!(#pattern => { #tag #(<#types as __rustgo::Type>::give(unsafe { ::core::ptr::read(#names) }, __rustgo_encoder);)* }));
    }
    let number = if cases[0].index.is_some() {
        // SAFETY: Go writes a variant's number before its fields.
        quote!(unsafe { <u32 as __rustgo::Type>::decode(__rustgo_decoder) })
    } else {
        quote!(0)
    };
    let all: Vec<_> = cases.iter().flat_map(|case| case.fields).map(|field| &field.ty).collect();
    // A type can hold itself only through memory that it owns or borrows. One that is not `Send`
    // must stay on this thread, and so on this stack.
    let borrows = all.iter().any(|ty| !lifetimes(ty).is_empty());
    let recurses = quote! {
        const { __rustgo::Probe::<Self>::SEND && (#borrows || ::core::mem::needs_drop::<Self>()) && __rustgo::may_recurse(&[#(<#all as __rustgo::Type>::SHAPE),*]) }
    };
    // Runs `step` one level down, or else `again` on a new stack.
    let nested = |coder: TokenStream, again: TokenStream, step: TokenStream| {
        quote! {
            if #recurses && !__rustgo::Nests::enter(#coder) {
                return __rustgo::Nests::elsewhere(#coder, move |#coder| #again);
            }
            let __rustgo_done = #step;
            if #recurses {
                __rustgo::Nests::leave(#coder);
            }
            __rustgo_done
        }
    };
    let decode = nested(
        quote!(__rustgo_decoder),
        // SAFETY: the caller's promise, as nothing has been read.
        quote!(unsafe { <Self as __rustgo::Type<'__rustgo>>::decode(__rustgo_decoder) }),
        quote!({ let __rustgo_number: u32 = #number; match __rustgo_number { #(#decode),* } }),
    );
    let encode = nested(
        quote!(__rustgo_encoder),
        quote!(<Self as __rustgo::Type>::encode(self, __rustgo_encoder)),
        quote!(match self { #(#encode)* }),
    );
    let give = nested(
        quote!(__rustgo_encoder),
        quote!(<Self as __rustgo::Type>::give(self, __rustgo_encoder)),
        // A pattern that moved the fields would not compile for a type with a destructor.
        quote!(match &*::core::mem::ManuallyDrop::new(self) { #(#give)* }),
    );
    quote! {
        unsafe fn decode(__rustgo_decoder: &mut __rustgo::Decoder) -> Self {
            #decode
        }

        fn encode(&self, __rustgo_encoder: &mut __rustgo::Encoder) {
            #encode
        }

        fn give(self, __rustgo_encoder: &mut __rustgo::Encoder) {
            if __rustgo::Probe::<#ty>::DROPS {
                return <Self as __rustgo::Type>::encode(&self, __rustgo_encoder);
            }
            #give
        }
    }
}
