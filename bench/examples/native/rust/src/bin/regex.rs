//! Counts the matches of a pattern in the input, or tells whether there is one.

use std::hint::black_box;

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, mode, pattern] = &arguments[..] else { panic!("usage: regex count|match PATTERN") };
    let regex = regex::bytes::Regex::new(pattern).expect("a pattern");
    let text = native_peers::input();
    if mode == "count" {
        native_peers::serve(|| regex.find_iter(black_box(&text)).count());
    } else {
        native_peers::serve(|| regex.is_match(black_box(&text)).into());
    }
}
