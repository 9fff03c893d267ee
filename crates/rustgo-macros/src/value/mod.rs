//! Exports a struct or enum, which Go gets by value.
//!
//! The attribute only hands over to a derive, because that sees the item after `#[cfg]` has removed
//! fields and variants.

mod fields;
mod unit;
mod via;

use crate::attributes::{HELPER, Options, label, take_options};
use crate::spelling::{Owner, lifetimes, respell};
use crate::{shim, standard};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::{
    Attribute, Data, DeriveInput, Error, Field, GenericParam, Ident, Item, Meta, Token, Type,
    parse_quote,
};

/// Turns the attributes on a struct or enum into the derive and its helpers.
pub fn delegate(options: TokenStream, item: &mut Item) {
    let helper = Ident::new(HELPER, Span::call_site());
    let rename = |attributes: &mut Vec<Attribute>| {
        if let Some(options) = take_options(attributes) {
            attributes.push(parse_quote!(#[#helper(#options)]));
        }
    };
    let attributes = match item {
        Item::Struct(item) => {
            item.fields.iter_mut().for_each(|field| rename(&mut field.attrs));
            // Fields in Go's order let a struct of numbers cross without being converted.
            let may_set_repr = |attribute: &Attribute| {
                attribute.path().is_ident("repr")
                    || attribute.path().is_ident("cfg_attr")
                        && attribute.to_token_stream().to_string().contains("repr")
            };
            let is_converted = Options::parse(options.clone()).is_ok_and(|it| it.via.is_some());
            if !is_converted && !item.attrs.iter().any(may_set_repr) {
                item.attrs.push(parse_quote!(#[repr(C)]));
            }
            &mut item.attrs
        }
        Item::Enum(item) => {
            for variant in &mut item.variants {
                rename(&mut variant.attrs);
                variant.fields.iter_mut().for_each(|field| rename(&mut field.attrs));
            }
            &mut item.attrs
        }
        _ => return,
    };
    attributes.splice(
        ..0,
        [parse_quote!(#[derive(::rustgo::__private::Export)]), parse_quote!(#[#helper(#options)])],
    );
}

/// What differs between the kinds of value.
struct Parts {
    tag: &'static str,
    /// The end of the record.
    description: TokenStream,
    /// The items of the `Type` impl, `SHAPE` aside.
    items: TokenStream,
}

/// A struct or enum, as its parts need it.
struct Value<'a> {
    /// Its type, with lifetimes to be inferred.
    ty: Type,
    /// The words in its `repr` attributes.
    repr: Vec<Ident>,
    /// Whether its own lifetimes cover the borrows of all its fields.
    bounded: bool,
    name: &'a Ident,
}

impl Value<'_> {
    /// An expression that decodes a field.
    fn decode(&self, ty: &Type) -> TokenStream {
        let named = lifetimes(ty);
        if self.bounded || !named.is_empty() && named.iter().all(|lifetime| lifetime != "static") {
            // SAFETY: fields are decoded in Go's order, and rustc bounds this one's borrows.
            quote!(unsafe { <#ty as __rustgo::Type<'__rustgo>>::decode(__rustgo_decoder) })
        } else {
            // SAFETY: fields are decoded in Go's order, and what this one borrows is never freed:
            // where it would be, the generator refuses the type.
            quote!(__rustgo_decoder.unbounded(|__rustgo_decoder| unsafe { <#ty as __rustgo::Type<'static>>::decode(__rustgo_decoder) }))
        }
    }

    /// A field's type, as it is spelt outside the impl.
    fn outside(&self, field: &Field) -> Type {
        respell(&field.ty, Some(&Owner { self_type: &self.ty, implemented: None }))
    }
}

/// The options of a type, field or variant.
fn own_options(attributes: &[Attribute]) -> syn::Result<Options> {
    let mut options = Options::default();
    if let Some(attribute) = attributes.iter().find(|attribute| attribute.path().is_ident(HELPER)) {
        options = Options::parse(attribute.meta.require_list()?.tokens.clone())?;
    }
    options.refuse_schedule().map(|()| options)
}

/// The label of a field or variant.
fn part_label(name: &str, attributes: &[Attribute]) -> syn::Result<TokenStream> {
    let options = own_options(attributes)?;
    options.refuse_type_options().map(|()| label(name, &options, attributes))
}

fn repr(attributes: &[Attribute]) -> syn::Result<Vec<Ident>> {
    let mut words = Vec::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("repr")) {
        let metas = attribute.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)?;
        words.extend(metas.iter().filter_map(|meta| meta.path().get_ident().cloned()));
    }
    Ok(words)
}

fn parts(value: &Value, data: &Data) -> syn::Result<Parts> {
    let name = value.name;
    Ok(match data {
        Data::Struct(data) => fields::structure(value, &data.fields)?,
        Data::Enum(data) if data.variants.is_empty() => {
            return Err(Error::new_spanned(name, "an enum without variants cannot be exported"));
        }
        Data::Enum(data)
            if data.variants.iter().all(|variant| matches!(variant.fields, syn::Fields::Unit)) =>
        {
            unit::expand(value, data)?
        }
        Data::Enum(data) => fields::union(value, data)?,
        Data::Union(_) => return Err(Error::new_spanned(name, "a union cannot be exported")),
    })
}

pub fn derive(input: &DeriveInput) -> syn::Result<TokenStream> {
    if let Some(parameter) = input
        .generics
        .params
        .iter()
        .find(|parameter| !matches!(parameter, GenericParam::Lifetime(_)))
    {
        return Err(Error::new_spanned(
            parameter,
            "a generic type cannot be exported: export one type for each that Go needs",
        ));
    }
    let (name, rust) = (&input.ident, input.ident.unraw().to_string());
    let (generics, arguments, conditions) = input.generics.split_for_impl();
    let own: Vec<_> = input.generics.lifetimes().collect();
    let own_names = own.iter().map(|parameter| &parameter.lifetime);

    // If its own lifetimes cover its borrows, rustc checks that Go's memory outlives them. If not,
    // the generator refuses it as an argument should it borrow anything.
    let all_fields: Vec<&Field> = match &input.data {
        Data::Struct(data) => data.fields.iter().collect(),
        Data::Enum(data) => data.variants.iter().flat_map(|variant| &variant.fields).collect(),
        Data::Union(_) => Vec::new(),
    };
    let bounded = !own.is_empty()
        && !all_fields
            .iter()
            .flat_map(|field| lifetimes(&field.ty))
            .any(|lifetime| lifetime == "static");
    let value = Value {
        ty: respell(&parse_quote!(#name #arguments), None),
        repr: repr(&input.attrs)?,
        bounded,
        name,
    };
    let options = own_options(&input.attrs)?;
    let Parts { tag, description, items } = match &options.via {
        Some(via) => via::expand(&value, input, via)?,
        None => parts(&value, &input.data)?,
    };
    let (label, ty) = (label(&rust, &options, &input.attrs), &value.ty);
    let threads = shim::threads(ty);
    let borrowing = all_fields.iter().filter(|_| bounded);
    let lends = crate::awaited::lends(borrowing.map(|field| value.outside(field)));
    let methods =
        standard::expand(&options.traits, &input.generics, &parse_quote!(#name #arguments))?;
    let symbol =
        shim::symbol(&format!("display_{rust}"), &input.to_token_stream(), &Options::default());
    let display = shim::shim(&shim::Shim {
        symbol: &symbol,
        taken: vec![parse_quote!(__rustgo::Returned<#ty>)],
        call: quote!(::core::result::Result::Ok(__rustgo::Probe::<#ty>::display(&__rustgo_argument0.0))),
        result: &parse_quote!(::core::result::Result<__rustgo::String, ::core::convert::Infallible>),
        closes: false,
        loops: false,
    });
    Ok(crate::anonymous(quote! {
        impl #generics __rustgo::Exported for #name #arguments #conditions {}

        // SAFETY: the record below and the items are made from the same fields and variants.
        unsafe impl<'__rustgo: #(#own_names)+*, #(#own),*> __rustgo::Type<'__rustgo> for #name #arguments #conditions {
            const SHAPE: __rustgo::Node = __rustgo::Node::List(&[
                __rustgo::Node::Text("named"),
                __rustgo::Node::Text(::core::concat!(::core::module_path!(), "::", #rust)),
                #threads,
                #lends,
            ]);
            #items
        }

        #display
        #methods
        __rustgo::record!(__rustgo::Node::List(&[
            __rustgo::Node::Text(#tag),
            #label,
            __rustgo::Node::Text(#symbol),
            __rustgo::Node::Int(#bounded as u64),
            __rustgo::Node::Int(__rustgo::Probe::<#ty>::DROPS as u64),
            #description
        ]));
    }))
}
