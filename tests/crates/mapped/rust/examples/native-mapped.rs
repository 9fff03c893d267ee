//! Prints the report from an ordinary program.

fn main() {
    let directory = std::env::args().nth(1).expect("the argument is an empty directory");
    print!("{}", fixture_mapped::report(directory.as_ref()).unwrap());
}
