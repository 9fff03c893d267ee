//! Finds what a Go file declares at its top level.

use super::tokens::Token::{self, Sign, Text, Word};

/// The names in one Go file.
#[derive(Debug, Default, PartialEq)]
pub struct Declarations {
    /// The name in its package clause.
    pub package: Option<String>,
    /// Its constants, variables, types and functions.
    pub names: Vec<String>,
    /// Its methods and the fields of its structs, as `Type.Name`.
    pub members: Vec<String>,
    /// The names that its imports take, as far as their paths tell.
    pub imports: Vec<String>,
    /// Whether it imports "C".
    pub uses_cgo: bool,
}

/// Scans `source`.
pub fn declarations(source: &str) -> Declarations {
    let mut found = Declarations::default();
    for statement in statements(&super::tokens::split(source)) {
        match statement {
            [Word("package"), Word(name), ..] => found.package = Some((*name).to_owned()),
            [Word("func"), Word(name), ..] => found.names.push((*name).to_owned()),
            [Word("func"), rest @ ..] => found.members.extend(method(rest)),
            [Word(keyword), Sign('('), group @ .., Sign(')')] => {
                statements(group).for_each(|spec| found.add(keyword, spec));
            }
            [Word(keyword), spec @ ..] => found.add(keyword, spec),
            _ => {}
        }
    }
    found.names.retain(|name| name != "_" && name != "init");
    found.members.retain(|name| !name.ends_with("._"));
    found
}

impl Declarations {
    fn add(&mut self, keyword: &str, spec: &[Token]) {
        match (keyword, spec) {
            ("import", [Text("C")]) => self.uses_cgo = true,
            ("import", [Word(name), Text(_)]) if *name != "_" => {
                self.imports.push((*name).to_owned())
            }
            ("import", [Text(path)]) => {
                let is_version =
                    |part: &&str| part.strip_prefix('v').is_some_and(|n| n.parse::<u8>().is_ok());
                self.imports
                    .extend(path.rsplit('/').find(|part| !is_version(part)).map(str::to_owned));
            }
            ("type", [Word(name), rest @ ..]) => {
                self.names.push((*name).to_owned());
                if let [Word("struct"), Sign('{'), fields @ .., Sign('}')] = rest {
                    let fields = statements(fields).flat_map(name_list);
                    self.members.extend(fields.map(|field| format!("{name}.{field}")));
                }
            }
            ("const" | "var", _) => self.names.extend(name_list(spec).map(str::to_owned)),
            _ => {}
        }
    }
}

/// Splits tokens at each `;` outside brackets.
fn statements<'t, 's>(tokens: &'t [Token<'s>]) -> impl Iterator<Item = &'t [Token<'s>]> {
    let mut depth = 0usize;
    tokens.split(move |token| {
        match token {
            Sign('(' | '[' | '{') => depth += 1,
            Sign(')' | ']' | '}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && *token == Sign(';')
    })
}

/// The leading `a, b, c` of a specification.
fn name_list<'s>(spec: &[Token<'s>]) -> impl Iterator<Item = &'s str> {
    let mut more = true;
    spec.chunks(2).map_while(move |pair| match pair {
        [Word(name), rest @ ..] if more => {
            more = rest == [Sign(',')];
            Some(*name)
        }
        _ => None,
    })
}

/// Reads `(r *Type[P]) Name`.
fn method(tokens: &[Token]) -> Option<String> {
    let close = tokens.iter().position(|token| *token == Sign(')'))?;
    let receiver = tokens[..close].split(|token| *token == Sign('[')).next()?;
    let name = tokens[close..].iter().find(|token| **token != Sign(')'))?;
    match (receiver.iter().rfind(|token| matches!(token, Word(_)))?, name) {
        (Word(receiver), Word(name)) => Some(format!("{receiver}.{name}")),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::declarations;

    const SOURCE: &str = r#"// package wrong
package right /* func Hidden() */
import ( "fmt"; r "math/rand"; _ "embed"
    "example.com/m/v2" )
const ( A, B = 1., "\"; func InString()"
    C = 1 +
        NotDeclared
    D = 2.
    É )
var raw, _ = `\`, '\''
type T[P any] struct{ inner int }
type ( S struct { X, Y int; z func(a, b int) }; U = S )
func (t *T[P]) Method() { var local int; type inner int }
func (S) Other()
func init() {}
func
Last[P interface{ ~int }]() {}"#;

    #[test]
    fn finds_the_top_level_only() {
        let found = declarations(SOURCE);
        assert_eq!(found.package.as_deref(), Some("right"));
        assert_eq!(found.names, ["A", "B", "C", "D", "É", "raw", "T", "S", "U", "Last"]);
        assert_eq!(found.members, ["S.X", "S.Y", "S.z", "T.Method", "S.Other"]);
        assert_eq!(found.imports, ["fmt", "r", "m"]);
    }

    /// No source may give a name that is not in it, nor any from inside a comment or a string.
    #[test]
    fn fuzz_sources() {
        crate::fuzz::run(2000, |input| {
            let source = crate::fuzz::splice(input, SOURCE)?;
            let found = declarations(&source);
            assert!(found.names.iter().all(|name| source.contains(name)), "{source:?}");
            let (comment, text) = (source.replace('*', ""), source.replace('`', ""));
            let hidden = format!("var A = `{text}` /* {comment} */\nvar B = {source:?}\nfunc C()");
            assert_eq!(declarations(&hidden).names, ["A", "B", "C"], "{hidden}");
            Ok(())
        });
    }
}
