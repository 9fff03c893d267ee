//! Turns Rust's doc comments into Go's. They stay text, whatever they hold.

use std::fmt::Write;

use super::model::Label;

/// Returns the Go comment for a type, field or constant, with a paragraph for each of `notes`.
pub fn comment(label: &Label, notes: &[String]) -> String {
    write(
        label,
        notes,
        "are can for from have in may must of per since that to were which will with",
    )
}

/// The same for a function, whose comment is far more likely to start with a verb.
pub fn function_comment(label: &Label, notes: &[String]) -> String {
    write(label, notes, "are have may must of per were")
}

fn write(label: &Label, notes: &[String], after_nouns: &str) -> String {
    let mut lines = lines(&label.docs);
    if let Some(first) = lines.iter_mut().find(|line| !line.is_empty()) {
        start_with_name(first, &label.go, after_nouns);
    }
    let deprecated = label.deprecated.iter().map(|note| format!("Deprecated: {note}"));
    let added = notes.iter().cloned().chain(deprecated);
    let added = added.map(|note| format!("// {}\n", clean(&note)));
    let own = Some(convert(&lines)).filter(|text| !text.is_empty());
    own.into_iter().chain(added).collect::<Vec<_>>().join("//\n")
}

/// The lines of a doc comment, without their common margin.
fn lines(docs: &[String]) -> Vec<String> {
    let lines = docs.iter().flat_map(|doc| undecorate(doc));
    let lines: Vec<String> =
        lines.map(|line| clean(line.strip_prefix(' ').unwrap_or(line))).collect();
    let indent = |line: &String| line.len() - line.trim_start_matches([' ', '\t']).len();
    let margin = lines.iter().filter(|line| !line.is_empty()).map(indent).min().unwrap_or(0);
    lines.iter().map(|line| line.get(margin..).unwrap_or("").to_owned()).collect()
}

/// Splits one attribute's text. A `/** … */` loses the column of stars that may line it.
fn undecorate(doc: &str) -> Vec<&str> {
    let mut lines: Vec<_> = doc.split('\n').collect();
    let starred = |line: &&str| {
        let stars = line.trim_start();
        // A list in a `#[doc]` starts in the first column.
        stars.is_empty() || stars.starts_with('*') && stars.len() < line.len()
    };
    if lines[1..].iter().all(starred) {
        for line in &mut lines[1..] {
            let text = line.trim();
            *line = if text.bytes().all(|byte| byte == b'*') { "" } else { &text[1..] };
        }
    }
    lines
}

/// Turns "Returns the sum" into "Add returns the sum", and "A place" into "Point is a place".
///
/// English does not say whether "Counts" is a verb or a noun, so the next word decides.
fn start_with_name(line: &mut String, name: &str, after_nouns: &str) {
    const ARTICLES: [&str; 3] = ["A", "An", "The"];
    const NOT_VERBS: &str =
        "Always As Its Less Perhaps Plus Sometimes This Thus Towards Unless Yes";
    let listed = |list: &str, word: &str| list.split(' ').any(|known| known == word);

    let words: Vec<_> = line.trim_end_matches('.').split(' ').take(3).collect();
    let (first, next) = (words[0].trim_end_matches([',', ':']), *words.get(1).unwrap_or(&""));
    let is_plain = first.starts_with(|c: char| c.is_ascii_uppercase())
        && first.bytes().skip(1).all(|byte| byte.is_ascii_lowercase() || byte == b'-');
    let is_other = ["ss", "us", "is"].iter().any(|end| first.ends_with(end) && first != "Is")
        || listed(NOT_VERBS, first)
        || listed(after_nouns, next)
        || next.ends_with("ed") && words.len() == 2;
    let is_verb = first.ends_with('s') && !is_other;
    let link = match is_plain && first != name && next.trim_matches('`') != name {
        true if is_verb => "",
        true if ARTICLES.contains(&first) && !is_sentence(line) => "is ",
        _ => return,
    };
    line[..1].make_ascii_lowercase();
    line.insert_str(0, &format!("{name} {link}"));
}

/// Whether the first phrase of `line` has a verb of its own, as "The list is sorted" has.
fn is_sentence(line: &str) -> bool {
    let phrase = line.split(['.', ',', ':', ';']).next().unwrap_or_default().split(' ');
    let mut main = phrase.take_while(|word| !["that", "which", "whose", "who"].contains(word));
    main.any(|word| ["is", "are", "has", "have", "can", "may", "must", "will"].contains(&word))
}

/// Writes Markdown's lines as a comment, with a newline after each.
fn convert(lines: &[String]) -> String {
    let mut text = String::new();
    // Inside a fenced block, whether it is Rust, which hides the lines that start with `# `.
    let mut fence = None;
    for line in lines {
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

#[cfg(test)]
mod tests {
    use super::*;

    fn label(docs: &[&str]) -> Label {
        let (module, rust, deprecated) = Default::default();
        let docs = docs.iter().map(|line| line.to_string()).collect();
        Label { module, rust, go: "Add".into(), deprecated, docs }
    }

    fn convert(docs: &[&str]) -> String {
        comment(&label(docs), &[])
    }

    #[test]
    fn code_blocks_are_indented() {
        let go = convert(&[" Adds.", "", " ```", " # use x;", " add(1);", " ```", ""]);
        assert_eq!(go, "// Add adds.\n//\n//\n//\tadd(1);\n");
    }

    #[test]
    fn a_comment_starts_with_the_name_where_english_allows() {
        for (rust, go) in [
            ("Returns the sum", "Add returns the sum"),
            ("Is true for zero.", "Add is true for zero."),
            ("Re-reads it.", "Add re-reads it."),
            ("A sum that is exact.", "Add is a sum that is exact."),
        ] {
            assert_eq!(convert(&[rust]), format!("// {go}\n"));
        }
        assert_eq!(function_comment(&label(&["Waits for it."]), &[]), "// Add waits for it.\n");
        for same in [
            "Add adds.",
            "An Add adds.",
            "The sum is exact.",
            "This adds.",
            "Bytes per second.",
            "Bytes skipped.",
            "Options for it.",
            "Process one.",
            "URLs to try.",
            "Él adds.",
        ] {
            assert_eq!(convert(&[same]), format!("// {same}\n"));
        }
    }

    #[test]
    fn block_comments_lose_their_stars() {
        let expected = "// Add adds:\n//\n// * one\n";
        assert_eq!(convert(&["\n     * Adds:\n     *\n     * * one\n     "]), expected);
        assert_eq!(convert(&[" Adds:\r\n *\r\n * * one\r\n *"]), expected);
        assert_eq!(convert(&["Adds:\n\n* one"]), expected);
        assert_eq!(convert(&[" Adds. "]), "// Add adds.\n");
    }

    #[test]
    fn deprecation_comes_last() {
        let label = Label { deprecated: Some("use\nSum.".into()), ..label(&["Adds."]) };
        let go = comment(&label, &["A note.".into()]);
        assert_eq!(go, "// Add adds.\n//\n// A note.\n//\n// Deprecated: use Sum.\n");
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
}
