//! Works out which arguments a result borrows from, for objects that borrow.
//!
//! The macro only guesses, from the lifetimes as they are written. It then has rustc check the
//! guess, in a function that never runs: see `object/proof.rs` in the `rustgo` crate.

use crate::shim::supported;
use crate::spelling::{Owner, lifetimes, mentions};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{FnArg, Lifetime, ReturnType, Signature, Type, TypeReference, WherePredicate};

/// What a result may borrow of one argument.
#[derive(Clone, Copy, Default)]
pub struct Tie {
    /// The object that it refers to.
    object: bool,
    /// What that object borrows.
    inner: bool,
}

/// The lifetimes of a type's references, outermost first. `None` is one that is elided.
fn references(written: &Type) -> Vec<Option<String>> {
    struct Collect(Vec<Option<String>>);
    impl VisitMut for Collect {
        fn visit_type_reference_mut(&mut self, reference: &mut TypeReference) {
            let name = reference.lifetime.as_ref().map(|lifetime| lifetime.ident.to_string());
            self.0.push(name.filter(|name| name != "_"));
            visit_mut::visit_type_reference_mut(self, reference);
        }
    }
    let mut found = Collect(Vec::new());
    found.visit_type_mut(&mut written.clone());
    found.0
}

/// The lifetimes that a type names, with those of `Self`. There `'_` is one lifetime too.
fn names(written: &Type, owner: Option<&Owner>) -> Vec<String> {
    let own = lifetimes(written).into_iter().filter(|name| name != "_");
    let owner = owner.filter(|_| mentions(written.to_token_stream(), "Self"));
    let of_self = owner.into_iter().flat_map(|owner| lifetimes(owner.self_type));
    own.chain(of_self).filter(|name| name != "static").map(|name| name.to_string()).collect()
}

/// Follows Rust's rules for elision.
pub fn guess(signature: &Signature, owner: Option<&Owner>) -> Vec<Tie> {
    let ReturnType::Type(_, result) = &signature.output else {
        return Vec::new();
    };
    let named = names(result, owner);
    let elides = named.is_empty()
        || lifetimes(result).iter().any(|name| name == "_")
        || references(result).contains(&None);
    let generics = &signature.generics;
    let mut predicates = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    let has_bounds = generics.lifetimes().any(|parameter| !parameter.bounds.is_empty())
        || predicates.any(|predicate| matches!(predicate, WherePredicate::Lifetime(_)));
    let is_in_result = |name: &String| has_bounds || named.contains(name);
    let borrows_self = signature.receiver().is_some_and(|it| !references(&it.ty).is_empty());

    let tie = |input: &FnArg| {
        let (written, by_elision) = match input {
            FnArg::Receiver(receiver) => (&receiver.ty, elides && borrows_self),
            FnArg::Typed(typed) => (&typed.ty, elides && !borrows_self),
        };
        let inner = by_elision || names(written, owner).iter().any(is_in_result);
        let object = match references(written).first() {
            Some(outermost) => by_elision || outermost.as_ref().is_some_and(is_in_result),
            // An alias may hide a reference.
            None => inner,
        };
        Tie { object, inner }
    };
    signature.inputs.iter().map(tie).collect()
}

/// The statement with which a shim notes what its result and its arguments borrow.
pub fn note_loans() -> TokenStream {
    quote! {
        // SAFETY: no argument has been taken, rustc has checked the ties, and this outlives the arguments.
        let __rustgo_loans = unsafe { __rustgo_call.note_loans::<{ __RUSTGO_TIES.matter() }>(__RUSTGO_TIES) };
        __rustgo_call.lend(&__rustgo_loans);
    }
}

/// The items that describe the ties, and have rustc check them. The rest is as for a `Shim`.
pub fn proof(
    ties: &[Tie],
    taken: &[Type],
    call: &TokenStream,
    result: &Type,
    awaits: bool,
) -> TokenStream {
    let asyncness = awaits.then(|| quote!(async));
    // A function without a result has none, nor have the arguments that the macro adds.
    let ties: Vec<_> =
        (0..taken.len()).map(|at| ties.get(at).copied().unwrap_or_default()).collect();
    let (types, result): (Vec<_>, _) = (taken.iter().map(supported).collect(), supported(result));
    let described = ties.iter().map(
        |Tie { object, inner }| quote!(__rustgo::object::Tie { object: #object, inner: #inner }),
    );
    let (mut declared, mut arguments) = (Vec::new(), Vec::new());
    for (index, (tie, ty)) in ties.iter().zip(&types).enumerate() {
        let inner =
            Lifetime::new(&format!("'borrowed_by_argument{}", index + 1), Span::call_site());
        declared.push(if tie.inner { quote!(#inner: 'result) } else { quote!(#inner) });
        let value = format_ident!("__rustgo_argument{index}");
        arguments.push(quote! {
            let #value = <__rustgo::object::Way<{ __RUSTGO_TIES.way(#index, <#ty as __rustgo::Type>::PASS) }>
                as __rustgo::object::Supply<'_, 'result, #inner, #ty>>::supply(&__rustgo_this_call);
        });
    }
    quote! {
        const __RUSTGO_TIES: __rustgo::object::Ties = __rustgo::object::Ties::new(
            &[#(#described),*],
            &[#(<#types as __rustgo::Type>::SHAPE),*],
            <#result as __rustgo::Outcome>::SHAPE,
        );
        #asyncness fn __rustgo_proof<'result, #(#declared),*>(_: &'result ()) {
            let __rustgo_this_call = __rustgo::Scope;
            #(#arguments)*
            let __rustgo_result: #result = #call;
            <__rustgo::object::If<{ __RUSTGO_TIES.lends }> as __rustgo::object::Keep<'result, _>>::keep(__rustgo_result);
        }
        const _: () = { let _ = __rustgo_proof; };
    }
}
