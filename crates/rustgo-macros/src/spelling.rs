//! Respells a signature's types so that they mean the same inside a shim.

use syn::visit_mut::{self, VisitMut};
use syn::{Lifetime, Path, Type, parse_quote};

/// The `impl` block that a function is in.
pub struct Owner<'a> {
    pub self_type: &'a Type,
    pub implemented: Option<&'a Path>,
}

/// Returns `written` without `Self`, and with its lifetimes left for rustc to infer.
pub fn respell(written: &Type, owner: Option<&Owner>) -> Type {
    let mut respelt = written.clone();
    Respell(owner).visit_type_mut(&mut respelt);
    respelt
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

struct Respell<'a>(Option<&'a Owner<'a>>);

impl VisitMut for Respell<'_> {
    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if lifetime.ident != "static" {
            *lifetime = Lifetime::new("'_", lifetime.span());
        }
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
