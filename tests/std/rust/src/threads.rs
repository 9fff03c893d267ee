//! Threads and what belongs to each.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::ffi::c_void;
use std::hint::black_box;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Barrier, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use rayon::prelude::*;

checks!(join, detach, scoped, names, locals, destructors, keys, errno, sleep, yielding, parallel);

fn join(_: &Path) {
    let threads: Vec<_> =
        (0..200).map(|n| thread::spawn(move || (n, thread::current().id()))).collect();
    let results: Vec<_> = threads.into_iter().map(|thread| thread.join().unwrap()).collect();
    assert!(results.iter().map(|result| result.0).eq(0..200));
    assert_eq!(results.iter().map(|result| result.1).collect::<HashSet<_>>().len(), 200);

    let failure = thread::spawn(|| std::panic::resume_unwind(Box::new(7))).join();
    assert_eq!(failure.map_err(|payload| payload.downcast_ref().copied()), Err::<(), _>(Some(7)));
}

fn detach(_: &Path) {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || drop(thread::spawn(move || sender.send(5))));
    assert_eq!(receiver.recv(), Ok(5));
}

fn scoped(_: &Path) {
    let mut numbers = [0; 64];
    thread::scope(|scope| {
        for (i, part) in numbers.chunks_mut(8).enumerate() {
            scope.spawn(move || part.fill(i));
        }
    });
    assert_eq!(numbers, std::array::from_fn(|i| i / 8));
}

fn names(_: &Path) {
    let body = || {
        let mut name = [0u8; 16];
        // SAFETY: the buffer has that size.
        unsafe { libc::pthread_getname_np(libc::pthread_self(), name.as_mut_ptr().cast(), 16) };
        assert_eq!(&name, b"a name that is \0");
        assert_eq!(thread::current().name(), Some("a name that is too long"));
        black_box(&mut [1u8; 3 << 20]);
    };
    let builder = thread::Builder::new().name("a name that is too long".into()).stack_size(4 << 20);
    builder.spawn(body).unwrap().join().unwrap();
}

#[repr(align(256))]
struct Aligned(Cell<u8>);

thread_local! {
    static SET: Cell<u64> = const { Cell::new(0x1234_5678) };
    static ZERO: RefCell<[u64; 100]> = const { RefCell::new([0; 100]) };
    static ALIGNED: Aligned = const { Aligned(Cell::new(9)) };
    static FIRST: RefCell<Option<Counted>> = const { RefCell::new(None) };
    static SECOND: RefCell<Option<Counted>> = const { RefCell::new(None) };
}

/// Stacks are reused, and every thread must start afresh all the same.
fn locals(_: &Path) {
    SET.set(1);
    for _ in 0..5 {
        let all = Barrier::new(4);
        let body = |n: u64, x: f64| {
            // The first use makes the block, which must disturb no register.
            assert_eq!((SET.replace(n), x * 2.0), (0x1234_5678, 2.0 * n as f64));
            assert_eq!(ZERO.replace([n; 100]), [0; 100]);
            ALIGNED.with(|local| {
                assert_eq!((local.0.replace(0), black_box(&raw const *local).addr() % 256), (9, 0))
            });
            all.wait();
            assert_eq!((SET.get(), ZERO.with_borrow(|zero| zero[99])), (n, n));
        };
        thread::scope(|scope| {
            (2..6).for_each(|n| drop(scope.spawn(move || body(n, black_box(n as f64)))))
        });
    }
    assert_eq!(SET.get(), 1);
}

/// Counts its drops. One that has a `successor` starts another thread-local's life as it ends.
struct Counted {
    drops: Arc<AtomicUsize>,
    successor: bool,
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.drops.fetch_add(1, SeqCst);
        if self.successor {
            SECOND.set(Some(Counted { drops: self.drops.clone(), successor: false }));
        }
    }
}

fn destructors(_: &Path) {
    let drops = Arc::new(AtomicUsize::new(0));
    for round in 1..=10 {
        let counted = Counted { drops: drops.clone(), successor: true };
        thread::spawn(|| FIRST.set(Some(counted))).join().unwrap();
        assert_eq!(drops.load(SeqCst), 2 * round);
    }
}

fn keys(_: &Path) {
    static DESTROYED: AtomicUsize = AtomicUsize::new(0);
    extern "C" fn destroy(value: *mut c_void) {
        DESTROYED.fetch_add(value.addr(), SeqCst);
    }
    let before = DESTROYED.load(SeqCst);
    // A key's number is reused, but not its values.
    for _ in 0..2 {
        let mut key = 0;
        // SAFETY: the key is used only while it exists, and its values are plain numbers.
        unsafe {
            assert_eq!(libc::pthread_key_create(&mut key, Some(destroy)), 0);
            let swap = move |value: usize| {
                let old = libc::pthread_getspecific(key).addr();
                libc::pthread_setspecific(key, value as *const c_void);
                old
            };
            assert_eq!(swap(100), 0);
            assert_eq!(thread::spawn(move || [swap(3), swap(4)]).join().unwrap(), [0, 3]);
            assert_eq!(swap(200), 100);
            assert_eq!(libc::pthread_key_delete(key), 0);
        }
    }
    assert_eq!(DESTROYED.load(SeqCst) - before, 8);
}

fn errno(directory: &Path) {
    // Waiting on a lock may set `errno`, so this spins.
    let step = AtomicUsize::new(0);
    let reach =
        |wanted| std::iter::repeat_with(thread::yield_now).find(|()| step.load(SeqCst) == wanted);
    thread::scope(|scope| {
        scope.spawn(|| {
            (reach(1), std::fs::metadata(directory.join("missing")), step.store(2, SeqCst))
        });
        // SAFETY: the descriptor is nobody's.
        unsafe { libc::close(-1) };
        step.store(1, SeqCst);
        reach(2);
        assert_eq!(std::io::Error::last_os_error().raw_os_error(), Some(libc::EBADF));
    });
}

fn sleep(_: &Path) {
    let start = Instant::now();
    thread::sleep(Duration::from_millis(20));
    assert!(start.elapsed() >= Duration::from_millis(20));
}

fn yielding(_: &Path) {
    let done = AtomicBool::new(false);
    thread::scope(|scope| {
        scope.spawn(|| done.store(true, SeqCst));
        while !done.load(SeqCst) {
            thread::yield_now();
        }
    });
}

fn parallel(_: &Path) {
    let mut random = crate::Random(3);
    let mut numbers: Vec<u64> = (0..200_000).map(|_| random.next()).collect();
    let text: Vec<String> = numbers.par_iter().map(u64::to_string).collect();
    assert!(text.iter().map(|text| text.parse::<u64>().unwrap()).eq(numbers.iter().copied()));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap();
    pool.install(|| numbers.par_sort());
    assert!(numbers.is_sorted());
}

/// Adds to each number on rayon's threads, which so write to the caller's memory.
#[rustgo::export]
pub fn add_in_parallel(numbers: &mut [u64], amount: u64) {
    numbers.par_iter_mut().with_max_len(1).for_each(|number| *number += amount);
}

/// Starts and joins threads that each use the heap, thread-locals and the environment.
#[rustgo::export]
pub fn spawn_and_join(count: usize) {
    for _ in 0..count {
        let counted = Counted { drops: Arc::default(), successor: true };
        thread::spawn(|| (FIRST.set(Some(counted)), std::env::var("PATH")))
            .join()
            .unwrap()
            .1
            .unwrap();
    }
}

/// The number of processors, as `std` and as num_cpus see it.
#[rustgo::export]
pub fn processors() -> (usize, usize) {
    (thread::available_parallelism().unwrap().get(), num_cpus::get())
}
