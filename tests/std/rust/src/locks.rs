//! Everything that waits on a futex.

use std::hint::black_box;
use std::path::Path;
use std::sync::{Condvar, Mutex, OnceLock, RwLock, mpsc};
use std::thread;
use std::time::{Duration, Instant};

checks!(
    mutex,
    readers_and_writers,
    once,
    condition,
    time_limits,
    channels,
    parking,
    posix,
    destroyed_condition
);

const MOMENT: Duration = Duration::from_millis(5);

fn in_threads(count: usize, body: impl Fn(usize) + Sync) {
    let body = &body;
    thread::scope(|scope| (0..count).for_each(|n| drop(scope.spawn(move || body(n)))));
}

/// Adds one slowly, so that others have to wait.
fn increment(number: &mut usize) {
    let old = *number;
    if old.is_multiple_of(50) {
        thread::yield_now();
    }
    *number = old + 1;
}

fn mutex(_: &Path) {
    let count = Mutex::new(0);
    in_threads(6, |_| (0..2000).for_each(|_| increment(&mut count.lock().unwrap())));
    assert_eq!(count.into_inner().unwrap(), 12_000);
}

fn readers_and_writers(_: &Path) {
    let pair = RwLock::new([0, 0]);
    in_threads(6, |n| {
        for _ in 0..1000 {
            if n < 3 {
                pair.write().unwrap().iter_mut().for_each(increment);
            } else {
                let pair = pair.read().unwrap();
                assert_eq!(pair[0], pair[1]);
            }
        }
    });
    assert_eq!(pair.into_inner().unwrap(), [3000; 2]);
}

fn once(_: &Path) {
    let (cell, runs) = (OnceLock::new(), Mutex::new(0));
    let slowly = || {
        thread::sleep(MOMENT);
        *runs.lock().unwrap() += 1;
        42
    };
    in_threads(6, |_| assert_eq!(*cell.get_or_init(slowly), 42));
    assert_eq!(runs.into_inner().unwrap(), 1);
}

fn condition(_: &Path) {
    let (turn, changed) = (Mutex::new(0), Condvar::new());
    in_threads(4, |n| {
        for _ in 0..200 {
            *changed.wait_while(turn.lock().unwrap(), |turn| *turn % 4 != n).unwrap() += 1;
            changed.notify_all();
        }
    });
    assert_eq!(turn.into_inner().unwrap(), 800);
}

fn time_limits(_: &Path) {
    let (start, lock) = (Instant::now(), Mutex::new(()));
    let outcome =
        Condvar::new().wait_timeout_while(lock.lock().unwrap(), MOMENT, |()| true).unwrap().1;
    assert!(outcome.timed_out() && start.elapsed() >= MOMENT);

    let (sender, receiver) = mpsc::channel();
    assert_eq!(receiver.recv_timeout(MOMENT), Err(mpsc::RecvTimeoutError::Timeout));
    thread::spawn(move || (thread::sleep(MOMENT), sender.send(1)));
    assert_eq!(receiver.recv_timeout(Duration::from_secs(1 << 50)), Ok(1));
}

fn channels(_: &Path) {
    let (sender, receiver) = mpsc::sync_channel(0);
    let sum = thread::spawn(move || receiver.into_iter().sum::<usize>());
    in_threads(4, |n| (0..500).for_each(|_| sender.send(n).unwrap()));
    drop(sender);
    assert_eq!(sum.join().unwrap(), 3000);
}

fn parking(_: &Path) {
    let count = parking_lot::Mutex::new(0);
    in_threads(6, |_| (0..2000).for_each(|_| increment(&mut count.lock())));
    let held = count.lock();
    in_threads(1, |_| assert!(count.try_lock_for(MOMENT).is_none()));
    assert_eq!(*held, 12_000);
}

fn posix(_: &Path) {
    static mut MUTEX: libc::pthread_mutex_t = libc::PTHREAD_MUTEX_INITIALIZER;
    static mut CHANGED: libc::pthread_cond_t = libc::PTHREAD_COND_INITIALIZER;
    static mut TURN: usize = 0;
    // SAFETY: `TURN` is used under the mutex, and each object is set up before its use.
    unsafe {
        in_threads(3, |n| {
            for _ in 0..200 {
                libc::pthread_mutex_lock(&raw mut MUTEX);
                while *black_box(&raw const TURN) % 3 != n {
                    libc::pthread_cond_wait(&raw mut CHANGED, &raw mut MUTEX);
                }
                TURN += 1;
                libc::pthread_cond_broadcast(&raw mut CHANGED);
                libc::pthread_mutex_unlock(&raw mut MUTEX);
            }
        });
        libc::pthread_mutex_lock(&raw mut MUTEX);
        assert_eq!((&raw mut TURN).replace(0), 600);
        assert_eq!(libc::pthread_mutex_trylock(&raw mut MUTEX), libc::EBUSY);
        let past = libc::timespec { tv_sec: 1, tv_nsec: 0 };
        assert_eq!(
            libc::pthread_cond_timedwait(&raw mut CHANGED, &raw mut MUTEX, &past),
            libc::ETIMEDOUT
        );
        libc::pthread_mutex_unlock(&raw mut MUTEX);

        let mutex = &mut { libc::PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP };
        assert_eq!([libc::pthread_mutex_lock(mutex), libc::pthread_mutex_lock(mutex)], [0, 0]);
        assert_eq!([(); 3].map(|()| libc::pthread_mutex_unlock(mutex)), [0, 0, libc::EPERM]);
    }
}

/// POSIX lets a condition's memory be used again once it is destroyed, right after a broadcast.
fn destroyed_condition(_: &Path) {
    static mut MUTEX: libc::pthread_mutex_t = libc::PTHREAD_MUTEX_INITIALIZER;
    static mut CHANGED: libc::pthread_cond_t = libc::PTHREAD_COND_INITIALIZER;
    static mut WAITING: usize = 0;
    const REUSED: [u8; size_of::<libc::pthread_cond_t>()] = [0x55; _];
    // SAFETY: `WAITING` is used under the mutex, and `CHANGED` is overwritten only once destroyed.
    unsafe {
        CHANGED = libc::PTHREAD_COND_INITIALIZER;
        in_threads(4, |n| {
            libc::pthread_mutex_lock(&raw mut MUTEX);
            WAITING += 1;
            if n > 0 {
                while *black_box(&raw const WAITING) > 0 {
                    libc::pthread_cond_wait(&raw mut CHANGED, &raw mut MUTEX);
                }
            } else {
                while *black_box(&raw const WAITING) < 4 {
                    libc::pthread_mutex_unlock(&raw mut MUTEX);
                    thread::sleep(MOMENT);
                    libc::pthread_mutex_lock(&raw mut MUTEX);
                }
                WAITING = 0;
                libc::pthread_cond_broadcast(&raw mut CHANGED);
                libc::pthread_cond_destroy(&raw mut CHANGED);
                (&raw mut CHANGED).cast::<[u8; REUSED.len()]>().write(REUSED);
            }
            libc::pthread_mutex_unlock(&raw mut MUTEX);
        });
        assert_eq!((&raw const CHANGED).cast::<[u8; REUSED.len()]>().read(), REUSED);
    }
}

static SHARED: Mutex<u64> = Mutex::new(0);

/// Holds a lock while it prints a line and reads one, and returns how often that has been taken.
#[rustgo::export]
pub fn prompt_with_lock() -> u64 {
    let mut count = SHARED.lock().unwrap();
    println!();
    std::io::stdin().read_line(&mut String::new()).unwrap();
    *count += 1;
    *count
}

/// Takes the same lock, in a call that never hands its processor back by choice.
#[rustgo::export(brief)]
pub fn take_lock(out: &mut [u64; 1]) {
    let mut count = SHARED.lock().unwrap();
    *count += 1;
    out[0] = *count;
}
