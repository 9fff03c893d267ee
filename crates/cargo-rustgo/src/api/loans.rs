//! Where an object that borrows may appear: only where a shim has rustc check what it borrows.

use super::model::Exports;
use super::types::Type;
use crate::entry::Param;

const REMEDY: &str = "holds an object that borrows, which can only be an argument of its own, or \
                      part of a result: pass it by itself";

fn holds_borrower(ty: &Type) -> bool {
    let mut found = false;
    ty.walk(&mut |part| found |= matches!(part, Type::Object(object) if object.borrows()));
    found
}

/// Whether a result holds one inside something that Go converts later, or that calls Go.
fn hides_borrower(ty: &Type) -> bool {
    let is_plain = matches!(
        ty,
        Type::Object(_)
            | Type::Option(_)
            | Type::Tuple(_)
            | Type::Array(_)
            | Type::Slice(_)
            | Type::Map(_)
            | Type::Pointer(_)
    );
    if is_plain { ty.parts().into_iter().any(hides_borrower) } else { holds_borrower(ty) }
}

/// Reports those that are anywhere else.
pub fn check(exports: &Exports, problems: &mut Vec<String>) {
    for (id, definition) in &exports.types {
        if definition.body.field_types().into_iter().any(holds_borrower) {
            problems.push(format!("`{id}` {REMEDY}"));
        }
        for method in definition.body.methods() {
            if method.signature.types().any(holds_borrower) {
                problems.push(format!(
                    "`{id}::{}` takes or returns an object that borrows, which a method of a trait \
                     cannot: use an object that owns its data",
                    method.label.rust
                ));
            }
        }
    }
    for function in &exports.functions {
        let path = function.path();
        for argument in &function.arguments {
            if holds_borrower(&argument.ty)
                && !matches!(argument.param, Some(Param::Pointer { .. }))
            {
                problems.push(format!("argument `{}` of `{path}` {REMEDY}", argument.name));
            }
        }
        if function.result.values.iter().any(hides_borrower) {
            problems.push(format!("the result of `{path}` {REMEDY}"));
        }
    }
}
