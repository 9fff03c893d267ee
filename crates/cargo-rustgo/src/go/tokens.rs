//! Splits Go source into just enough tokens to find its declarations.

/// A piece of Go source. Comments and spaces are dropped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    /// An identifier, keyword or number.
    Word(&'a str),
    /// What is between the quotes of a string or rune.
    Text(&'a str),
    /// Any other character. Line ends that finish a statement are `;`, as in Go.
    Sign(char),
}

/// Splits `source`. What is not Go gives some tokens all the same: the compiler will complain.
pub fn split(source: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = source;
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '/' if rest.starts_with("//") => rest.find('\n').unwrap_or(rest.len()),
            '/' if rest.starts_with("/*") => {
                let length = rest[2..].find("*/").map_or(rest.len(), |end| end + 4);
                if rest[..length].contains('\n') {
                    end_line(&mut tokens);
                }
                length
            }
            '"' | '\'' | '`' => {
                let end = closing_quote(rest, first);
                tokens.push(Token::Text(&rest[1..end]));
                (end + 1).min(rest.len())
            }
            _ if is_word(first) => {
                let length = rest.find(|c| !is_word(c)).unwrap_or(rest.len());
                tokens.push(Token::Word(&rest[..length]));
                length
            }
            '\n' => {
                end_line(&mut tokens);
                1
            }
            _ => {
                tokens.extend((!first.is_whitespace()).then_some(Token::Sign(first)));
                first.len_utf8()
            }
        };
        rest = &rest[length..];
    }
    tokens
}

fn is_word(c: char) -> bool {
    c == '_' || c.is_alphanumeric()
}

/// The offset of the quote that ends the literal at the start of `text`, or its length.
fn closing_quote(text: &str, quote: char) -> usize {
    let mut chars = text.char_indices().skip(1);
    while let Some((offset, c)) = chars.next() {
        if c == quote {
            return offset;
        }
        if c == '\\' && quote != '`' {
            chars.next();
        }
    }
    text.len()
}

fn end_line(tokens: &mut Vec<Token>) {
    const OPENERS: [&str; 10] =
        ["package", "import", "const", "var", "type", "func", "struct", "interface", "map", "chan"];
    let finished = match tokens.as_slice() {
        [.., Token::Word(word)] => !OPENERS.contains(word),
        [.., Token::Text(_) | Token::Sign(')' | ']' | '}')] => true,
        // A number such as `1.`
        [.., Token::Word(word), Token::Sign('.')] => word.starts_with(|c: char| c.is_ascii_digit()),
        _ => false,
    };
    if finished {
        tokens.push(Token::Sign(';'));
    }
}
