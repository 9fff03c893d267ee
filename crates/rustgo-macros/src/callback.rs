//! Finds the funcs, iterators, streams and `impl` traits among a function's arguments.
//!
//! Stable Rust cannot implement `Fn` for a type, so these are recognised by how they are written,
//! and each func is wrapped in a closure.

use crate::one_way::{self, Way};
use crate::sequence::item_of;
use crate::shim::supported;
use crate::spelling::{Owner, bare, respell};
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{
    Error, GenericArgument, Generics, Path, PathArguments, PathSegment, ReturnType, TraitBound,
    Type, TypeParamBound, WherePredicate, parse_quote,
};

const HINT: &str = "no Go type for this: the traits that an argument can ask for are an exported one, `Fn`, `FnMut`, `FnOnce`, `Iterator`, `IntoIterator`, any of `Read`, `Write` and `Seek`, \
                    and `BufRead` without `Write`, each with `Send`, `Sync` and `'static`; otherwise name a type, such as `&str` or `Vec<T>`";

/// Markers that every callback has.
pub const MARKERS: [&str; 6] = ["Send", "Sync", "Unpin", "Sized", "UnwindSafe", "RefUnwindSafe"];

/// How to get an argument that holds callbacks.
pub struct Adapter {
    /// The type that Go's value becomes.
    pub taken: Type,
    /// Makes the argument from `value`, which has that type.
    pub argument: TokenStream,
}

pub struct Finder<'a> {
    pub generics: &'a Generics,
    pub owner: Option<&'a Owner<'a>>,
}

impl Finder<'_> {
    /// Returns `None` for a type without callbacks.
    pub fn adapt(&self, written: &Type, value: &TokenStream) -> syn::Result<Option<Adapter>> {
        if let Some(bounds) = self.bounds(written) {
            if is_exported_object(written, &bounds) {
                return Ok(None);
            }
            return self.callback(written, &bounds, false, value).map(Some);
        }
        if let Type::Reference(reference) = bare(written) {
            let mutability = &reference.mutability;
            let borrow = |Adapter { taken, argument }| Adapter {
                taken,
                argument: quote!(&#mutability #argument),
            };
            return Ok(self.adapt(&reference.elem, value)?.map(borrow));
        }
        let Some((container, inner)) = container(written) else { return Ok(None) };
        let item = quote!(__rustgo_item);
        Ok(match (container.as_str(), bare(inner)) {
            ("Box" | "Arc" | "Rc", _) => {
                let Some(bounds) = self.bounds(inner) else { return Ok(None) };
                if is_exported_object(inner, &bounds) {
                    return Ok(None);
                }
                let is_dyn = matches!(bare(inner), Type::TraitObject(_));
                let Adapter { taken, argument } = self.callback(inner, &bounds, is_dyn, value)?;
                let pointer = match container.as_str() {
                    "Box" => quote!(__rustgo::Box),
                    "Arc" => quote!(__rustgo::Arc),
                    _ => quote!(__rustgo::Rc),
                };
                let cast = self.cast(inner, written);
                Some(Adapter { taken, argument: quote!((#pointer::new(#argument) #cast)) })
            }
            ("Option", Type::Reference(reference)) => self.adapt(&reference.elem, &item)?.map(|Adapter { taken, argument }| {
                let borrow = if reference.mutability.is_some() { quote!(as_mut) } else { quote!(as_ref) };
                let cast = self.cast(&reference.elem, inner);
                Adapter {
                    taken: parse_quote!(::core::option::Option<#taken>),
                    argument: quote!(#value.map(|#item| #argument).#borrow().map(|#item| #item #cast)),
                }
            }),
            ("Option", _) => self.adapt(inner, &item)?.map(|Adapter { taken, argument }| Adapter {
                taken: parse_quote!(::core::option::Option<#taken>),
                argument: quote!(#value.map(|#item| #argument)),
            }),
            ("Vec", _) => self.adapt(inner, &item)?.map(|Adapter { taken, argument }| Adapter {
                taken: parse_quote!(__rustgo::Vec<#taken>),
                argument: quote!(#value.into_iter().map(|#item| #argument).collect::<__rustgo::Vec<_>>()),
            }),
            _ => None,
        })
    }

    /// Coerces to `pointer` if its target is a `dyn`.
    fn cast(&self, target: &Type, pointer: &Type) -> Option<TokenStream> {
        let pointer = respell(pointer, self.owner);
        matches!(bare(target), Type::TraitObject(_)).then(|| quote!(as #pointer))
    }

    /// The bounds of an `impl`, a `dyn`, or a type parameter.
    fn bounds(&self, written: &Type) -> Option<Vec<TypeParamBound>> {
        let name = match bare(written) {
            Type::ImplTrait(written) => return Some(written.bounds.iter().cloned().collect()),
            Type::TraitObject(written) => return Some(written.bounds.iter().cloned().collect()),
            Type::Path(path) => path.path.get_ident()?,
            _ => return None,
        };
        let parameter = self.generics.type_params().find(|parameter| parameter.ident == *name)?;
        let later = self.generics.where_clause.iter().flat_map(|clause| &clause.predicates).filter_map(|predicate| match predicate {
            WherePredicate::Type(predicate) if matches!(bare(&predicate.bounded_ty), Type::Path(path) if path.path.is_ident(name)) => {
                Some(&predicate.bounds)
            }
            _ => None,
        });
        Some(parameter.bounds.iter().chain(later.flatten()).cloned().collect())
    }

    /// `lasting` says whether it is `'static` when no lifetime is written.
    fn callback(
        &self,
        written: &Type,
        bounds: &[TypeParamBound],
        lasting: bool,
        value: &TokenStream,
    ) -> syn::Result<Adapter> {
        let lifetimes: Vec<_> = bounds
            .iter()
            .filter_map(
                |bound| if let TypeParamBound::Lifetime(name) = bound { Some(name) } else { None },
            )
            .collect();
        let kept = if lifetimes.is_empty() {
            lasting
        } else {
            lifetimes.iter().any(|lifetime| lifetime.ident == "static")
        };
        let traits = bounds.iter().filter_map(|bound| match bound {
            TypeParamBound::Trait(TraitBound { path, .. }) => path
                .segments
                .last()
                .filter(|last| !MARKERS.iter().any(|marker| last.ident == marker)),
            _ => None,
        });
        let traits: Vec<_> = traits.collect();

        let hold = |callback: TokenStream| {
            if kept {
                quote!({ #callback })
            } else {
                quote!(__rustgo::Lent::new(#callback, &__rustgo_this_call))
            }
        };
        if let Some(stream) = stream(&traits, kept, hold(value.clone())) {
            return Ok(stream);
        }
        if let [only] = traits[..]
            && let Some(item) =
                item_of(only).filter(|_| only.ident == "Iterator" || only.ident == "IntoIterator")
        {
            let mut item = respell(item, self.owner);
            let (held, each) = (hold(value.clone()), one_way::adapt_items(&mut item, Way::FromGo));
            let taken = parse_quote!(__rustgo::Sequence<#kept, #item>);
            return Ok(Adapter { taken, argument: quote!(#held #each) });
        }
        if let Some(path) = exported_trait(bounds) {
            let taken = quote_spanned!(written.span()=> __rustgo::Implements<dyn #path>);
            return Ok(Adapter { taken: Type::Verbatim(taken), argument: quote!({ #value.0 }) });
        }
        let signature = match traits[..] {
            [PathSegment { ident, arguments: PathArguments::Parenthesized(signature) }]
                if ["Fn", "FnMut", "FnOnce"].iter().any(|name| ident == name) =>
            {
                signature
            }
            _ => return Err(Error::new_spanned(written, HINT)),
        };
        let func = hold(quote!(#value.0));
        let types: Vec<_> =
            signature.inputs.iter().map(|input| respell(input, self.owner)).collect();
        let names: Vec<_> =
            (0..types.len()).map(|index| format_ident!("__rustgo_value{index}")).collect();
        let result = match &signature.output {
            ReturnType::Type(_, result) => respell(result, self.owner),
            ReturnType::Default => parse_quote!(()),
        };
        let (mut sent, mut got) = (types.clone(), result.clone());
        let passed = one_way::adapt_each(sent.iter_mut(), Way::ToGo, &names)
            .unwrap_or_else(|| names.iter().map(|name| quote!(#name)).collect());
        let made = one_way::adapt(&mut got, Way::FromGo, &quote!(__rustgo_answer));
        let (arguments, returned) = (supported(&parse_quote!((#(#sent,)*))), supported(&got));
        // SAFETY: Go made the callback from the shape of `taken`, which has this signature.
        let mut body =
            quote!(unsafe { __rustgo_callback.call::<#arguments, #returned>(0, (#(#passed,)*)) });
        if let Some(made) = made {
            body = quote!(let __rustgo_answer: #got = #body; #made);
        }
        Ok(Adapter {
            taken: Type::Verbatim(
                quote_spanned!(written.span()=> __rustgo::Func<#kept, (#(#sent,)*), #got>),
            ),
            argument: quote! {{
                let __rustgo_callback = #func;
                move |#(#names: #types),*| -> #result { #body }
            }},
        })
    }
}

/// The one trait among `bounds`, if it may be an exported one. rustc finds out whether it is.
fn exported_trait(bounds: &[TypeParamBound]) -> Option<&Path> {
    const OF_STD: &str = "Any BufRead Clone Copy Debug Default Display Eq Error Hash Iterator Ord Read Seek ToString Write";
    let name = |path: &Path| path.segments.last().map(|last| last.ident.to_string());
    let mut traits = bounds.iter().filter_map(|bound| match bound {
        TypeParamBound::Trait(TraitBound { path, .. })
            if !MARKERS.contains(&name(path)?.as_str()) =>
        {
            Some(path)
        }
        _ => None,
    });
    let (Some(only), None) = (traits.next(), traits.next()) else { return None };
    // A crate may have a trait of its own with such a name, and then writes a longer path.
    let is_ours = ["crate", "self", "super"].iter().any(|root| only.segments[0].ident == root);
    let is_of_std = !is_ours && OF_STD.split(' ').any(|known| name(only).as_deref() == Some(known));
    (!is_of_std && only.segments.last()?.arguments.is_none()).then_some(only)
}

/// Whether it is a `dyn` of such a trait. Pointers to that are types like any other.
fn is_exported_object(written: &Type, bounds: &[TypeParamBound]) -> bool {
    matches!(bare(written), Type::TraitObject(_)) && exported_trait(bounds).is_some()
}

/// Adapts `held` if `traits` are those of a stream.
fn stream(traits: &[&PathSegment], kept: bool, held: TokenStream) -> Option<Adapter> {
    let (mut methods, mut buffered) = (0u8, false);
    for wanted in traits {
        buffered |= wanted.ident == "BufRead";
        methods |= match wanted.ident.to_string().as_str() {
            "Read" | "BufRead" => 1,
            "Write" => 2,
            "Seek" => 4,
            _ => return None,
        };
    }
    // A buffer would have read past the place to write at.
    (methods != 0 && !(buffered && methods & 2 != 0)).then(|| Adapter {
        taken: parse_quote!(__rustgo::Stream<#kept, #methods>),
        argument: if buffered { quote!(__rustgo::BufReader::new(#held)) } else { held },
    })
}

/// Splits `Name<T>`.
fn container(written: &Type) -> Option<(String, &Type)> {
    let Type::Path(path) = bare(written) else { return None };
    let last = path.path.segments.last()?;
    let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
    let (Some(GenericArgument::Type(inner)), 1) = (arguments.args.first(), arguments.args.len())
    else {
        return None;
    };
    Some((last.ident.to_string(), inner))
}
