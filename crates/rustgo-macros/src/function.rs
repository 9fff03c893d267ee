//! Writes the record of a function or method, and describes its shim.

use crate::attributes::{Options, label};
use crate::callback::{Adapter, Finder};
use crate::one_way::{self, Way};
use crate::sequence::Sequence;
use crate::shim::{Shim, shim_with, symbol};
use crate::spelling::{Owner, bare, find_impl, mentions, respell};
use crate::{awaited, ties};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{Attribute, Error, FnArg, GenericParam, Pat, ReturnType, Signature, Type, parse_quote};

/// Keeps an entry within the 64 words of the contract.
const MAX_ARGUMENTS: usize = 48;

struct Argument {
    /// Its name, or an empty string for a pattern.
    name: String,
    /// The type that Go's value becomes.
    taken: Type,
    /// The expression that the export is given.
    passed: TokenStream,
    /// Whether it holds callbacks.
    adapted: bool,
}

pub fn expand(
    options: &Options,
    attributes: &[Attribute],
    signature: &Signature,
    owner: Option<&Owner>,
) -> syn::Result<TokenStream> {
    options.refuse_type_options()?;
    check(signature)?;
    let finder = Finder { generics: &signature.generics, owner };
    let arguments =
        signature.inputs.iter().enumerate().map(|(index, input)| argument(index, input, &finder));
    let mut arguments = arguments.collect::<syn::Result<Vec<_>>>()?;
    check_generics(signature, &arguments)?;
    let diverges = matches!(&signature.output, ReturnType::Type(_, written) if matches!(bare(written), Type::Never(_)));
    let result = match &signature.output {
        ReturnType::Type(_, written) if !diverges => respell(written, owner),
        _ => parse_quote!(()),
    };
    let output = awaited::output(&result).filter(|_| signature.asyncness.is_none());
    let is_future = signature.asyncness.is_some() || output.is_some();
    let result = output.unwrap_or(result);
    let sequence = Sequence::find(&result);
    let awaits = is_future || sequence.as_ref().is_some_and(|it| it.poll.is_some());
    let mut result = sequence.as_ref().map_or(result, Sequence::result);
    if let Some(opaque) = find_impl(&result) {
        return Err(Error::new_spanned(
            opaque,
            "no Go type for this: return an `impl Iterator`, `Stream` or `Future`, a named type such as a `Vec`, or an object that holds it",
        ));
    }

    let name = &signature.ident;
    let (callee, passed) =
        (Owner::path(owner, name), arguments.iter().map(|argument| &argument.passed));
    let symbol =
        symbol(&name.unraw().to_string(), &quote!(#callee #(#attributes)* #signature), options);
    let by_value =
        |receiver: &syn::Receiver| receiver.reference.is_none() && receiver.colon_token.is_none();
    let mut call = quote!(#callee(#(#passed),*));
    if is_future {
        call = quote!(__rustgo::budgeted(#call).await);
    }
    call = one_way::adapt(&mut result, Way::ToGo, &call).unwrap_or(call);
    let role = options.role.unwrap_or("written");
    let mut role = quote!(__rustgo::Node::Text(#role));
    let loops = sequence.is_some();
    if let Some(sequence) = sequence {
        let mut funcs = Vec::new();
        for (name, taken) in sequence.arguments() {
            let passed = format_ident!("__rustgo_argument{}", arguments.len()).into_token_stream();
            funcs.push(passed.clone());
            arguments.push(Argument { name: name.into(), taken, passed, adapted: true });
        }
        (call, role) = (sequence.run(&call, &funcs), sequence.role());
    }
    let own = arguments.len();
    if awaits {
        let (taken, passed) = (parse_quote!(u64), TokenStream::new());
        arguments.push(Argument { name: String::new(), taken, passed, adapted: true });
    }
    let parts = Shim {
        symbol: &symbol,
        taken: arguments.iter().map(|argument| argument.taken.clone()).collect(),
        // The condition keeps rustc from reporting the rest of the shim as unreachable.
        call: if diverges { quote!(if true { #call; }) } else { call },
        result: &result,
        closes: name == "close" && signature.receiver().is_some_and(by_value),
        loops,
    };
    let shim = shim_with(&parts, &ties::note_loans(), awaits);
    let proof =
        ties::proof(&ties::guess(signature, owner), &parts.taken, &parts.call, &result, awaits);

    let label = label(&name.unraw().to_string(), options, attributes);
    let schedule = options.schedule.map_or("", |(word, _)| word);
    let owner = Owner::shape(owner);
    let task = awaits.then(|| quote!(__rustgo::Node::Text("task")));
    let described =
        arguments[..own].iter().enumerate().map(|(index, Argument { name, taken, .. })| {
            quote! {
                __rustgo::Node::List(&[
                    __rustgo::Node::Text(#name),
                    <#taken as __rustgo::Type>::SHAPE,
                    __RUSTGO_LAYOUT.describe_argument(#index),
                ])
            }
        });
    Ok(crate::anonymous(quote! {
        #shim
        #proof
        __rustgo::record!(__rustgo::Node::List(&[
            __rustgo::Node::Text("function"),
            #label,
            __rustgo::Node::Text(#symbol),
            __rustgo::Node::List(&[__rustgo::Node::Text(#schedule), __rustgo::Node::List(&[#role]), #task]),
            #owner,
            __rustgo::Node::List(&[#(#described),*]),
            <#result as __rustgo::Outcome>::SHAPE,
            __rustgo::Node::List(&__RUSTGO_LAYOUT.describe_leaves::<{ __RUSTGO_LAYOUT.leaf_count() }>()),
            __rustgo::Node::List(&__RUSTGO_LAYOUT.describe()),
            __rustgo::Probe::<#result>::ERROR,
        ]));
    }))
}

/// Allows a type parameter only as the type of one callback.
fn check_generics(signature: &Signature, arguments: &[Argument]) -> syn::Result<()> {
    let is_callback = |name: &syn::Ident| {
        let mut users = signature
            .inputs
            .iter()
            .zip(arguments)
            .filter(|(input, _)| mentions(input.to_token_stream(), &name.to_string()));
        matches!((users.next(), users.next()), (Some((_, user)), None) if user.adapted)
    };
    let other = signature.generics.params.iter().find(|parameter| match parameter {
        GenericParam::Lifetime(_) => false,
        GenericParam::Type(parameter) => !is_callback(&parameter.ident),
        GenericParam::Const(_) => true,
    });
    let message =
        "a generic function cannot be exported: export one function for each type that Go needs";
    other.map_or(Ok(()), |parameter| Err(Error::new_spanned(parameter, message)))
}

pub fn check(signature: &Signature) -> syn::Result<()> {
    let refuse = |at: &dyn ToTokens, message: &str| Err(Error::new_spanned(at, message));
    if let Some(word) = &signature.unsafety {
        return refuse(
            word,
            "an `unsafe` function cannot be exported, as Go cannot keep its contract: export a safe one that calls it",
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

/// Looks through `Serde(name)`, which is how such an argument is usually written.
fn inside_serde(pattern: &Pat) -> &Pat {
    let Pat::TupleStruct(outer) = pattern else { return pattern };
    let is_serde = outer.path.segments.last().is_some_and(|last| last.ident == "Serde");
    outer.elems.first().filter(|_| is_serde).unwrap_or(pattern)
}

fn argument(index: usize, input: &FnArg, finder: &Finder) -> syn::Result<Argument> {
    let owner = finder.owner;
    let (name, written) = match input {
        FnArg::Receiver(receiver) if owner.is_none() => {
            return Err(Error::new_spanned(
                receiver,
                "to export a method, put `#[rustgo::export]` on its `impl` block",
            ));
        }
        FnArg::Receiver(receiver) => ("self".into(), &*receiver.ty),
        FnArg::Typed(typed) => match inside_serde(&typed.pat) {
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
    let value = format_ident!("__rustgo_argument{index}").into_token_stream();
    if let Some(Adapter { taken, argument }) = finder.adapt(written, &value)? {
        return Ok(Argument { name, taken, passed: argument, adapted: true });
    }
    if let Some(opaque) = find_impl(written) {
        return Err(Error::new_spanned(
            opaque,
            "an `impl` must be an argument of its own, or in an `Option` or a `Vec`",
        ));
    }
    let mut taken = respell(written, owner);
    let passed = one_way::adapt(&mut taken, Way::FromGo, &value).unwrap_or(value);
    Ok(Argument { name, taken, passed, adapted: false })
}
