//! Turns Rust's doc comments and strings into Go's. They stay text, whatever they hold.

use std::fmt::Write;

/// Returns a Go comment, with a newline after each line.
pub fn comment(docs: &[String]) -> String {
    let lines = docs.iter().flat_map(|doc| doc.split('\n'));
    let lines: Vec<String> =
        lines.map(|line| clean(line.strip_prefix(' ').unwrap_or(line))).collect();
    let indent = |line: &String| line.len() - line.trim_start_matches([' ', '\t']).len();
    let margin = lines.iter().filter(|line| !line.is_empty()).map(indent).min().unwrap_or(0);

    let mut text = String::new();
    // Inside a fenced block, whether it is Rust, which hides the lines that start with `# `.
    let mut fence = None;
    for line in &lines {
        let line = line.get(margin..).unwrap_or("");
        let bare = line.trim_start();
        if let Some(language) =
            bare.strip_prefix("```").filter(|rest| !rest.trim_start_matches('`').contains('`'))
        {
            let is_rust = ["rust", "no_run", "ignore", "should_panic"]
                .iter()
                .any(|word| language.contains(word));
            fence = fence.xor(Some(is_rust || language.is_empty()));
            text.push_str("//\n");
        } else if line.is_empty() {
            text.push_str("//\n");
        } else if fence != Some(true) || !(bare == "#" || bare.starts_with("# ")) {
            // After a space only `+build` is a directive, but linters take `go:` for a mistyped one.
            let escape =
                if bare.starts_with("+build") || bare.starts_with("go:") { "\\" } else { "" };
            let _ = writeln!(text, "//{}{escape}{line}", if fence.is_some() { '\t' } else { ' ' });
        }
    }
    let mut text = text.trim_start_matches("//\n");
    while let Some(shorter) = text.strip_suffix("//\n").filter(|shorter| shorter.ends_with('\n')) {
        text = shorter;
    }
    text.into()
}

/// Replaces what Go forbids in a file, and what could make a reader see other code than there is.
fn clean(line: &str) -> String {
    let is_hidden = |c: char| {
        c.is_control() && c != '\t'
            || matches!(c, '\u{feff}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    line.replace(is_hidden, " ").trim_end().into()
}

/// Returns a Go string literal.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", text.chars().map(|c| escape(c, '"')).collect::<String>())
}

/// Returns a Go rune literal.
pub fn quote_rune(c: char) -> String {
    format!("'{}'", escape(c, '\''))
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

#[cfg(test)]
mod tests {
    use super::*;

    fn convert(lines: &[&str]) -> String {
        comment(&lines.iter().map(|line| line.to_string()).collect::<Vec<_>>())
    }

    #[test]
    fn code_blocks_are_indented() {
        let go = convert(&[" Adds.", "", " ```", " # use x;", " add(1);", " ```", ""]);
        assert_eq!(go, "// Adds.\n//\n//\n//\tadd(1);\n");
    }

    #[test]
    fn a_comment_stays_text() {
        let go = convert(&[
            "go:linkname a b\nfunc init() {}\r//go:embed x",
            "+build ignore",
            "line x.go:1\0\u{feff}*/",
        ]);
        assert_eq!(
            go,
            "// \\go:linkname a b\n// func init() {} //go:embed x\n// \\+build ignore\n// line x.go:1  */\n"
        );
    }

    #[test]
    fn literals_are_escaped() {
        assert_eq!(quote("a\"\\\n\0é\u{feff}😀'"), r#""a\"\\\n\u0000é\ufeff\U0001f600'""#);
        assert_eq!(quote_rune('\''), r"'\''");
    }
}
