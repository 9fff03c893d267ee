//! Respells a signature's types so that they mean the same inside a shim.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::visit_mut::{self, VisitMut};
use syn::{GenericArgument, Ident, Lifetime, Path, PathArguments, Type, parse_quote};

/// The `impl` block that a function is in.
pub struct Owner<'a> {
    pub self_type: &'a Type,
    pub implemented: Option<&'a Path>,
}

impl Owner<'_> {
    /// The path of a function or constant.
    pub fn path(owner: Option<&Owner>, name: &Ident) -> TokenStream {
        let Some(Owner { self_type, implemented }) = owner else { return quote!(#name) };
        let (self_type, implemented) = (respell(self_type, None), implemented.iter());
        quote!(<#self_type #(as #implemented)*>::#name)
    }

    /// The part of a record that says whose item it is.
    pub fn shape(owner: Option<&Owner>) -> TokenStream {
        let Some(owner) = owner else { return quote!(__rustgo::Node::NONE) };
        let self_type = respell(owner.self_type, None);
        quote!(<#self_type as __rustgo::Type>::SHAPE)
    }
}

/// The names of the lifetimes in a type.
pub fn lifetimes(written: &Type) -> Vec<Ident> {
    struct Collect(Vec<Ident>);
    impl VisitMut for Collect {
        fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
            self.0.push(lifetime.ident.clone());
        }
    }
    let mut found = Collect(Vec::new());
    found.visit_type_mut(&mut written.clone());
    found.0
}

/// Whether `name` is among the tokens, at any depth.
pub fn mentions(tokens: TokenStream, name: &str) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(word) => word == name,
        TokenTree::Group(group) => mentions(group.stream(), name),
        _ => false,
    })
}

/// Returns the first `impl Trait` in a type.
pub fn find_impl(written: &Type) -> Option<syn::TypeImplTrait> {
    struct Find(Option<syn::TypeImplTrait>);
    impl VisitMut for Find {
        fn visit_type_impl_trait_mut(&mut self, found: &mut syn::TypeImplTrait) {
            self.0.get_or_insert_with(|| found.clone());
        }
    }
    let mut found = Find(None);
    found.visit_type_mut(&mut written.clone());
    found.0
}

/// Returns `written` without `Self`, and with its lifetimes left for rustc to infer.
pub fn respell(written: &Type, owner: Option<&Owner>) -> Type {
    let mut respelt = written.clone();
    Respell(owner).visit_type_mut(&mut respelt);
    respelt
}

/// Returns `written` with `lifetime` in place of each of its own but `'static`.
pub fn with_lifetime(written: &Type, lifetime: &Lifetime) -> Type {
    struct Replace<'a>(&'a Lifetime);
    impl VisitMut for Replace<'_> {
        fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
            if lifetime.ident != "static" {
                *lifetime = self.0.clone();
            }
        }
    }
    let mut replaced = written.clone();
    Replace(lifetime).visit_type_mut(&mut replaced);
    replaced
}

/// Looks through parentheses, and the invisible ones that `macro_rules!` leaves.
pub fn bare(mut written: &Type) -> &Type {
    loop {
        written = match written {
            Type::Paren(inner) => &inner.elem,
            Type::Group(inner) => &inner.elem,
            _ => return written,
        };
    }
}

/// The `T` of `name<T, …>`.
pub fn first_argument<'a>(written: &'a mut Type, name: &str) -> Option<&'a mut Type> {
    nth_argument(written, name, 0)
}

/// The type at `index` in `name<…>`.
pub fn nth_argument<'a>(written: &'a mut Type, name: &str, index: usize) -> Option<&'a mut Type> {
    let last = match written {
        Type::Paren(inner) => return nth_argument(&mut inner.elem, name, index),
        Type::Group(inner) => return nth_argument(&mut inner.elem, name, index),
        Type::Path(path) => path.path.segments.last_mut().filter(|last| last.ident == name)?,
        _ => return None,
    };
    let PathArguments::AngleBracketed(arguments) = &mut last.arguments else { return None };
    let mut types = arguments.args.iter_mut().filter_map(|argument| match argument {
        GenericArgument::Type(found) => Some(found),
        _ => None,
    });
    types.nth(index)
}

struct Respell<'a>(Option<&'a Owner<'a>>);

impl VisitMut for Respell<'_> {
    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if lifetime.ident != "static" {
            *lifetime = Lifetime::new("'_", lifetime.span());
        }
    }

    /// Once its lifetimes are elided, a `for<…>` has nothing to declare.
    fn visit_trait_bound_mut(&mut self, bound: &mut syn::TraitBound) {
        bound.lifetimes = None;
        visit_mut::visit_trait_bound_mut(self, bound);
    }

    fn visit_type_mut(&mut self, written: &mut Type) {
        if let (Some(Owner { self_type, implemented }), Type::Path(path)) = (self.0, &*written)
            && path.qself.is_none()
            && path.path.segments[0].ident == "Self"
        {
            let rest = path.path.segments.iter().skip(1);
            *written = match implemented {
                _ if rest.len() == 0 => (*self_type).clone(),
                Some(implemented) => parse_quote!(<#self_type as #implemented>#(::#rest)*),
                None => parse_quote!(<#self_type>#(::#rest)*),
            };
        }
        visit_mut::visit_type_mut(self, written);
    }

    /// Array lengths such as `Self::SIZE`.
    fn visit_expr_path_mut(&mut self, path: &mut syn::ExprPath) {
        if let Some(Owner { self_type, .. }) = self.0
            && path.qself.is_none()
            && path.path.segments.len() > 1
            && path.path.segments[0].ident == "Self"
        {
            let rest = path.path.segments.iter().skip(1);
            *path = parse_quote!(<#self_type>#(::#rest)*);
        }
        visit_mut::visit_expr_path_mut(self, path);
    }
}
