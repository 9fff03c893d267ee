//! Workloads whose time is spent in C, and tantivy, which bundles some.

mod search;

use std::ffi::{c_int, c_void};
use std::hint::black_box;
use std::time::{Duration, Instant};

use rusqlite::Connection;

/// Does one round, and returns a checksum.
type Round = Box<dyn FnMut() -> u64>;
/// Prepares what the rounds work on.
type Workload = fn() -> Round;

const WORKLOADS: &[(&str, Workload)] = &[
    ("sqlite/insert", || Box::new(|| fill(2000).last_insert_rowid() as u64)),
    ("sqlite/query", query),
    ("zstd/compress", compress),
    ("zstd/decompress", decompress),
    ("tantivy/index", search::indexing),
    ("tantivy/search", search::searching),
    ("library/qsort", || Box::new(sort)),
    ("library/numbers", || Box::new(numbers)),
];

/// Lists the workloads.
#[rustgo::export]
pub fn workloads() -> Vec<String> {
    WORKLOADS.iter().map(|workload| workload.0.to_owned()).collect()
}

/// Times some rounds of a workload, after one that warms it up and gives the checksum.
#[rustgo::export]
pub fn measure(name: &str, rounds: usize) -> (Duration, u64) {
    let mut run =
        WORKLOADS.iter().find(|workload| workload.0 == name).expect("no such workload").1();
    let (checksum, start) = (run(), Instant::now());
    (0..rounds).for_each(|_| _ = black_box(run()));
    (start.elapsed(), checksum)
}

fn noise(index: u32) -> u32 {
    (u64::from(index).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as u32
}

fn checksum(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .step_by(61)
        .fold(bytes.len() as u64, |sum, &byte| sum.rotate_left(5) ^ u64::from(byte))
}

fn fill(rows: u32) -> Connection {
    let database = Connection::open_in_memory().unwrap();
    let schema =
        "CREATE TABLE sales (id INTEGER PRIMARY KEY, shop TEXT, amount REAL, previous INT);
                  CREATE INDEX by_shop ON sales (shop); BEGIN";
    database.execute_batch(schema).unwrap();
    for id in 1..=rows {
        let mut insert = database.prepare_cached("INSERT INTO sales VALUES (?, ?, ?, ?)").unwrap();
        let (shop, amount) =
            (format!("shop {}", noise(id) % 300), f64::from(noise(id) % 999) / 8.0);
        insert.execute((id, shop, amount, noise(id) % id)).unwrap();
    }
    database.execute_batch("COMMIT").unwrap();
    database
}

fn query() -> Round {
    let database = fill(10_000);
    let report = "SELECT group_concat(line) FROM (
        SELECT printf('%s %.2f', upper(a.shop), sum(a.amount - b.amount)) AS line
        FROM sales a JOIN sales b ON b.id = a.previous WHERE b.shop LIKE '%1%'
        GROUP BY a.shop ORDER BY count(*), line)";
    Box::new(move || {
        checksum(database.query_row(report, (), |row| row.get::<_, String>(0)).unwrap().as_bytes())
    })
}

/// About a megabyte of log lines.
fn log() -> Vec<u8> {
    let line =
        |i| format!("{i} GET /items/{} took {} ms, status 200\n", noise(i) % 5000, noise(i) % 97);
    (0..22_000).flat_map(|i| line(i).into_bytes()).collect()
}

fn compress() -> Round {
    let (text, mut compressor) = (log(), zstd::bulk::Compressor::new(3).unwrap());
    Box::new(move || checksum(&compressor.compress(&text).unwrap()))
}

fn decompress() -> Round {
    let packed = zstd::bulk::compress(&log(), 3).unwrap();
    let (mut decompressor, mut text) = (zstd::bulk::Decompressor::new().unwrap(), log());
    Box::new(move || {
        decompressor.decompress_to_buffer(&packed, &mut text).unwrap() as u64 ^ checksum(&text)
    })
}

fn sort() -> u64 {
    unsafe extern "C" fn compare(a: *const c_void, b: *const c_void) -> c_int {
        // SAFETY: both point into the numbers.
        unsafe { (*a.cast::<u32>()).cmp(&*b.cast()) as c_int }
    }
    let mut numbers: Vec<_> = (0..10_000).map(noise).collect();
    // SAFETY: the count and the size are the vector's.
    unsafe { libc::qsort(numbers.as_mut_ptr().cast(), numbers.len(), 4, Some(compare)) };
    numbers[5000].into()
}

fn numbers() -> u64 {
    let round_trip = |i| {
        let mut text = [0; 32];
        // SAFETY: the format takes one double, and `snprintf` ends the text.
        unsafe {
            libc::snprintf(
                text.as_mut_ptr(),
                text.len(),
                c"%.14g".as_ptr(),
                f64::from(noise(i)) / 7.0,
            );
            libc::strtod(text.as_ptr(), std::ptr::null_mut()).to_bits()
        }
    };
    (0..2000).map(round_trip).fold(0, u64::wrapping_add)
}
