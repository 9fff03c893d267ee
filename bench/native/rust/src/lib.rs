//! Workloads that lean on the processor, on `memcpy` and its family, and on the heap.

use std::collections::{BTreeMap, HashMap};
use std::hint::black_box;
use std::time::{Duration, Instant};

/// Does one round, of about a millisecond, and returns a checksum.
type Workload = fn() -> u64;

const WORKLOADS: &[(&str, Workload)] = &[
    ("compute/sort", sort),
    ("compute/matrix", matrix),
    ("compute/exp-ln", || maths(|x| x.exp() + x.ln())),
    ("compute/pow", || maths(|x| x.powf(2.4))),
    ("compute/sin-cos", || maths(|x| x.sin() + (x * 0.7).cos())),
    ("compute/exp-ln-f32", || maths(|x| ((x as f32).exp() + (x as f32).ln()).into())),
    ("compute/sin-cos-f32", || maths(|x| ((x as f32).sin() + (x as f32 * 0.7).cos()).into())),
    ("memcpy/short", || copy(100_000, 0..48)),
    ("memcpy/medium", || copy(50_000, 48..1000)),
    ("memcpy/long", || copy(1000, 4000..60_000)),
    ("memcpy/huge", || copy(1, 40_000_000..40_000_001)),
    ("memcpy/overlapping", overlapping),
    ("memcpy/fill", fill),
    ("memcpy/compare", compare),
    ("allocation/short-lived", short_lived),
    ("allocation/strings", strings),
    ("allocation/tree", || tree(14).map_or(0, |tree| tree.count())),
    ("allocation/maps", maps),
    ("allocation/mixed", mixed),
    ("allocation/growing", growing),
    ("allocation/threads", threads),
];

/// Lists the workloads.
#[rustgo::export]
pub fn workloads() -> Vec<String> {
    WORKLOADS.iter().map(|workload| workload.0.to_owned()).collect()
}

/// Times some rounds of a workload, after two that warm it up and give the checksum.
#[rustgo::export(blocking)]
pub fn measure(name: &str, rounds: usize) -> (Duration, u64) {
    let run = WORKLOADS.iter().find(|workload| workload.0 == name).expect("no such workload").1;
    black_box(run());
    let (checksum, start) = (run(), Instant::now());
    (0..rounds).for_each(|_| _ = black_box(run()));
    (start.elapsed(), checksum)
}

/// Reads the first 4 KiB of a file `count` times.
#[rustgo::export]
pub fn read_blocks(path: &std::path::Path, count: usize) -> Result<(), std::io::Error> {
    use std::os::unix::fs::FileExt;
    let (file, mut block) = (std::fs::File::open(path)?, vec![0; 4096]);
    (0..count).try_for_each(|_| file.read_exact_at(&mut block, 0))
}

fn random() -> impl Iterator<Item = usize> {
    let step = |state: &u64| Some(state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
    std::iter::successors(Some(black_box(1 << 60)), step).map(|state| (state >> 33) as usize)
}

fn sort() -> u64 {
    let mut numbers: Vec<_> = random().take(50_000).collect();
    numbers.sort_unstable();
    numbers[25_000] as u64
}

fn matrix() -> u64 {
    const N: usize = 128;
    let a: Vec<f64> = random().take(N * N).map(|n| (n % 10) as f64).collect();
    let mut product = vec![0.0; N * N];
    for (out, row) in product.chunks_mut(N).zip(a.chunks(N)) {
        for (scale, other) in row.iter().zip(a.chunks(N)) {
            out.iter_mut().zip(other).for_each(|(out, x)| *out += scale * x);
        }
    }
    product.iter().sum::<f64>() as u64
}

fn maths(function: impl Fn(f64) -> f64) -> u64 {
    let sum: f64 = random().take(50_000).map(|n| function(0.01 + (n % 4096) as f64 / 512.0)).sum();
    (sum / 1000.0) as u64
}

/// Lends a buffer that outlives the round, so that the heap plays no part.
fn with_buffer(size: usize, body: impl FnOnce(&mut [u8]) -> u64) -> u64 {
    static BUFFER: std::sync::Mutex<Vec<u8>> = std::sync::Mutex::new(Vec::new());
    let mut buffer = BUFFER.lock().unwrap();
    if buffer.len() < size + 4096 {
        buffer.resize(size + 4096, 1);
    }
    let start = buffer.as_ptr().align_offset(4096);
    body(black_box(&mut buffer[start..start + size]))
}

fn copy(count: usize, sizes: std::ops::Range<usize>) -> u64 {
    with_buffer(2 * (sizes.end + 4096), |buffer| {
        let (from, to) = buffer.split_at_mut(buffer.len() / 2);
        let copy_one = |n: usize| {
            let size = sizes.start + n % sizes.len();
            black_box(&mut to[(n >> 8) % 4096..][..size])
                .copy_from_slice(&from[(n >> 18) % 4096..][..size]);
            size as u64
        };
        random().take(count).map(copy_one).sum()
    })
}

fn overlapping() -> u64 {
    let mut numbers = Vec::with_capacity(4000);
    random().take(4000).for_each(|n| numbers.insert(n % (numbers.len() + 1), n as u64));
    random().take(3999).map(|n| numbers.remove(n % numbers.len())).sum()
}

fn fill() -> u64 {
    with_buffer(20_000, |buffer| {
        let sizes = random().take(30_000).map(|n| (n % 64, (n >> 6) % (8 << ((n >> 20) % 12))));
        sizes
            .map(|(start, size)| (black_box(&mut buffer[start..][..size]).fill(1), size as u64).1)
            .sum()
    })
}

fn compare() -> u64 {
    with_buffer(8192, |buffer| {
        let sizes = random().take(50_000).map(|n| (n % 4096, (n >> 12) % (8 << ((n >> 23) % 8))));
        sizes.filter(|&(start, size)| buffer[start..][..size] <= buffer[100..][..size]).count()
            as u64
    })
}

fn short_lived() -> u64 {
    random()
        .take(100_000)
        .map(|n| black_box(Vec::<u8>::with_capacity(1 + n % 200)).capacity() as u64)
        .sum()
}

fn strings() -> u64 {
    let words: Vec<String> =
        random().take(10_000).map(|n| format!("word {n} of {}", n % 1000)).collect();
    let text = black_box(words.clone()).join(" ");
    black_box(text.split(' ').map(str::to_owned).collect::<Vec<_>>()).len() as u64
}

struct Tree([Option<Box<Tree>>; 2]);

fn tree(depth: u32) -> Option<Box<Tree>> {
    Some(Box::new(Tree([(); 2].map(|()| tree(depth.checked_sub(1)?)))))
}

impl Tree {
    fn count(&self) -> u64 {
        1 + self.0.iter().flatten().map(|child| child.count()).sum::<u64>()
    }
}

fn maps() -> u64 {
    let mut groups: HashMap<String, BTreeMap<usize, Vec<usize>>> = HashMap::new();
    for n in random().take(10_000) {
        groups.entry((n % 500).to_string()).or_default().entry((n >> 10) % 16).or_default().push(n);
    }
    groups.values().map(|group| group.len() as u64).sum()
}

/// Replaces blocks of all sizes at random.
fn mixed() -> u64 {
    let mut blocks: Vec<Vec<u8>> = vec![Vec::new(); 2048];
    for n in random().take(20_000) {
        blocks[n % 2048] = Vec::with_capacity(1 + (n >> 11) % (16 << ((n >> 24) % 11)));
        blocks[n % 2048].push(1);
    }
    blocks.iter().map(|block| block.capacity() as u64).sum()
}

fn growing() -> u64 {
    let mut bytes = Vec::new();
    (0..10_000).for_each(|_| bytes.extend_from_slice(black_box(&[1u8; 1000])));
    black_box(bytes).len() as u64
}

fn threads() -> u64 {
    std::thread::scope(|scope| {
        let threads = [(); 4].map(|()| scope.spawn(|| strings() + mixed() + maps()));
        threads.into_iter().map(|thread| thread.join().unwrap()).sum()
    })
}
