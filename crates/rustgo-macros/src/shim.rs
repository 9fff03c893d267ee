//! Writes the C function through which Go calls an export.

use crate::attributes::Options;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use syn::Type;

/// Beside two words for each argument a shim may take three pointers to results, `out`, and either a
/// message's two words or six more for the fields of structs.
const OTHER_WORDS: usize = 10;

/// What a shim is made from.
pub struct Shim<'a> {
    pub symbol: &'a str,
    /// The types of `__rustgo_argument0` and so on.
    pub taken: Vec<Type>,
    /// An expression that uses those.
    pub call: TokenStream,
    pub result: &'a Type,
    /// Whether it is a method `close(self)`.
    pub closes: bool,
    /// Whether it runs a Go loop over an iterator.
    pub loops: bool,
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
    format!("rustgo_{name}_{:016x}", hash.wrapping_add(repeats(hash)))
}

/// How often `hash` has been asked about before.
///
/// A `macro_rules!` can write the same tokens into several modules, and a macro cannot see which
/// it is in. rustc expands a crate in the same order every time, so a count tells them apart.
fn repeats(hash: u64) -> u64 {
    static COUNTS: Mutex<BTreeMap<u64, u64>> = Mutex::new(BTreeMap::new());
    let mut counts = COUNTS.lock().unwrap_or_else(PoisonError::into_inner);
    let count = counts.entry(hash).or_default();
    std::mem::replace(count, *count + 1)
}

/// Respells a type for use inside the shim, where its faults have already been reported.
pub fn supported(ty: &Type) -> TokenStream {
    quote!(__rustgo::Supported<{ __RUSTGO_LAYOUT.words }, #ty>)
}

/// The end of a shape, which says on which Rust threads its type can be used.
pub fn threads(ty: &Type) -> TokenStream {
    quote!(__rustgo::object::Threads::describe(__rustgo::Probe::<#ty>::SEND, __rustgo::Probe::<#ty>::SYNC))
}

/// An `ErrorWays` for the error type of `result`.
pub fn error_ways(result: &TokenStream) -> TokenStream {
    let probe = quote!(__rustgo::Probe::<#result>);
    quote! {
        __rustgo::ErrorWays {
            give: #probe::give_error,
            kind: |__rustgo_error| #probe::kind(__rustgo_error).or(#probe::kind_behind(__rustgo_error)),
        }
    }
}

pub fn shim(parts: &Shim) -> TokenStream {
    shim_with(parts, &TokenStream::new(), false)
}

/// `prelude` is statements that run before any argument is taken. If it `awaits`, the call is async,
/// and the last argument is its task word.
pub fn shim_with(parts: &Shim, prelude: &TokenStream, awaits: bool) -> TokenStream {
    let Shim { symbol, taken: written, call, result, closes, loops } = parts;
    let outcome = quote!(<#result as __rustgo::Outcome>);
    let (types, result): (Vec<_>, _) = (written.iter().map(supported).collect(), supported(result));
    let ways = error_ways(&result);
    let indices: Vec<_> = (0..types.len()).collect();
    let values: Vec<_> =
        indices.iter().map(|index| format_ident!("__rustgo_argument{index}")).collect();
    let word_indices: Vec<_> = (0..2 * types.len() + OTHER_WORDS).collect();
    let words: Vec<_> =
        word_indices.iter().map(|index| format_ident!("__rustgo_word{index}")).collect();
    let (count, word_count) = (types.len(), words.len());
    let taking = quote! {
        #prelude
        let __rustgo_this_call = __rustgo::Scope;
        // SAFETY: each argument is taken once, in order, as the type that was checked.
        #(let #values = unsafe { __rustgo_call.take_early::<#types, #indices>(&__rustgo_this_call) };)*
        #(let #values = match #values {
            ::core::option::Option::Some(__rustgo_taken) => __rustgo_taken,
            // SAFETY: it has not been taken, and is in no message.
            ::core::option::Option::None => unsafe { __rustgo_call.take::<#types, #indices>(&__rustgo_this_call) },
        };)*
    };
    // The export is called outside any `unsafe` block, so rustc still checks that it is safe.
    let calling = quote! {
        let __rustgo_result: #result = #call;
        // SAFETY: the layout was made for this result. Only it can still borrow from the
        // arguments, and `finish` consumes it before they are given back.
        unsafe {
            let __rustgo_status = __rustgo_call.finish::<#result>(__rustgo_result, #ways);
            #(__rustgo_call.give_back::<#types, #indices>();)*
            __rustgo_status
        }
    };
    let given = quote!([#(__rustgo::WordValue::value(#words)),*]);
    let run = match awaits {
        true => crate::awaited::run(written, &taking, &calling, &given, word_count),
        false => quote! {
            let __rustgo_body = __rustgo::body::<__RustgoSignature, #word_count, _>(#[inline(always)] |__rustgo_call| { #taking #calling });
            // SAFETY: Go's side is generated from the same types, and `check` covers every argument.
            unsafe { __rustgo::run(#given, __rustgo_check, __rustgo_body) }
        },
    };
    quote! {
        const __RUSTGO_LAYOUT: __rustgo::Layout = __rustgo::Layout::new(
            &[#(<#written as __rustgo::Type>::PASS),*],
            &[#(<#written as __rustgo::Type>::FIELDS),*],
            #outcome::LEAVES,
            #outcome::OPTIONAL,
            #outcome::FALLIBLE | #awaits,
            #closes,
        );
        struct __RustgoSignature;
        impl __rustgo::Signature for __RustgoSignature {
            const LAYOUT: __rustgo::Layout = __RUSTGO_LAYOUT;
            const LOOPS: bool = #loops;
            const SHAPES: &'static [__rustgo::Node] = &[
                <#result as __rustgo::Outcome>::SHAPE,
                __rustgo::Probe::<#result>::ERROR,
                #(<#types as __rustgo::Type>::SHAPE),*
            ];
        }

        __rustgo::shim! {
            #symbol,
            extern "C" fn __rustgo_shim(#(#words: __rustgo::Word<{ __RUSTGO_LAYOUT.words > #word_indices }>),*) -> __rustgo::Status {
                let __rustgo_check = __rustgo::checker::<__RustgoSignature, #count, #word_count, _>(#[inline(always)] |__rustgo_arguments| {
                    // SAFETY: the layout was made from these types, in this order.
                    #(unsafe { __rustgo_arguments.check::<#types, #indices>() }?;)*
                    ::core::result::Result::Ok(())
                });
                #run
            }
        }
        // Marks the export as used, also in a build that gives the shim no symbol.
        const _: () = { let _ = __rustgo_shim; };
    }
}
