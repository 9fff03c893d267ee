//! The unwinder, and the ways in which a program stops.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::cell::RefCell;
use std::hint::black_box;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Mutex;

checks!(order_of_drops, registers, panic_in_a_drop, poison, backtrace);

/// Unwinds without the panic hook, which would print under `cargo test`.
#[inline(never)]
fn throw(payload: u32) {
    if black_box(true) {
        panic::resume_unwind(Box::new(payload));
    }
}

fn catch(body: impl FnOnce()) -> Option<u32> {
    panic::catch_unwind(AssertUnwindSafe(body)).err().map(|payload| *payload.downcast().unwrap())
}

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}

fn order_of_drops(_: &Path) {
    #[repr(align(128))]
    struct Aligned(u32);

    #[inline(never)]
    fn descend(depth: u32, log: &RefCell<Vec<u32>>) {
        // Realigning the stack makes the frame's rules start from the frame pointer.
        let aligned = Aligned(depth);
        let _guard = OnDrop(|| log.borrow_mut().push(black_box(&aligned).0));
        if depth == 0 { throw(1) } else { descend(depth - 1, log) }
    }
    let log = RefCell::default();
    assert_eq!(catch(|| descend(500, &log)), Some(1));
    assert!(log.into_inner().into_iter().eq(0..=500));
}

/// The frames that are skipped have changed the registers which the catcher's values live in.
fn registers(_: &Path) {
    macro_rules! across {
        ($call:expr, $seed:expr; $($n:ident $x:ident)*) => {
            let mut next = $seed;
            $(let ($n, $x) = (black_box(next), black_box(next as f64)); next += 1;)*
            $call;
            $(black_box($n); black_box($x);)*
            assert_eq!([$($n),*], std::array::from_fn(|i| $seed + i));
            assert_eq!([$($x),*], std::array::from_fn(|i| ($seed + i) as f64));
            black_box(next);
        };
    }
    #[inline(never)]
    fn disturb() {
        across!(throw(2), 100; a b c d e f g h i j k l m n o p q r s t);
    }
    across!(assert!(panic::catch_unwind(disturb).is_err()), 7; a b c d e f g h i j k l m n o p q r s t);
}

fn panic_in_a_drop(_: &Path) {
    let mut inner = None;
    let outer = catch(|| {
        let _guard = OnDrop(|| inner = catch(|| throw(3)).filter(|_| std::thread::panicking()));
        throw(4);
    });
    assert_eq!((inner, outer, std::thread::panicking()), (Some(3), Some(4), false));
}

fn poison(_: &Path) {
    let lock = Mutex::new(());
    catch(|| lock.lock().map(|_held| throw(5)).unwrap());
    assert!(matches!(lock.try_lock(), Err(std::sync::TryLockError::Poisoned(_))));
}

fn backtrace(_: &Path) {
    let trace = Backtrace::force_capture();
    assert_eq!(trace.status(), BacktraceStatus::Captured);
    // Looking for names must be harmless, though an image has none to find.
    black_box(trace.to_string());
}

/// Panics `count` times through frames that own memory, and returns how many it caught.
#[rustgo::export]
pub fn catch_many(count: usize) -> usize {
    let fail = |n: usize| {
        let owned = black_box(vec![n; 10]);
        assert!(owned.is_empty(), "number {n}");
    };
    (0..count).filter(|&n| panic::catch_unwind(|| fail(n)).is_err()).count()
}

/// Returns how deep the brackets at the start of `text` nest, by recursive descent.
#[rustgo::export]
pub fn nesting(text: &[u8]) -> usize {
    let frame = black_box([0u8; 200]);
    let depth = if let [b'[', rest @ ..] = text { 1 + nesting(rest) } else { 0 };
    depth + usize::from(black_box(&frame)[0])
}

/// Recurses without end, on the caller's stack or in a new thread.
#[rustgo::export]
pub fn recurse(in_thread: bool) {
    fn deeper(depth: &u64) -> u64 {
        if black_box(true) { deeper(black_box(&(depth + 1))) + depth } else { 0 }
    }
    black_box(if in_thread {
        std::thread::spawn(|| deeper(&0)).join().unwrap()
    } else {
        deeper(&0)
    });
}

/// Calls `abort`.
#[rustgo::export]
pub fn abort() {
    std::process::abort();
}

/// Lets a panic escape from a destructor while another unwinds.
#[rustgo::export]
pub fn panic_twice() {
    let _guard = OnDrop(|| panic!("second"));
    panic!("first");
}

/// Calls `exit`.
#[rustgo::export]
pub fn exit(status: i32) {
    print!("leaving");
    std::process::exit(status);
}
