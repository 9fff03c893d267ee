//! Prints what every case gives in an ordinary Rust program.

fn main() {
    for name in fixture_crates::cases() {
        println!("{name}: {}", fixture_crates::run(&name).unwrap());
    }
}
