//! Writes the shim and the record of a function or method.

use crate::attributes::{Options, label};
use crate::spelling::{Owner, bare, respell};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{Attribute, Error, FnArg, Pat, ReturnType, Signature, Type, parse_quote};

/// Keeps an entry within the 64 words of the contract.
const MAX_ARGUMENTS: usize = 48;
/// Beside its arguments a shim may take three pointers to results, a message's two words, and `out`.
const OTHER_WORDS: usize = 6;

struct Argument {
    /// Its name, or an empty string for a pattern.
    name: String,
    /// The type that Go's value becomes.
    taken: Type,
}

pub fn expand(
    options: &Options,
    attributes: &[Attribute],
    signature: &Signature,
    owner: Option<&Owner>,
) -> syn::Result<TokenStream> {
    check(signature)?;
    let arguments = signature
        .inputs
        .iter()
        .map(|input| argument(input, owner))
        .collect::<syn::Result<Vec<_>>>()?;
    let result = match &signature.output {
        ReturnType::Type(_, written) if !matches!(bare(written), Type::Never(_)) => {
            respell(written, owner)
        }
        _ => parse_quote!(()),
    };

    let name = &signature.ident;
    let callee = match owner {
        None => quote!(#name),
        Some(Owner { self_type, implemented }) => {
            let self_type = respell(self_type, None);
            let implemented = implemented.iter();
            quote!(<#self_type #(as #implemented)*>::#name)
        }
    };
    let symbol =
        symbol(&name.unraw().to_string(), &quote!(#callee #(#attributes)* #signature), options);
    let closes = name == "close"
        && signature.receiver().is_some_and(|receiver| receiver.reference.is_none());
    let shim = shim(&symbol, &callee, &arguments, &result, closes);

    let label = label(&name.unraw().to_string(), options, attributes);
    let schedule = options.schedule.map_or("", |(word, _)| word);
    let owner = owner.map_or(quote!(__rustgo::Node::NONE), |owner| {
        let self_type = respell(owner.self_type, None);
        quote!(<#self_type as __rustgo::Type>::SHAPE)
    });
    let described = arguments.iter().enumerate().map(|(index, Argument { name, taken })| {
        quote! {
            __rustgo::Node::List(&[
                __rustgo::Node::Text(#name),
                <#taken as __rustgo::Type>::SHAPE,
                __rustgo::Node::List(&__RUSTGO_PLAN.describe_argument(#index)),
            ])
        }
    });
    Ok(quote! {
        const _: () = {
            use ::rustgo::__private as __rustgo;
            #shim
            __rustgo::record!(__rustgo::Node::List(&[
                __rustgo::Node::Text("function"),
                #label,
                __rustgo::Node::Text(#symbol),
                __rustgo::Node::Text(#schedule),
                #owner,
                __rustgo::Node::List(&[#(#described),*]),
                <#result as __rustgo::Outcome>::SHAPE,
                __rustgo::Node::List(&__RUSTGO_PLAN.describe_leaves::<{ __RUSTGO_PLAN.leaf_count() }>()),
                __RUSTGO_PLAN.describe_fallible(),
                __rustgo::ErrorProbe::<#result>::SHAPE,
            ]));
        };
    })
}

fn check(signature: &Signature) -> syn::Result<()> {
    let refuse = |at: &dyn ToTokens, message: &str| Err(Error::new_spanned(at, message));
    if let Some(word) = &signature.asyncness {
        return refuse(
            word,
            "an `async` function cannot be exported: export one that blocks, and call it from a goroutine",
        );
    }
    if let Some(word) = &signature.unsafety {
        return refuse(
            word,
            "an `unsafe` function cannot be exported, as Go cannot keep its contract: export a safe one that calls it",
        );
    }
    if let Some(parameter) = signature
        .generics
        .params
        .iter()
        .find(|parameter| !matches!(parameter, syn::GenericParam::Lifetime(_)))
    {
        return refuse(
            parameter,
            "a generic function cannot be exported: export one function for each type that Go needs",
        );
    }
    if let Some(extra) = signature.inputs.iter().nth(MAX_ARGUMENTS) {
        return refuse(
            extra,
            &format!(
                "an export takes at most {MAX_ARGUMENTS} arguments: put some in an exported struct"
            ),
        );
    }
    Ok(())
}

fn argument(input: &FnArg, owner: Option<&Owner>) -> syn::Result<Argument> {
    let (name, written) = match input {
        FnArg::Receiver(receiver) if owner.is_none() => {
            return Err(Error::new_spanned(
                receiver,
                "to export a method, put `#[rustgo::export]` on its `impl` block",
            ));
        }
        FnArg::Receiver(receiver) => ("self".into(), &*receiver.ty),
        FnArg::Typed(typed) => match &*typed.pat {
            Pat::Ident(pattern) => (pattern.ident.unraw().to_string(), &*typed.ty),
            _ => (String::new(), &*typed.ty),
        },
    };
    if let Type::Reference(reference) = bare(written)
        && let Some(lifetime) =
            reference.lifetime.as_ref().filter(|lifetime| lifetime.ident == "static")
    {
        return Err(Error::new_spanned(
            lifetime,
            "Go lends an argument only for the call: remove `'static`, or take an owned type such as `String`",
        ));
    }
    Ok(Argument { name, taken: respell(written, owner) })
}

/// A C identifier that no other export has, and that is the same on every machine.
pub fn symbol(name: &str, identity: &TokenStream, options: &Options) -> String {
    let package = std::env::var("CARGO_PKG_NAME").unwrap_or_default();
    let line = proc_macro::Span::call_site().line();
    let identity = format!("{package} {line} {} {identity}", options.go_name());
    // FNV-1a, since the standard library's hash may change between releases.
    let hash = identity.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    let name: String = name.chars().filter(char::is_ascii).collect();
    format!("rustgo_{name}_{hash:016x}")
}

fn shim(
    symbol: &str,
    callee: &TokenStream,
    arguments: &[Argument],
    result: &Type,
    closes: bool,
) -> TokenStream {
    let types: Vec<_> = arguments.iter().map(|argument| &argument.taken).collect();
    let indices: Vec<_> = (0..arguments.len()).collect();
    let values: Vec<_> =
        indices.iter().map(|index| format_ident!("__rustgo_argument{index}")).collect();
    let word_indices: Vec<_> = (0..2 * arguments.len() + OTHER_WORDS).collect();
    let words: Vec<_> =
        word_indices.iter().map(|index| format_ident!("__rustgo_word{index}")).collect();
    let (count, word_count) = (arguments.len(), words.len());
    quote! {
        #[allow(unused_imports)]
        use __rustgo::TextError as _;

        const __RUSTGO_PLAN: __rustgo::Plan = __rustgo::Plan::new::<#result>(&[#(<#types as __rustgo::Type>::PASS),*], #closes);
        struct __RustgoSignature;
        impl __rustgo::Signature for __RustgoSignature {
            const PLAN: __rustgo::Plan = __RUSTGO_PLAN;
        }

        __rustgo::shim! {
            #symbol,
            #[allow(improper_ctypes_definitions, unreachable_code, deprecated, clippy::all)]
            unsafe extern "C" fn __rustgo_shim(#(#words: __rustgo::Word<{ __RUSTGO_PLAN.words > #word_indices }>),*) -> __rustgo::Status {
                let __rustgo_check = __rustgo::checker::<__RustgoSignature, #count, #word_count, _>(#[inline(always)] |__rustgo_arguments| {
                    #(unsafe { __rustgo_arguments.check::<#types, #indices>() }?;)*
                    ::core::result::Result::Ok(())
                });
                // The export is called outside any `unsafe` block, so rustc still checks that it is safe.
                let __rustgo_body = __rustgo::body::<__RustgoSignature, #word_count, _>(#[inline(always)] |__rustgo_call| {
                    let __rustgo_this_call = __rustgo::Scope;
                    #(let #values = unsafe { __rustgo_call.take::<#types, #indices>(&__rustgo_this_call) };)*
                    let __rustgo_result: #result = #callee(#(#values),*);
                    unsafe {
                        let __rustgo_status = __rustgo_call.finish::<#result>(__rustgo_result, __rustgo::ErrorProbe::<#result>::give);
                        #(__rustgo_call.give_back::<#types, #indices>();)*
                        __rustgo_status
                    }
                });
                unsafe { __rustgo::run([#(__rustgo::WordValue::value(#words)),*], __rustgo_check, __rustgo_body) }
            }
        }
    }
}
