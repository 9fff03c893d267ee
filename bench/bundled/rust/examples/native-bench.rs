//! Runs a workload in an ordinary program, and prints nanoseconds and a checksum.

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, name, rounds] = &arguments[..] else { panic!("usage: native-bench NAME ROUNDS") };
    let (elapsed, checksum) =
        bench_bundled::measure(name, rounds.parse().expect("a number of rounds"));
    println!("{} {checksum}", elapsed.as_nanos());
}
