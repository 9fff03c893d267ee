//! Go text that knows which packages it uses and which names it declares.
//!
//! [`go!`] is `format!` for it. The parts that it formats, such as [`RT`] or other [`Code`], add
//! their needs to the result's:
//!
//! ```ignore
//! let call = go!("{RT}.Put(e, {value})\n");
//! ```

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::ops::{Add, AddAssign};

/// Makes [`Code`] from a template, as `format!` makes a string.
macro_rules! go {
    ($template:literal $($arguments:tt)*) => {
        $crate::go::code::Code::format($template, format_args!($template $($arguments)*))
    };
}
pub(crate) use go;

/// A package that generated code uses. It formats as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Import {
    /// Whether it is in rustgo's module, rather than Go's standard library.
    pub own: bool,
    /// Its path in either.
    pub path: &'static str,
    /// What generated code calls it.
    pub name: &'static str,
}

impl Import {
    /// A package of the standard library.
    pub const fn standard(path: &'static str, name: &'static str) -> Import {
        Import { own: false, path, name }
    }

    /// A package of rustgo's.
    pub const fn own(path: &'static str, name: &'static str) -> Import {
        Import { own: true, path, name }
    }
}

pub const CONTEXT: Import = Import::standard("context", "context");
pub const IO: Import = Import::standard("io", "io");
pub const ITER: Import = Import::standard("iter", "iter");
pub const MATH: Import = Import::standard("math", "math");
pub const STRCONV: Import = Import::standard("strconv", "strconv");
pub const TIME: Import = Import::standard("time", "time");
pub const UNSAFE: Import = Import::standard("unsafe", "unsafe");
pub const RT: Import = Import::own("rt/core", "rt");

/// The predeclared names that generated code uses.
pub const PREDECLARED: [&str; 23] = [
    "any", "bool", "byte", "error", "false", "float32", "float64", "int", "int8", "int16", "int32",
    "int64", "len", "make", "nil", "rune", "string", "true", "uint8", "uint16", "uint32", "uint64",
    "uintptr",
];

/// What a piece of code asks of the package that it is in.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    pub imports: BTreeSet<Import>,
    /// The predeclared names that the package must not hide.
    pub predeclared: BTreeSet<&'static str>,
    /// The top-level names that it takes, and fields and methods as `Type.Name`.
    pub declares: Vec<String>,
}

impl Needs {
    fn add(&mut self, other: Needs) {
        self.imports.extend(other.imports);
        self.predeclared.extend(other.predeclared);
        self.declares.extend(other.declares);
    }
}

/// A type, an expression, or whole lines of Go. gofmt indents it later.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Code {
    text: String,
    needs: Needs,
}

thread_local! {
    /// The needs of the code that [`go!`] is formatting.
    static FORMATTING: RefCell<Option<Needs>> = const { RefCell::new(None) };
}

fn record(needs: Needs) {
    FORMATTING.with_borrow_mut(|all| all.as_mut().expect("only go! formats code").add(needs));
}

impl Code {
    /// See [`go!`]. A template names the predeclared identifiers that it uses by spelling them.
    pub fn format(template: &'static str, arguments: fmt::Arguments) -> Code {
        let words = template.split(|c: char| !c.is_ascii_alphanumeric());
        let predeclared = words.filter(|word| PREDECLARED.contains(word)).collect();
        FORMATTING.set(Some(Needs { predeclared, ..Needs::default() }));
        let text = fmt::format(arguments);
        Code { text, needs: FORMATTING.take().unwrap_or_default() }
    }

    /// A keyword, a literal or a predeclared name.
    pub fn word(word: &'static str) -> Code {
        Code::format(word, format_args!("{word}"))
    }

    pub fn boolean(value: bool) -> Code {
        Code::word(if value { "true" } else { "false" })
    }

    /// The name in a top-level declaration.
    pub fn declare(name: &str) -> Code {
        Code::declaring(name, name.to_owned())
    }

    /// The name in the declaration of a field or method of the type `owner`.
    pub fn declare_member(owner: &str, name: &str) -> Code {
        Code::declaring(name, format!("{owner}.{name}"))
    }

    fn declaring(text: &str, name: String) -> Code {
        Code { text: text.to_owned(), needs: Needs { declares: vec![name], ..Needs::default() } }
    }

    /// No text, but a blank import of one of rustgo's packages.
    pub fn link(path: &'static str) -> Code {
        let imports = [Import::own(path, "_")].into();
        Code { text: String::new(), needs: Needs { imports, ..Needs::default() } }
    }

    /// A string literal.
    pub fn quote(text: &str) -> Code {
        go!("\"{}\"", text.chars().map(|c| escape(c, '"')).collect::<String>())
    }

    /// A rune literal.
    pub fn quote_rune(c: char) -> Code {
        go!("'{}'", escape(c, '\''))
    }

    /// Puts `separator` between `parts`.
    pub fn join(parts: impl IntoIterator<Item = impl Display>, separator: &str) -> Code {
        let lead = |index| if index == 0 { "" } else { separator };
        parts.into_iter().enumerate().map(|(index, part)| go!("{}{part}", lead(index))).collect()
    }

    /// Puts commas between `parts`.
    pub fn list(parts: impl IntoIterator<Item = impl Display>) -> Code {
        Code::join(parts, ", ")
    }

    /// A signature's parameters, given their names and types. Neighbours share a type.
    pub fn parameters(typed: &[(Code, Code)]) -> Code {
        let runs = typed.chunk_by(|a, b| a.1 == b.1);
        Code::list(runs.map(|run| go!("{} {}", Code::list(run.iter().map(|it| &it.0)), run[0].1)))
    }

    /// A signature's results, with a space before them.
    pub fn results(types: &[Code]) -> Code {
        match types {
            [] => Code::default(),
            [one] => go!(" {one}"),
            _ => go!(" ({})", Code::list(types)),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn needs(&self) -> &Needs {
        &self.needs
    }
}

fn escape(c: char, quote: char) -> String {
    match c {
        '\n' => "\\n".into(),
        '\t' => "\\t".into(),
        _ if c == quote || c == '\\' => format!("\\{c}"),
        ' '..='~' => c.into(),
        _ if c.is_alphanumeric() => c.into(),
        '\0'..='\u{ffff}' => format!("\\u{:04x}", c as u32),
        _ => format!("\\U{:08x}", c as u32),
    }
}

impl Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        record(self.needs.clone());
        f.write_str(&self.text)
    }
}

impl Display for Import {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        record(Needs { imports: [*self].into(), ..Needs::default() });
        f.write_str(self.name)
    }
}

impl AddAssign for Code {
    fn add_assign(&mut self, other: Code) {
        self.text += &other.text;
        self.needs.add(other.needs);
    }
}

impl Add for Code {
    type Output = Code;

    fn add(mut self, other: Code) -> Code {
        self += other;
        self
    }
}

impl FromIterator<Code> for Code {
    fn from_iter<I: IntoIterator<Item = Code>>(parts: I) -> Code {
        parts.into_iter().fold(Code::default(), Code::add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn needs_come_from_parts_and_never_from_text() {
        let (_dropped, text) = (go!("{IO}.EOF"), Code::quote("math.Pi len"));
        let value = go!("{TIME}.Duration(len({text}))");
        let code = go!("var {} = {}", Code::declare("x"), Code::list([go!("{RT}.F({value})")]));
        assert_eq!(code.text(), r#"var x = rt.F(time.Duration(len("math.Pi len")))"#);
        let (imports, predeclared) = ([RT, TIME].into(), ["len"].into());
        assert_eq!(code.needs, Needs { imports, predeclared, declares: vec!["x".into()] });
    }

    #[test]
    fn literals_are_escaped() {
        let text = Code::quote("a\"\\\n\0é\u{feff}😀'");
        assert_eq!(text.text(), r#""a\"\\\n\u0000é\ufeff\U0001f600'""#);
        assert_eq!(Code::quote_rune('\'').text(), r"'\''");
    }
}
