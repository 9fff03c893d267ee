//! Divides assembly that is too large for one file.

use super::Assembly;
use crate::output::File;

/// The most bytes in a part. GitHub warns of a file from 50 MB, and refuses one from 100 MB.
const MAX_BYTES: usize = 24_000_000;
/// The most lines in a part. Go's assembler counts a million in each file.
const MAX_LINES: usize = 900_000;

/// The file `STEM_SUFFIX.s`, with `head` and `body`. If that is too much it includes the body from
/// `STEM_partN_SUFFIX.h`, which then follow it.
pub fn files(stem: &str, suffix: &str, head: Assembly, body: &Assembly) -> Vec<File> {
    let mut main = File { name: format!("{stem}_{suffix}.s"), text: head.text };
    let parts = divide(body, MAX_BYTES, MAX_LINES);
    if let [whole] = parts[..] {
        main.text += whole;
        return vec![main];
    }
    let mut files = Vec::new();
    for (part, number) in parts.into_iter().zip(1..) {
        let name = format!("{stem}_part{number}_{suffix}.h");
        main.text += &format!("#include \"{name}\"\n");
        files.push(File { name, text: part.to_owned() });
    }
    files.insert(0, main);
    files
}

fn divide(body: &Assembly, max_bytes: usize, max_lines: usize) -> Vec<&str> {
    let (mut parts, mut start, mut end, mut lines) = (Vec::new(), 0, 0, 0);
    for &cut in body.cuts.iter().chain([&body.text.len()]) {
        let more = memchr::memchr_iter(b'\n', &body.text.as_bytes()[end..cut]).count();
        if start < end && (cut - start > max_bytes || lines + more > max_lines) {
            parts.push(&body.text[start..end]);
            (start, lines) = (end, 0);
        }
        (end, lines) = (cut, lines + more);
    }
    parts.push(&body.text[start..]);
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_end_only_where_they_may() {
        let mut body = Assembly::default();
        for paragraph in ["a\nb", "c", "dddddd", "e"] {
            body.line(paragraph);
            body.allow_cut();
        }
        assert_eq!(divide(&body, 99, 99), [&body.text]);
        assert_eq!(divide(&body, 7, 99), ["a\nb\nc\n", "dddddd\n", "e\n"]);
        assert_eq!(divide(&body, 99, 2), ["a\nb\n", "c\ndddddd\n", "e\n"]);
    }
}
