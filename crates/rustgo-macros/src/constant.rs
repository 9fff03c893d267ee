//! Writes the record of a constant.

use crate::attributes::{Options, label};
use crate::spelling::{Owner, respell};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Ident, Type};

pub fn expand(
    options: &Options,
    attributes: &[Attribute],
    name: &Ident,
    written: &Type,
    owner: Option<&Owner>,
) -> syn::Result<TokenStream> {
    options.refuse_schedule()?;
    options.refuse_type_options()?;
    let label = label(&name.unraw().to_string(), options, attributes);
    let (ty, path, owner) =
        (respell(written, owner), Owner::path(owner, name), Owner::shape(owner));
    let value = quote_spanned!(written.span()=> __rustgo::Literal::describe::<#ty>(#path));
    Ok(crate::anonymous(quote! {
        __rustgo::record!(__rustgo::Node::List(&[
            __rustgo::Node::Text("const"),
            #label,
            #owner,
            <#ty as __rustgo::Type>::SHAPE,
            #value,
        ]));
    }))
}
