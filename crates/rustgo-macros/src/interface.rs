//! Exports a trait.
//!
//! Two hidden structs implement it: a proxy that calls a Go value, and an object that holds a Rust
//! value for Go.

use crate::attributes::{Options, label, take_options};
use crate::callback::MARKERS;
use crate::spelling::{bare, find_impl, mentions, respell};
use crate::{async_method, block, function};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{
    Attribute, Error, FnArg, GenericParam, Ident, ItemImpl, ItemTrait, Pat, ReturnType, Signature,
    TraitItem, TraitItemFn, Type, TypeParamBound, parse_quote,
};

/// A word has a bit for each.
const MAX_METHODS: usize = 64;

/// The code for one method.
struct Method {
    proxy: TokenStream,
    forwarder: TokenStream,
    record: TokenStream,
    /// Whether it takes a `&'static`, which Go could not pass to the forwarder.
    keeps_borrow: bool,
    awaits: bool,
}

pub fn expand(options: TokenStream, item: &mut ItemTrait) -> syn::Result<TokenStream> {
    // These must come off even if the trait is refused.
    let own_options: Vec<_> = item
        .items
        .iter_mut()
        .map(
            |item| {
                if let TraitItem::Fn(item) = item { take_options(&mut item.attrs) } else { None }
            },
        )
        .collect();
    let options = Options::parse(options)?;
    options.refuse_type_options()?;
    let supertraits = check(item)?;
    let can_forward = async_method::allow_dyn(item);
    let (name, rust) = (&item.ident, item.ident.unraw().to_string());

    let mut methods = Vec::new();
    for (item, own) in item.items.iter().zip(own_options) {
        let TraitItem::Fn(item) = item else {
            return Err(Error::new_spanned(item, "an exported trait can have only methods"));
        };
        match fault(&item.sig) {
            // Go never sees it, and the proxy has its default.
            Some(_) if item.default.is_some() && own.is_none() => {}
            Some(fault) => return Err(fault),
            None if methods.len() == MAX_METHODS => {
                let message =
                    format!("an exported trait has at most {MAX_METHODS} methods: split it");
                return Err(Error::new_spanned(&item.sig.ident, message));
            }
            None => methods.push(method(name, item, own, methods.len() as u32)?),
        }
    }
    let (proxies, records) =
        (methods.iter().map(|it| &it.proxy), methods.iter().map(|it| &it.record));

    let held = format_ident!("__RustgoHeld{rust}");
    let [is_send, is_sync] = ["Send", "Sync"].map(|it| supertraits.iter().any(|name| name == it));
    let (mut object, mut owner, mut ways) = (quote!(), quote!(__rustgo::Node::NONE), quote!());
    if can_forward && methods.iter().all(|it| !it.keeps_borrow && (is_send || !it.awaits)) {
        let forwarders = methods.iter().map(|it| &it.forwarder);
        let mut block: ItemImpl = parse_quote!(impl #name for #held { #(#forwarders)* });
        let schedule = options.schedule.map(|(word, span)| Ident::new(word, span));
        let exported = block::expand(quote!(#schedule), &mut block)?;
        let debug = debug(&held, &rust);
        object = quote! {
            #[repr(transparent)]
            struct #held(__rustgo::Held<dyn #name>);
            #debug
            #block
            #exported
        };
        owner = quote!(<#held as __rustgo::Type>::SHAPE);
        ways = quote! {
            const HAS_OBJECTS: bool = true;
            const HAS_COUNTED: bool = #is_sync || !__rustgo::Probe::<#held>::SEND;
            const IS_SEND: bool = __rustgo::Probe::<#held>::SEND;

            #[inline(always)]
            fn mark(__rustgo_value: *mut Self::Plain) -> *mut Self {
                __rustgo_value
            }

            fn forward(__rustgo_held: __rustgo::Held<Self::Plain>) -> __rustgo::Box<Self> {
                __rustgo::Box::new(#held(__rustgo_held))
            }

            fn give(__rustgo_held: __rustgo::Held<Self::Plain>, __rustgo_encoder: &mut __rustgo::Encoder) {
                __rustgo::Type::give(#held(__rustgo_held), __rustgo_encoder);
            }
        };
    }

    // An object may lack a marker that the trait does not imply, so such a type takes it as a Go value.
    let (send, sync) = (quote!(+ ::core::marker::Send), quote!(+ ::core::marker::Sync));
    let marked = [
        (quote!(), true),
        (quote!(#send #sync), is_send && is_sync),
        (send, is_send),
        (sync, is_sync),
    ];
    let impls =
        marked.iter().map(|(markers, implied)| pointers(name, markers, implied.then_some(&ways)));
    let debug = debug(&format_ident!("__RustgoProxy"), &rust);
    let label = label(&rust, &options, &item.attrs);
    Ok(crate::anonymous(quote! {
        #[doc(hidden)]
        pub struct __RustgoProxy(__rustgo::Implementor);
        #debug
        impl #name for __RustgoProxy { #(#proxies)* }
        #object
        #(#impls)*
        __rustgo::record!(__rustgo::Node::List(&[
            __rustgo::Node::Text("trait"),
            #label,
            __rustgo::Node::Text(""),
            __rustgo::Node::Int(1),
            __rustgo::Node::Int(0),
            #owner,
            __rustgo::Node::List(&[#(#records),*]),
        ]));
    }))
}

/// Returns the names of its supertraits, if the proxy has them all.
fn check(item: &ItemTrait) -> syn::Result<Vec<Ident>> {
    if let Some(parameter) = item.generics.params.first() {
        let message =
            "a generic trait cannot be exported: export one trait for each type that Go needs";
        return Err(Error::new_spanned(parameter, message));
    }
    if let Some(word) = &item.unsafety {
        let message = "an `unsafe` trait cannot be exported, as Go cannot keep its contract";
        return Err(Error::new_spanned(word, message));
    }
    let mut names = Vec::new();
    for bound in &item.supertraits {
        let TypeParamBound::Trait(bound) = bound else { continue };
        let name = bound.path.segments.last().map(|last| last.ident.clone());
        let known = |name: &Ident| {
            name == "Debug" || MARKERS.iter().any(|it| name == it) && name != "Sized"
        };
        let message = "an exported trait's supertraits can be `Send`, `Sync` and `Debug`: move this one's methods into it";
        names.push(name.filter(known).ok_or_else(|| Error::new_spanned(bound, message))?);
    }
    Ok(names)
}

/// Why a Go value cannot have this method.
fn fault(signature: &Signature) -> Option<Error> {
    let is_borrowed =
        signature.receiver().is_some_and(|it| matches!(bare(&it.ty), Type::Reference(_)));
    let awaited = async_method::find(signature, &result(signature)).map(|(_, output)| output);
    let is_generic =
        signature.generics.params.iter().any(|it| !matches!(it, GenericParam::Lifetime(_)))
            || awaited.is_none()
                && mentions(signature.generics.where_clause.to_token_stream(), "Self")
            || find_impl(&awaited.unwrap_or_else(|| result(signature))).is_some()
            || signature
                .inputs
                .iter()
                .any(|it| matches!(it, FnArg::Typed(it) if find_impl(&it.ty).is_some()));
    let message = "a method of an exported trait takes `&self` or `&mut self`, and is not generic: \
                   change this one, or give it a default body";
    (!is_borrowed || is_generic)
        .then(|| Error::new_spanned(&signature.ident, message))
        .or(function::check(signature).err())
}

fn result(signature: &Signature) -> Type {
    match &signature.output {
        ReturnType::Type(_, result) => (**result).clone(),
        ReturnType::Default => parse_quote!(()),
    }
}

fn method(
    owner: &Ident,
    item: &TraitItemFn,
    own: Option<TokenStream>,
    number: u32,
) -> syn::Result<Method> {
    let options = own.clone().map_or_else(|| Ok(Options::default()), Options::parse)?;
    let (mut signature, name) = (item.sig.clone(), &item.sig.ident);
    let (mut values, mut types, mut patterns, mut names) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (index, input) in signature.inputs.iter_mut().enumerate() {
        let FnArg::Typed(typed) = input else { continue };
        let value = format_ident!("__rustgo_value{index}");
        let pattern = std::mem::replace(&mut *typed.pat, parse_quote!(#value));
        names.push(if let Pat::Ident(it) = &pattern {
            it.ident.unraw().to_string()
        } else {
            String::new()
        });
        types.push(respell(&typed.ty, None));
        patterns.push(pattern);
        values.push(value);
    }
    let receiver = signature.receiver().expect("`fault` found one");
    let (form, output) = async_method::find(&signature, &result(&signature)).unzip();
    let (this, result) =
        (receiver.self_token, respell(&output.unwrap_or_else(|| result(&signature)), None));
    let borrow = match bare(&receiver.ty) {
        Type::Reference(reference) if reference.mutability.is_some() => quote!(&mut),
        _ => quote!(&),
    };
    let kept = |names: &'static [&str]| {
        item.attrs
            .iter()
            .filter(move |it: &&Attribute| names.iter().any(|name| it.path().is_ident(name)))
    };
    let conditions: TokenStream = kept(&["cfg"]).map(ToTokens::to_token_stream).collect();
    let lints: TokenStream = kept(&["allow", "warn"]).map(ToTokens::to_token_stream).collect();

    // SAFETY: Go serves this number with the signature in the record below.
    let call = match form {
        Some(form) => {
            let start = async_method::starter(form, &signature);
            quote!(unsafe { __rustgo::Pending::<(#(#types,)*), #result>::#start(&#this.0.value, #number, (#(#values,)*)) })
        }
        None => {
            quote!(unsafe { #this.0.value.call::<(#(#types,)*), #result>(#number, (#(#values,)*)) })
        }
    };
    let default = item.default.as_ref().map(|default| {
        (
            quote!(#this.0.optional >> #number & 1 != 0),
            quote!(#(let #patterns = #values;)* #default),
        )
    });
    let body = match (form, default) {
        (Some(form), default) => async_method::body(form, &signature, &call, default),
        (None, Some((has, default))) => quote!(if #has { return #call; } #default),
        (None, None) => call,
    };
    let task = form.map(|_| quote!(__rustgo::Node::Text("task")));
    let (label, optional) =
        (label(&name.unraw().to_string(), &options, &item.attrs), item.default.is_some());
    let own = own.map(|own| quote!(#[rustgo::export(#own)]));
    Ok(Method {
        awaits: form.is_some(),
        keeps_borrow: quote!(#(#types)*).to_string().replace(' ', "").contains("&'static"),
        proxy: quote!(#conditions #lints #signature { #body }),
        forwarder: quote!(#conditions #lints #own #signature { #owner::#name(#borrow *#this.0, #(#values),*) }),
        record: quote! {
            #conditions
            __rustgo::Node::List(&[
                #label,
                __rustgo::Node::Int(#number as u64),
                __rustgo::Node::Int(#optional as u64),
                __rustgo::Node::List(&[#(__rustgo::Node::Text(#names)),*]),
                __rustgo::Method::<(#(#types,)*), #result>::SHAPE,
                #task
            ])
        },
    })
}

fn debug(ty: &Ident, text: &str) -> TokenStream {
    quote! {
        impl ::core::fmt::Debug for #ty {
            fn fmt(&self, __rustgo_out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                __rustgo_out.write_str(#text)
            }
        }
    }
}

/// Makes types of the pointers to a `dyn` with `markers`. The `rustgo` crate has `Arc`, which only it may.
fn pointers(name: &Ident, markers: &TokenStream, ways: Option<&TokenStream>) -> TokenStream {
    let (rust, bounds) = (name.unraw().to_string(), quote!(#name #markers));
    let reference = |hold: &str, mutability: TokenStream| {
        let exclusive = !mutability.is_empty();
        quote! {
            // SAFETY: it borrows from the decoder or from a locked object, for no longer than the call.
            unsafe impl<'__rustgo: '__rustgo_a, '__rustgo_a> __rustgo::Type<'__rustgo> for &'__rustgo_a #mutability (dyn #bounds + '__rustgo_a) {
                const SHAPE: __rustgo::Node = __rustgo::trait_shape!(#hold, dyn #bounds, HAS_OBJECTS);

                #[inline(always)]
                unsafe fn decode(__rustgo_decoder: &mut __rustgo::Decoder) -> Self {
                    // SAFETY: the caller's promise.
                    unsafe { &#mutability *__rustgo::pointers::decode_reference::<dyn #bounds>(__rustgo_decoder, #exclusive) }
                }

                fn encode(&self, _: &mut __rustgo::Encoder) {
                    ::core::unreachable!("the generator allows this only as an argument")
                }
            }
        }
    };
    let references = [reference("ref trait", quote!()), reference("mut trait", quote!(mut))];
    quote! {
        // SAFETY: `ways` is empty, or is made from a transparent struct, of which rustc says whether it is `Send`.
        unsafe impl __rustgo::Interface for dyn #bounds {
            const ID: __rustgo::Node = __rustgo::Node::Text(::core::concat!(::core::module_path!(), "::", #rust));
            type Proxy = __RustgoProxy;
            type Plain = dyn #name;

            fn proxy(__rustgo_value: __rustgo::Implementor) -> __RustgoProxy {
                __RustgoProxy(__rustgo_value)
            }

            #[inline(always)]
            fn erase(__rustgo_proxy: *mut __RustgoProxy) -> *mut Self {
                __rustgo_proxy
            }

            #[inline(always)]
            fn unmark(__rustgo_value: *mut Self) -> *mut Self::Plain {
                __rustgo_value
            }

            #ways
        }

        // SAFETY: it travels as an owned value of the trait.
        unsafe impl __rustgo::Type<'_> for __rustgo::Box<dyn #bounds> {
            const SHAPE: __rustgo::Node = __rustgo::trait_shape!("owned trait", dyn #bounds, HAS_OBJECTS);

            unsafe fn decode(__rustgo_decoder: &mut __rustgo::Decoder) -> Self {
                // SAFETY: the caller's promise.
                unsafe { __rustgo::pointers::decode_box(__rustgo_decoder) }
            }

            fn encode(&self, _: &mut __rustgo::Encoder) {
                ::core::unreachable!("the generator allows no copy of an object")
            }

            fn give(self, __rustgo_encoder: &mut __rustgo::Encoder) {
                __rustgo::pointers::give_box(self, __rustgo_encoder);
            }
        }

        #(#references)*
    }
}
