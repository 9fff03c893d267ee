//! Exports an `impl` block, and makes its type an object unless it is already something else.

use crate::attributes::{Options, label, take_options};
use crate::shim::threads;
use crate::spelling::{Owner, bare, lifetimes, respell, with_lifetime};
use crate::{constant, function, standard};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Error, GenericParam, ImplItem, ItemImpl, Type, Visibility, parse_quote};

/// The most exported blocks that one type can have.
const MAX_BLOCKS: u32 = 64;
/// Where ranks start again. A block asks about every lower rank, so this bounds its cost.
const RANKS: u32 = 4 * MAX_BLOCKS;

pub fn expand(options: TokenStream, block: &mut ItemImpl) -> syn::Result<TokenStream> {
    // These must come off even if the block is refused.
    let own_options: Vec<_> = block
        .items
        .iter_mut()
        .map(|item| match item {
            ImplItem::Fn(item) => take_options(&mut item.attrs),
            ImplItem::Const(item) => take_options(&mut item.attrs),
            _ => None,
        })
        .collect();
    let options = &Options::parse(options)?;
    options.refuse_via()?;
    if let Some(parameter) = block
        .generics
        .params
        .iter()
        .find(|parameter| !matches!(parameter, GenericParam::Lifetime(_)))
    {
        return Err(Error::new_spanned(
            parameter,
            "a generic `impl` cannot be exported: wrap each type that Go needs in a struct",
        ));
    }
    let name = match bare(&block.self_ty) {
        Type::Path(path) => path.path.segments.last().map(|last| last.ident.unraw().to_string()),
        _ => None,
    };
    let name = name.ok_or_else(|| {
        Error::new_spanned(
            &block.self_ty,
            "only an `impl` block of a struct or enum can be exported",
        )
    })?;

    let owner = Owner {
        self_type: &block.self_ty,
        implemented: block.trait_.as_ref().map(|(_, path, _)| path),
    };
    // A block's `#[deprecated]` is its functions', and not its type's.
    let (deprecated, attributes): (Vec<_>, Vec<_>) =
        block.attrs.iter().cloned().partition(|attribute| attribute.path().is_ident("deprecated"));
    let (label, shape) = (label(&name, options, &attributes), Owner::shape(Some(&owner)));
    // With several lifetimes, a method could move a borrow from one to another, and the type can
    // only be an exported struct.
    let borrows = lifetimes(&block.self_ty).iter().filter(|name| *name != "static").count();
    let object = (borrows < 2).then(|| object(&name, &block.self_ty, borrows == 1));
    let chosen = if object.is_some() { quote!(__RUSTGO_CHOSEN) } else { quote!(false) };
    let mut added = crate::anonymous(quote! {
        #object
        __rustgo::record!(__rustgo::Node::List(&[__rustgo::Node::Text("impl"), #label, #shape, __rustgo::Node::Int(#chosen as u64)]));
    });

    added.extend(standard::expand(&options.traits, &block.generics, &block.self_ty)?);

    for (item, own) in block.items.iter().zip(own_options) {
        let is_marked = own.is_some();
        let own = own.map_or_else(|| Ok(Options::default()), Options::parse);
        let (attributes, expanded) = match item {
            ImplItem::Fn(item)
                if is_marked
                    || owner.implemented.is_some()
                    || matches!(item.vis, Visibility::Public(_)) =>
            {
                let inherit =
                    |own: Options| Options { schedule: own.schedule.or(options.schedule), ..own };
                (
                    &item.attrs,
                    own.and_then(|own| {
                        let attributes = [&item.attrs[..], &deprecated].concat();
                        function::expand(&inherit(own), &attributes, &item.sig, Some(&owner))
                    }),
                )
            }
            ImplItem::Const(item) if is_marked => (
                &item.attrs,
                own.and_then(|own| {
                    constant::expand(&own, &item.attrs, &item.ident, &item.ty, Some(&owner))
                }),
            ),
            _ => continue,
        };
        let conditions =
            attributes.iter().filter(|attribute: &&Attribute| attribute.path().is_ident("cfg"));
        let expanded =
            expanded.unwrap_or_else(|error| crate::anonymous(error.into_compile_error()));
        added.extend(quote!(#(#conditions)* #expanded));
    }
    Ok(added)
}

/// Returns a number that none of the last [`RANKS`] blocks of that name has.
///
/// Types of one name share a count, and an editor's long-lived process never resets it. So a rank
/// does not say how many blocks a type has: only rustc can count those. Nothing that Go sees
/// depends on ranks.
fn next_rank(name: &str) -> u32 {
    static COUNTS: Mutex<BTreeMap<String, u32>> = Mutex::new(BTreeMap::new());
    let mut counts = COUNTS.lock().unwrap_or_else(PoisonError::into_inner);
    let count = counts.entry(name.into()).or_default();
    std::mem::replace(count, (*count + 1) % RANKS)
}

/// The macro cannot see whether the type is an exported struct or has other blocks, and a trait can
/// be implemented only once. So each block implements it for an alias, which rustc resolves to
/// the type only in the lowest-ranked block of a type that is nothing else.
///
/// Blocks for any lifetime rank above all others, so that one for `'static` alone decides.
fn object(name: &str, written: &Type, borrows: bool) -> TokenStream {
    let rank = next_rank(name);
    let ty = &respell(written, None);
    let id = ty.to_token_stream().to_string().replace(' ', "");
    let named = with_lifetime(written, &parse_quote!('__rustgo));
    let (tag, full_rank, life) = match borrows {
        true => ("borrower", RANKS + rank, quote!('__rustgo)),
        false => ("object", rank, quote!()),
    };
    let lower = 0..full_rank;
    let this = quote_spanned!(written.span()=> __RustgoObject<#life>);
    let arguments =
        quote!(__rustgo_value, __rustgo::Probe::<#this>::SEND, __rustgo::Probe::<#this>::SYNC);
    let threads = threads(ty);
    let create = match borrows {
        true => {
            let create =
                quote_spanned!(written.span()=> __rustgo::object::create_borrower::<#this>);
            // SAFETY: only `give` and `put` call this, with their own encoder.
            quote!(unsafe { #create(#arguments, __rustgo_encoder) })
        }
        false => {
            let create = quote_spanned!(written.span()=> __rustgo::object::create::<#this>);
            // SAFETY: rustc has answered for this very type.
            quote!(unsafe { #create(#arguments) })
        }
    };
    let (unused_life, outlives) = match borrows {
        true => (quote!('__rustgo), quote!(: '__rustgo)),
        false => (quote!('static), quote!()),
    };
    let too_many =
        format!("`{name}` has more than {MAX_BLOCKS} exported `impl` blocks: merge some of them");
    // Only the first block past the limit fails, so that there is one error.
    let limit = (rank >= MAX_BLOCKS).then(|| {
        quote_spanned!(written.span()=> const _: () = ::core::assert!(__RUSTGO_LOWER != #MAX_BLOCKS, #too_many);)
    });
    quote! {
        impl<#life> __rustgo::object::Block<#full_rank> for #named {}

        const __RUSTGO_LOWER: u32 = __rustgo::object::count(&[#(__rustgo::Probe::<#ty, #lower>::BLOCK),*]);
        #limit
        const __RUSTGO_CHOSEN: bool = !__rustgo::Probe::<#ty>::EXPORTED && __RUSTGO_LOWER == 0;
        struct __RustgoUnused<#life>(::core::marker::PhantomData<&#unused_life ()>);
        type #this = <__rustgo::object::If<__RUSTGO_CHOSEN> as __rustgo::object::Choose<#named, __RustgoUnused<#life>>>::Type;

        fn __rustgo_create<#life>(__rustgo_value: #this, __rustgo_encoder: &__rustgo::Encoder) -> u64 {
            #create
        }

        impl<'__rustgo> __rustgo::object::Argument<'_, '__rustgo> for #this {}

        // SAFETY: an object travels as one word, and no other type has its path.
        unsafe impl<'__rustgo_go #outlives, #life> __rustgo::Type<'__rustgo_go> for #this {
            const SHAPE: __rustgo::Node = __rustgo::Node::List(&[
                __rustgo::Node::Text(#tag),
                __rustgo::Node::Text(::core::concat!(::core::module_path!(), "::", #id)),
                #threads,
            ]);
            const OBJECT: bool = true;
            const PASS: __rustgo::Pass = __rustgo::Pass::Object(__rustgo::Access::Copied);
            const LEAF: __rustgo::Leaf = __rustgo::Leaf::Word;

            #[inline(always)]
            unsafe fn check(__rustgo_words: [u64; 2]) -> ::core::result::Result<(), __rustgo::Refusal> {
                // SAFETY: Go passes an object argument as nil or a live object.
                unsafe { __rustgo::object::check(__rustgo_words[0]) }
            }

            #[inline(always)]
            unsafe fn from_words(__rustgo_words: [u64; 2]) -> Self {
                // SAFETY: Go's types make it a `Self`, and `Access::Copied` has it locked exclusively.
                unsafe { __rustgo::object::take(__rustgo_words[0]) }
            }

            unsafe fn decode(__rustgo_decoder: &mut __rustgo::Decoder) -> Self {
                // SAFETY: the caller's promise.
                unsafe { __rustgo::object::decode(__rustgo_decoder) }
            }

            fn encode(&self, _: &mut __rustgo::Encoder) {
                ::core::unreachable!("the generator allows no copy of an object")
            }

            fn give(self, __rustgo_encoder: &mut __rustgo::Encoder) {
                <u64 as __rustgo::Type>::give(__rustgo_create(self, __rustgo_encoder), __rustgo_encoder);
            }

            #[inline(always)]
            fn put(self, __rustgo_output: &mut __rustgo::Output) {
                let __rustgo_word = __rustgo_create(self, __rustgo_output.wire());
                __rustgo_output.word(__rustgo_word);
            }
        }
    }
}
