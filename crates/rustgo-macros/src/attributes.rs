//! The attribute's options, and the other attributes that matter to Go.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::spanned::Spanned;
use syn::{Attribute, Ident, LitStr, Meta, Path, Type};

/// The attribute that carries options to the derive.
pub const HELPER: &str = "rustgo_export";

/// What is written in `#[rustgo::export(…)]`.
#[derive(Clone, Default)]
pub struct Options {
    pub name: Option<LitStr>,
    /// `blocking` or `brief`, and where it is written.
    pub schedule: Option<(&'static str, Span)>,
    /// The type that it travels as.
    pub via: Option<Type>,
    /// The traits that Go gets a method for.
    pub traits: Vec<Ident>,
    /// Why a function is exported, unless it is because its author wrote it.
    pub role: Option<&'static str>,
}

impl Options {
    pub fn parse(tokens: TokenStream) -> syn::Result<Options> {
        let mut options = Options::default();
        let parser = syn::meta::parser(|meta| {
            if meta.path.is_ident("name") {
                let name: LitStr = meta.value()?.parse()?;
                if name.value().is_empty() {
                    return Err(syn::Error::new(name.span(), "a Go name cannot be empty"));
                }
                if options.name.replace(name).is_some() {
                    return Err(meta.error("`name` is given twice"));
                }
            } else if let Some(word) =
                ["blocking", "brief"].into_iter().find(|word| meta.path.is_ident(word))
            {
                if options.schedule.replace((word, meta.path.span())).is_some() {
                    return Err(meta.error("give only one of `blocking` and `brief`"));
                }
            } else if meta.path.is_ident("via") {
                if options.via.replace(meta.value()?.parse()?).is_some() {
                    return Err(meta.error("`via` is given twice"));
                }
            } else if let Some(name) =
                meta.path.get_ident().filter(|name| crate::standard::is_known(name))
            {
                if options.traits.contains(name) {
                    return Err(meta.error(format!("`{name}` is given twice")));
                }
                options.traits.push(name.clone());
            } else {
                return Err(meta.error(
                    "unknown option: expected `name = \"…\"`, `blocking`, `brief`, `via = …`, `Display`, `PartialEq` or `Ord`",
                ));
            }
            Ok(())
        });
        parser.parse2(tokens)?;
        Ok(options)
    }

    pub fn refuse_schedule(&self) -> syn::Result<()> {
        self.schedule.map_or(Ok(()), |(word, span)| {
            Err(syn::Error::new(span, format!("only functions can be `{word}`")))
        })
    }

    pub fn refuse_via(&self) -> syn::Result<()> {
        let message = "`via` goes on a struct or enum";
        self.via.as_ref().map_or(Ok(()), |via| Err(syn::Error::new_spanned(via, message)))
    }

    /// Refuses the options that only a type can have.
    pub fn refuse_type_options(&self) -> syn::Result<()> {
        self.refuse_via()?;
        self.traits.first().map_or(Ok(()), |name| {
            Err(syn::Error::new(
                name.span(),
                format!("`{name}` goes on a struct, an enum or an `impl` block"),
            ))
        })
    }

    /// The Go name that was asked for, or an empty string.
    pub fn go_name(&self) -> String {
        self.name.as_ref().map(LitStr::value).unwrap_or_default()
    }
}

pub fn is_export(path: &Path) -> bool {
    let names: Vec<_> = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
    names == ["rustgo", "export"] || names == ["export"]
}

/// Removes each `#[rustgo::export]` from a method, field or variant, and returns their options.
pub fn take_options(attributes: &mut Vec<Attribute>) -> Option<TokenStream> {
    let taken = attributes.extract_if(.., |attribute| is_export(attribute.path()));
    let options = taken.map(|attribute| match attribute.meta {
        Meta::Path(_) => TokenStream::new(),
        Meta::List(list) => list.tokens,
        // Not an option, so it is reported as such.
        Meta::NameValue(pair) => quote!(#pair),
    });
    options.reduce(|first, second| {
        let is_open = first.clone().into_iter().last().is_some_and(|last| last.to_string() != ",");
        if is_open { quote!(#first, #second) } else { quote!(#first #second) }
    })
}

/// The part of a record that every named thing has: its Rust name, its Go name, why it is deprecated,
/// and its doc comment.
pub fn label(rust: &str, options: &Options, attributes: &[Attribute]) -> TokenStream {
    let go = options.go_name();
    let docs = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => Some(&pair.value),
        _ => None,
    });
    let deprecated = attributes.iter().find(|attribute| attribute.path().is_ident("deprecated"));
    let deprecated = deprecated
        .map(deprecation)
        .map_or(quote!(__rustgo::Node::NONE), |note| quote!(__rustgo::Node::Text(#note)));
    quote! {
        __rustgo::Node::List(&[
            __rustgo::Node::Text(::core::module_path!()),
            __rustgo::Node::Text(#rust),
            __rustgo::Node::Text(#go),
            #deprecated,
            #(__rustgo::Node::Text(#docs)),*
        ])
    }
}

/// The text of a `#[deprecated]`. rustc reports one that is malformed.
fn deprecation(attribute: &Attribute) -> String {
    let mut note = match &attribute.meta {
        Meta::NameValue(pair) => syn::parse2::<LitStr>(pair.value.to_token_stream()).ok(),
        Meta::Path(_) | Meta::List(_) => None,
    };
    let mut since = None;
    let _ = attribute.parse_nested_meta(|meta| {
        *if meta.path.is_ident("since") { &mut since } else { &mut note } =
            meta.value()?.parse()?;
        Ok(())
    });
    let note = note.map_or("do not use it.".into(), |note| note.value());
    since.map_or(note.clone(), |since| format!("since {}, {note}", since.value()))
}
