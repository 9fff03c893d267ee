//! Encodes the input, or each of its lines as a batch, and counts the tokens.

use tokenizers::{Encoding, Tokenizer};

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, mode, path] = &arguments[..] else { panic!("usage: tokenizers one|batch FILE") };
    let tokenizer = Tokenizer::from_file(path).expect("a tokenizer");
    let text = String::from_utf8(native_peers::input()).expect("text");
    if mode == "one" {
        native_peers::serve(|| tokenizer.encode(text.as_str(), true).expect("tokens").len());
    } else {
        let lines: Vec<_> = text.lines().collect();
        native_peers::serve(|| {
            let batch = tokenizer.encode_batch(lines.clone(), true).expect("tokens");
            batch.iter().map(Encoding::len).sum()
        });
    }
}
