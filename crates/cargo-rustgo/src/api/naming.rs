//! Gives everything its Go name, and reports those that clash.

use std::collections::{BTreeMap, BTreeSet};

use super::identifiers::{self, PREFIX, Scope, capitalise, pascal, pascal_constant};
use super::model::{Body, Definition, Exports, Field, Id, Label, Role, Trait, TraitMethod};

/// The package's scope, and the fields and methods of each of its types.
pub struct Names {
    pub package: Scope,
    /// Those of its names that hand-written files declare.
    taken: BTreeSet<String>,
    pub members: BTreeMap<Id, Scope>,
}

impl Names {
    /// Whether generated code declares `name`, so that its variables must not hide that.
    pub fn is_generated(&self, name: &str) -> bool {
        self.package.has(name) && !self.taken.contains(name)
    }
}

struct Namer<'a> {
    package: Scope,
    problems: &'a mut Vec<String>,
}

/// Fills in every label's Go name, and sorts the exports by it.
pub fn assign(
    exports: &mut Exports,
    taken: &BTreeSet<String>,
    problems: &mut Vec<String>,
) -> Names {
    let mut namer = Namer { package: Scope::default(), problems };
    for name in taken {
        let _ = namer.package.claim(name, "a declaration in one of the package's own Go files");
    }

    let mut members = BTreeMap::new();
    // The objects that hold the values of traits, which users see only through their interfaces.
    let mut hidden = BTreeMap::new();
    for Definition { label, body, .. } in exports.types.values_mut() {
        if let Body::Trait(Trait { object: Some(object), counted, .. }) = body {
            let noun = pascal(&label.rust);
            hidden.insert(object.0.clone(), namer.package.fresh(&format!("{PREFIX}Boxed{noun}")));
            *counted = namer.package.fresh(&format!("{PREFIX}Counted{noun}"));
        }
    }
    for (id, definition) in &mut exports.types {
        let default = pascal(&definition.label.rust);
        match hidden.get(id) {
            Some(name) => definition.label.go.clone_from(name),
            None => namer.top_level(&mut definition.label, default, id),
        }
        let (parent, is_error) = (&definition.label.go, definition.is_error);
        let mut scope = Scope::default();
        match &mut definition.body {
            Body::Struct(fields) => scope = namer.fields(fields, id, is_error),
            Body::Newtype(_) => scope.claim("F0", "its field").unwrap_or_default(),
            Body::Enum(_, variants) => {
                variants.iter_mut().for_each(|(label, _)| drop(namer.variant(label, parent, id)))
            }
            Body::Union(variants) => {
                for (label, fields) in variants {
                    let path = namer.variant(label, parent, id);
                    namer.fields(fields, &path, is_error);
                }
            }
            Body::Trait(Trait { methods, .. }) => {
                for TraitMethod { label, .. } in methods {
                    let (path, default) = (format!("{id}::{}", label.rust), pascal(&label.rust));
                    name(&mut scope, label, default, &path, namer.problems);
                }
            }
            Body::Object => {}
        }
        members.insert(id.clone(), scope);
    }

    let parent = |owner: &Option<Id>| owner.as_ref().map_or("", |id| &exports.types[id].label.go);
    for constant in &mut exports.constants {
        let default = parent(&constant.owner).to_owned() + &pascal_constant(&constant.label.rust);
        let path = constant.label.path();
        namer.top_level(&mut constant.label, default, &path);
    }
    for function in &mut exports.functions {
        let (path, parent, own) =
            (function.path(), parent(&function.owner), pascal(&function.label.rust));
        if let Some(scope) = function
            .owner
            .as_ref()
            .filter(|_| function.is_method)
            .and_then(|id| members.get_mut(id))
        {
            name(scope, &mut function.label, own, &path, namer.problems);
            let is_object = function.owner.as_ref().is_some_and(|id| {
                matches!(exports.types[id].body, Body::Object) && !hidden.contains_key(id)
            });
            if is_object && function.label.go == "Close" && !function.is_close() {
                namer.problems.push(format!(
                    "`{path}` would be `Close`, which every object has: make it `fn close(self)`, \
                     returning `()` or `Result<(), E>`, or {RENAME}"
                ));
            }
            continue;
        }
        // Each variant of an enum with fields gets a method that calls this.
        if function.role == Role::Standard
            && let Some(scope) = function.owner.as_ref().and_then(|id| members.get_mut(id))
        {
            name(scope, &mut function.label, own, &path, namer.problems);
            function.label.rust = std::mem::take(&mut function.label.go);
            let stem = format!("{PREFIX}{parent}{}", pascal(&function.label.rust));
            function.label.go = namer.package.fresh(&stem);
            continue;
        }
        let default = match function.label.rust.as_str() {
            "new" if parent.starts_with(char::is_uppercase) => format!("New{parent}"),
            "new" if !parent.is_empty() => format!("new{}", capitalise(parent)),
            _ => format!("{parent}{own}"),
        };
        namer.top_level(&mut function.label, default, &path);
    }

    exports.constants.sort_by(|a, b| a.label.go.cmp(&b.label.go));
    exports.functions.sort_by(|a, b| (a.is_method, &a.label.go).cmp(&(b.is_method, &b.label.go)));
    Names { package: namer.package, taken: taken.clone(), members }
}

pub const RENAME: &str = "give it another Go name with `#[rustgo::export(name = \"…\")]`";

/// Settles a label's name, and takes it in `scope`.
fn name(
    scope: &mut Scope,
    label: &mut Label,
    default: String,
    path: &str,
    problems: &mut Vec<String>,
) {
    if label.go.is_empty() {
        label.go = default;
    }
    let go = &label.go;
    let fault = if !identifiers::is_identifier(go) || go == "_" {
        "which is no Go identifier".into()
    } else if identifiers::is_keyword(go) {
        "which is a Go keyword".into()
    } else if go.starts_with(PREFIX) {
        format!("but generated code keeps the names that start with `{PREFIX}` for itself")
    } else if let Err(other) = scope.claim(go, &format!("`{path}`")) {
        format!("as is {other}")
    } else {
        return;
    };
    problems.push(format!("`{path}` would be `{}` in Go, {fault}: {RENAME}", go.escape_debug()));
}

impl Namer<'_> {
    fn top_level(&mut self, label: &mut Label, default: String, path: &str) {
        name(&mut self.package, label, default, path, self.problems);
        let go = label.go.as_str();
        if identifiers::is_needed(go) || go == "init" || go == "main" {
            self.problems.push(format!(
                "`{path}` would be `{go}`, which already has a meaning in Go: {RENAME}"
            ));
        }
    }

    /// Returns the variant's path.
    fn variant(&mut self, label: &mut Label, parent: &str, id: &str) -> String {
        let (path, default) =
            (format!("{id}::{}", label.rust), format!("{parent}{}", pascal(&label.rust)));
        self.top_level(label, default, &path);
        path
    }

    fn fields(&mut self, fields: &mut [Field], parent: &str, is_error: bool) -> Scope {
        let mut scope = Scope::default();
        for Field { label, .. } in fields {
            let unnamed = label.rust.starts_with(|c: char| c.is_ascii_digit());
            let mut default =
                if unnamed { format!("F{}", label.rust) } else { pascal(&label.rust) };
            // The type needs this name for its method, and Go's own errors call such a field Err.
            if is_error && default == "Error" {
                default = "Err".into();
            }
            let path = format!("{parent}::{}", label.rust);
            name(&mut scope, label, default, &path, self.problems);
            if is_error && label.go == "Error" {
                self.problems.push(format!(
                    "`{path}` would be `Error` in Go, as is the error's method: {RENAME}"
                ));
            }
        }
        scope
    }
}
