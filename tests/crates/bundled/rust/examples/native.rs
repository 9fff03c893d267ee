//! Prints what every case gives in an ordinary Rust program.

fn main() {
    for name in fixture_bundled::cases() {
        println!("{name}: {}", fixture_bundled::run(&name).unwrap());
    }
}
