//! Answers each line of SQL as `Database::run` does, in an ordinary program.

fn main() {
    let path = std::env::args().nth(1).expect("the argument is a database");
    let mut database = fixture_sqlite::Database::new(path.as_ref()).unwrap();
    for line in std::io::stdin().lines() {
        println!("{}", database.run(&line.unwrap()));
    }
}
