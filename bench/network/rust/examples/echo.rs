//! Runs the server in an ordinary program: prints its port, and serves until the input ends.

fn main() -> std::io::Result<()> {
    let server = bench_network::Server::new()?;
    println!("{}", server.port());
    std::io::read_to_string(std::io::stdin()).map(drop)
}
