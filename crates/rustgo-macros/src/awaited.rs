//! Exports that are async: by their keyword, or because they return a future or a stream.

use crate::shim::supported;
use crate::spelling::{bare, first_argument};
use proc_macro2::TokenStream;
use quote::quote;
use syn::visit_mut::{self, VisitMut};
use syn::{GenericArgument, Path, PathArguments, PathSegment, Type, TypeParamBound, TypeReference};

/// Looks in `written` for a trait's bound, with `alias` the names of a pinned box of it. Returns its
/// associated type, and the trait's path if the type is an `impl`.
fn implements(written: &Type, name: &str, aliases: [&str; 2]) -> Option<(Type, Option<Path>)> {
    let bounds = match bare(written) {
        Type::ImplTrait(written) => &written.bounds,
        _ => {
            let mut written = written.clone();
            if let Some(found) =
                aliases.iter().find_map(|it| first_argument(&mut written, it).cloned())
            {
                return Some((found, None));
            }
            let boxed = first_argument(first_argument(&mut written, "Pin")?, "Box")?;
            return match bare(boxed) {
                Type::TraitObject(boxed) => Some((bound(&boxed.bounds, name)?.0, None)),
                _ => None,
            };
        }
    };
    bound(bounds, name).map(|(associated, path)| (associated, Some(path)))
}

fn bound<'a>(
    bounds: impl IntoIterator<Item = &'a TypeParamBound>,
    name: &str,
) -> Option<(Type, Path)> {
    bounds.into_iter().find_map(|bound| {
        let TypeParamBound::Trait(bound) = bound else { return None };
        let mut path = bound.path.clone();
        let last = path.segments.last_mut().filter(|last| last.ident == name)?;
        let PathArguments::AngleBracketed(arguments) = std::mem::take(&mut last.arguments) else {
            return None;
        };
        let Some(GenericArgument::AssocType(associated)) = arguments.args.first() else {
            return None;
        };
        Some((associated.ty.clone(), path))
    })
}

/// What `written` gives, if it is a future.
pub fn output(written: &Type) -> Option<Type> {
    implements(written, "Future", ["BoxFuture", "LocalBoxFuture"]).map(|(output, _)| output)
}

/// The item of `written`, if it is a stream, and a closure that polls it.
pub fn stream(written: &Type) -> Option<(Type, TokenStream)> {
    let (item, path) = implements(written, "Stream", ["BoxStream", "LocalBoxStream"])?;
    let next = match path {
        Some(path) => quote!(#path::poll_next(__rustgo_stream, __rustgo_context)),
        // The methods of a `dyn` need no trait in scope.
        None => quote!(__rustgo_stream.get_mut().as_mut().poll_next(__rustgo_context)),
    };
    Some((item, quote!(|__rustgo_stream, __rustgo_context| #next)))
}

/// Ends the shape of a struct or enum with those fields. It says whether a reference among them may
/// point to something that is not `Send`, of which an async call's task would own a copy.
pub fn lends(fields: impl Iterator<Item = Type>) -> TokenStream {
    struct Collect(Vec<TokenStream>);
    impl VisitMut for Collect {
        fn visit_type_reference_mut(&mut self, reference: &mut TypeReference) {
            let target = &reference.elem;
            self.0.push(quote!(__rustgo::Probe::<&mut #target>::SEND));
            visit_mut::visit_type_reference_mut(self, reference);
        }

        fn visit_path_segment_mut(&mut self, segment: &mut PathSegment) {
            // Its references are out of sight, and asking its shape could be a cycle.
            if let PathArguments::AngleBracketed(arguments) = &segment.arguments
                && matches!(arguments.args.first(), Some(GenericArgument::Lifetime(_)))
                && !(segment.ident == "Cow" && arguments.args.len() == 2)
            {
                self.0.push(quote!(false));
            }
            visit_mut::visit_path_segment_mut(self, segment);
        }
    }
    let mut all_send = Collect(Vec::new());
    fields.for_each(|mut field| all_send.visit_type_mut(&mut field));
    let all_send = all_send.0;
    quote!(__rustgo::Node::Pair("lends", !(true #(& #all_send)*) as u64))
}

/// The end of a shim. `taking` builds the arguments, whose types are `taken`, and `calling` awaits the
/// export and finishes.
pub fn run(
    taken: &[Type],
    taking: &TokenStream,
    calling: &TokenStream,
    words: &TokenStream,
    count: usize,
) -> TokenStream {
    let (types, indices) = (taken.iter().map(supported), 0..taken.len());
    quote! {
        use __rustgo::Immobile as _;
        async fn __rustgo_task(mut __rustgo_call: __rustgo::Awaiting<__RustgoSignature, #count>) -> __rustgo::Status {
            // SAFETY: it is dropped after the arguments and the result, which alone borrow from Go.
            let __rustgo_last = unsafe {
                __rustgo_call.finally(|__rustgo_call| { #(__rustgo_call.give_back::<#types, #indices>();)* })
            };
            #taking
            if let ::core::option::Option::Some(__rustgo_status) = __rustgo_call.unwanted() {
                return __rustgo_status;
            }
            #calling
        }
        let __rustgo_is_send = __rustgo::Mobility::of(__rustgo_task).is_send();
        // SAFETY: Go's side is generated from the same types, and `check` covers every argument.
        unsafe { __rustgo::run_task(#words, __rustgo_check, __rustgo_task, __rustgo_is_send) }
    }
}
