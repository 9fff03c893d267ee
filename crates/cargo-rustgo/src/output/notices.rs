//! The licence notices of the code in a package.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::File;

/// The file's name in the package. Each crate has a line there: its name and its version.
pub const NAME: &str = "rustgo_licenses.txt";

const INTRODUCTION: &str = "\
The machine code in this package was compiled from its own crate and from the
code listed here. Programs that import the package contain that code, so
distribute these notices with them. Each text is printed once, after the list.
";

/// One crate's terms.
#[derive(Debug, Deserialize, Serialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Notice {
    /// Its name and version.
    pub name: String,
    /// Its licence, as an SPDX expression.
    pub licence: String,
    /// Whom to credit if there is no text.
    pub authors: Vec<String>,
    /// Its licence files.
    pub texts: Vec<String>,
}

/// Writes the notices out, after those of `std` and rustgo.
pub fn file(mut notices: Vec<Notice>, rustc: &str) -> File {
    let apache = include_str!("licenses/apache.txt");
    let own = |name: String, texts: [&str; 2]| Notice {
        name,
        licence: "MIT OR Apache-2.0".to_owned(),
        authors: Vec::new(),
        texts: texts.map(str::to_owned).into(),
    };
    notices.sort();
    notices.dedup();
    notices.insert(
        0,
        own(
            format!("the Rust standard library {rustc}"),
            [include_str!("licenses/std.txt"), apache],
        ),
    );
    notices.insert(
        1,
        own(
            format!("rustgo {}", env!("CARGO_PKG_VERSION")),
            [include_str!("licenses/mit.txt"), apache],
        ),
    );

    let (mut list, mut texts, mut numbers) = (String::new(), String::new(), BTreeMap::new());
    for notice in &notices {
        list += &format!("\n{}\n    {}\n", notice.name, notice.licence);
        // With no text there is no copyright line, and the authors are all that is known.
        if notice.texts.is_empty() {
            list.extend(notice.authors.iter().map(|author| format!("    by {author}\n")));
        }
        for text in &notice.texts {
            let next = numbers.len() + 1;
            let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
            let number = *numbers.entry(words).or_insert(next);
            if number == next {
                let text = text.replace('\r', "");
                texts += &format!(
                    "\n{:=^80}\n\n{}\n",
                    format!(" text {number} "),
                    text.trim_matches('\n')
                );
            }
            list += &format!("    see text {number}\n");
        }
    }
    File { name: NAME.to_owned(), text: format!("{INTRODUCTION}{list}{texts}") }
}
