//! What the native programs share: Go gives them an input, and then times their rounds.

use std::hint::black_box;
use std::io::{Read, stdin};

fn read_number() -> Option<usize> {
    let mut line = String::new();
    stdin().read_line(&mut line).expect("a line");
    line.trim().parse().ok()
}

/// Reads a length, and that many bytes.
pub fn input() -> Vec<u8> {
    let mut input = vec![0; read_number().expect("a length")];
    stdin().read_exact(&mut input).expect("the input");
    input
}

/// Answers each number by doing `work` that often, and printing its last result.
pub fn serve(mut work: impl FnMut() -> usize) {
    while let Some(rounds) = read_number() {
        println!("{}", (0..rounds).fold(0, |_, _| black_box(work())));
    }
}
