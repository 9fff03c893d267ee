//! Spells the bulk of an image briefly, with the assembler's macros.
//!
//! Authors commit the assembly, so whatever recurs is defined once: bytes, the words around a
//! number, and the label of a function. Nothing needs a separator but two names, or a name and a
//! number, because each statement begins with its semicolon:
//!
//! ```text
//! #define Q ;QUAD $
//! #define g ;LONG $0x41565741
//! #define h(_) \
//! #line _ "rust: greet @ src/lib.rs"
//! h(12)
//! g Q 0x5028ec8348535441h(14)
//! ```

use std::collections::HashMap;
use std::fmt::Write as _;

use super::Assembly;
use crate::machine::Arch;

/// What a macro's name may start with: nothing that could continue a number, nor the `r` of `rust`.
const INITIALS: &[u8] = b"ghjklmnqstuvwyz";
const LETTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
/// The most lines that are skipped with blank ones, which is shorter than a label.
const MAX_SKIP: u32 = 4;
/// About how many pieces lie between two places at which a file may end.
const PARAGRAPH: usize = 4096;

/// What a macro can stand for.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Term {
    /// Up to eight bytes of code: their value and their number.
    Bytes(u64, u8),
    /// Part of a statement, by its index among the texts.
    Phrase(usize),
    /// The file name of a `#line`, likewise.
    Label(usize),
}

enum Piece {
    Term(Term),
    Number(u64),
    /// A `#line`, with its label's index.
    Place(usize, u32),
    Newline,
    /// A new line that needs nothing from those before it.
    Paragraph,
}

/// Statements that are waiting to be spelt.
#[derive(Default)]
pub struct Shorthand {
    pieces: Vec<Piece>,
    texts: Vec<String>,
    indices: HashMap<String, usize>,
    /// The label and the line that the assembler gives to the next statement.
    place: Option<(usize, u32)>,
    paragraph_start: usize,
}

impl Shorthand {
    /// Adds up to eight bytes of code.
    pub fn bytes(&mut self, bytes: &[u8]) {
        let value = bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte));
        self.pieces.push(Piece::Term(Term::Bytes(value, bytes.len() as u8)));
    }

    /// Adds part of a statement. The first part starts with a semicolon.
    pub fn phrase(&mut self, text: &str) {
        let index = self.index(text);
        self.pieces.push(Piece::Term(Term::Phrase(index)));
    }

    /// Adds a number to a statement.
    pub fn number(&mut self, value: u64) {
        self.pieces.push(Piece::Number(value));
    }

    /// Adds part of a statement with an operand of the image. Its offset is kept apart, so that
    /// the rest recurs.
    pub fn around_offset(&mut self, text: &str) {
        let parts = text.rsplit_once("(SB)").and_then(|(start, _)| {
            let before = start.trim_end_matches(|c: char| c.is_ascii_digit());
            Some((before, start[before.len()..].parse().ok()?, &text[start.len()..]))
        });
        let Some((before, offset, after)) = parts else { return self.phrase(text) };
        self.phrase(before);
        self.number(offset);
        self.phrase(after);
    }

    /// Puts the statements that follow on `line` of the file `label`.
    pub fn place(&mut self, label: &str, line: u32) {
        let label = self.index(label);
        self.end_long_paragraph();
        match self.place {
            Some((same, from)) if same == label && (from..=from + MAX_SKIP).contains(&line) => {
                self.pieces.extend((from..line).map(|_| Piece::Newline));
            }
            _ => self.pieces.push(Piece::Place(label, line)),
        }
        self.place = Some((label, line));
    }

    /// Starts a new line, for statements whose line means nothing.
    pub fn newline(&mut self) {
        let place = self.place;
        if !self.end_long_paragraph() {
            self.pieces.push(Piece::Newline);
        } else if let Some((label, line)) = place {
            self.pieces.push(Piece::Place(label, line + 1));
        }
        self.place = place.map(|(label, line)| (label, line + 1));
    }

    /// Adds a statement in full, on a line of its own.
    pub fn statement(&mut self, text: &str) {
        self.newline();
        self.phrase(text);
        self.newline();
    }

    fn end_long_paragraph(&mut self) -> bool {
        let is_long = self.pieces.len() - self.paragraph_start >= PARAGRAPH;
        if is_long {
            self.pieces.push(Piece::Paragraph);
            (self.paragraph_start, self.place) = (self.pieces.len(), None);
        }
        is_long
    }

    fn index(&mut self, text: &str) -> usize {
        self.indices.get(text).copied().unwrap_or_else(|| {
            self.indices.insert(text.to_owned(), self.texts.len());
            self.texts.push(text.to_owned());
            self.texts.len() - 1
        })
    }

    /// Writes the macros, and then the statements.
    pub fn write(&self, out: &mut Assembly, arch: Arch) {
        out.line("\n// The image follows in shorthand: a macro stands for whatever recurs.");
        for directive in directives(arch) {
            out.line(format_args!("#define {} ;{} $", directive.short, directive.name));
        }
        let names = self.define(out, arch);
        for piece in &self.pieces {
            let text = &mut out.text;
            match *piece {
                Piece::Term(term) => match (names.get(&term), term) {
                    (Some(name), _) => push_word(text, name),
                    (None, Term::Bytes(value, len)) => {
                        for (directive, value) in split(arch, value, len) {
                            push_word(text, directive.short);
                            push_number(text, value);
                        }
                    }
                    (None, Term::Phrase(index) | Term::Label(index)) => {
                        push_word(text, &self.texts[index]);
                    }
                },
                Piece::Number(value) => push_number(text, value),
                // Go's assembler gives the next line the number before the one named here.
                Piece::Place(label, line) => match names.get(&Term::Label(label)) {
                    Some(name) => {
                        push_word(text, name);
                        out.line(format_args!("({})", line + 1));
                    }
                    None => {
                        out.line(format_args!("\n#line {} \"{}\"", line + 1, self.texts[label]))
                    }
                },
                Piece::Newline => text.push('\n'),
                Piece::Paragraph => {
                    text.push('\n');
                    out.allow_cut();
                }
            }
        }
        out.line("");
    }

    /// Defines a macro for each term that recurs enough. The commonest get the shortest names.
    fn define(&self, out: &mut Assembly, arch: Arch) -> HashMap<Term, String> {
        let mut terms: Vec<Term> = (self.pieces.iter())
            .filter_map(|piece| match *piece {
                Piece::Term(term) => Some(term),
                Piece::Place(label, _) => Some(Term::Label(label)),
                _ => None,
            })
            .collect();
        terms.sort_unstable();
        let counted = terms.chunk_by(|a, b| a == b).map(|same| (same.len(), same[0]));
        let mut counted: Vec<_> = counted.filter(|&(count, _)| count > 1).collect();
        counted.sort_by_key(|&(count, _)| std::cmp::Reverse(count));

        let mut names = HashMap::new();
        for (count, term) in counted {
            let name = macro_name(names.len());
            let (mut definition, mut spelt) = (format!("#define {name} "), String::new());
            match term {
                Term::Bytes(value, len) => {
                    for (directive, value) in split(arch, value, len) {
                        write!(definition, ";{} $", directive.name).expect("strings grow");
                        push_number(&mut definition, value);
                        spelt += directive.short;
                        push_number(&mut spelt, value);
                    }
                }
                Term::Phrase(index) => {
                    spelt += &self.texts[index];
                    definition += &spelt;
                }
                // The directive takes effect when the line that uses the macro ends.
                Term::Label(index) => {
                    spelt = format!("#line \"{}\"", self.texts[index]);
                    definition = format!("#define {name}(_) \\\n#line _ \"{}\"", self.texts[index]);
                }
            }
            if count * spelt.len() > count * (name.len() + 1) + definition.len() {
                out.line(definition);
                out.allow_cut();
                names.insert(term, name);
            }
        }
        names
    }
}

/// An instruction that stands for `size` bytes, and the macro that begins it.
struct Directive {
    size: u8,
    name: &'static str,
    short: &'static str,
}

fn directives(arch: Arch) -> &'static [Directive] {
    const fn new(size: u8, name: &'static str, short: &'static str) -> Directive {
        Directive { size, name, short }
    }
    const AMD64: [Directive; 4] =
        [new(8, "QUAD", "Q"), new(4, "LONG", "L"), new(2, "WORD", "W"), new(1, "BYTE", "Y")];
    const ARM64: [Directive; 2] = [new(8, "DWORD", "Q"), new(4, "WORD", "L")];
    if arch == Arch::Amd64 { &AMD64 } else { &ARM64 }
}

/// The directives for the `len` bytes of `value`, each with its share.
fn split(arch: Arch, mut value: u64, len: u8) -> impl Iterator<Item = (&'static Directive, u64)> {
    directives(arch).iter().filter(move |directive| len & directive.size != 0).map(
        move |directive| {
            let bits = 8 * u32::from(directive.size);
            let share = value & (u64::MAX >> (64 - bits));
            value = value.unbounded_shr(bits);
            (directive, share)
        },
    )
}

/// An instruction's bytes as directives in full, with semicolons between them.
pub fn raw_bytes(arch: Arch, bytes: &[u8]) -> String {
    let statements = bytes.chunks(8).flat_map(|bytes| {
        let value = bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte));
        split(arch, value, bytes.len() as u8)
    });
    let statements = statements.map(|(directive, value)| format!("{} ${value:#x}", directive.name));
    statements.collect::<Vec<_>>().join(";")
}

/// The name of this rank among all, shortest first.
fn macro_name(rank: usize) -> String {
    let mut name = String::from(char::from(INITIALS[rank % INITIALS.len()]));
    let mut rest = rank / INITIALS.len();
    while rest > 0 {
        name.push(LETTERS[(rest - 1) % LETTERS.len()].into());
        rest = (rest - 1) / LETTERS.len();
    }
    name
}

/// Adds a space if `text` ends in a name, rather than in a number or a sign.
fn end_name(text: &mut String) {
    let word = text.bytes().rev().take_while(u8::is_ascii_alphanumeric);
    // A name may follow a number, and then its first letter is none that a number has.
    let in_number = |byte: u8| byte.is_ascii_digit() || matches!(byte, b'a'..=b'f' | b'x');
    if !{ word }.all(in_number) {
        text.push(' ');
    }
}

fn push_word(text: &mut String, word: &str) {
    if word.starts_with(|c: char| c.is_ascii_alphanumeric()) {
        end_name(text);
    }
    text.push_str(word);
}

/// Adds a number in whichever base is shorter.
fn push_number(text: &mut String, value: u64) {
    end_name(text);
    let hexadecimal = 3 + value.checked_ilog2().unwrap_or(0) / 4;
    match value.checked_ilog10().unwrap_or(0) < hexadecimal {
        true => write!(text, "{value}"),
        false => write!(text, "{value:#x}"),
    }
    .expect("strings grow");
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn names_are_distinct() {
        assert_eq!((0..100_000).map(macro_name).collect::<HashSet<_>>().len(), 100_000);
    }

    #[test]
    fn what_recurs_is_defined_once() {
        let (mut shorthand, mut out) = (Shorthand::default(), Assembly::default());
        for (line, byte) in [(7, 1), (9, 2), (30, 3), (3, 4)] {
            shorthand.place("rust: greet @ src/lib.rs", line);
            shorthand.bytes(b"\xff\xff\xff\xff\xff\xff\xff\xff");
            shorthand.bytes(&[0, 1, byte]);
        }
        shorthand.place("rust: once @ ", 1);
        shorthand.around_offset(";LEAL rustData<>+16(SB), AX");
        shorthand.write(&mut out, Arch::Amd64);
        assert_eq!(
            out.text.split_once("BYTE $\n").unwrap().1,
            "#define g ;QUAD $0xffffffffffffffff\n\
             #define h(_) \\\n#line _ \"rust: greet @ src/lib.rs\"\n\
             h(8)\ng W 256Y 1\n\ng W 256Y 2h(31)\ng W 256Y 3h(4)\ng W 256Y 4\n\
             #line 2 \"rust: once @ \"\n;LEAL rustData<>+16(SB), AX\n"
        );
    }
}
