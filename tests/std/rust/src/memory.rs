//! `memcpy` and its family, against loops that the compiler cannot turn into calls of them.

use std::ffi::c_void;
use std::hint::black_box;
use std::path::Path;

use crate::Random;

checks!(copy, copy_overlapping, copy_huge, fill, compare, search, strings);

fn sizes() -> impl Iterator<Item = usize> {
    (0..=300).chain([383, 384, 385, 511, 512, 513, 1000, 4095, 4096, 4097, 9001])
}

fn noise(length: usize) -> Vec<u8> {
    let mut random = Random(length as u64);
    (0..length).map(|_| random.next() as u8 | 1).collect()
}

/// Asserts that `bytes` is `before`, with `inside` at `start..start + size`.
fn assert_written(
    bytes: &[u8],
    before: &[u8],
    start: usize,
    size: usize,
    inside: impl Fn(usize) -> u8,
) {
    let expected =
        |i: usize| if (start..start + size).contains(&i) { inside(i - start) } else { before[i] };
    let wrong = (0..bytes.len()).find(|&i| bytes[i] != expected(i));
    assert_eq!(wrong, None, "{size} bytes at {start}");
}

/// Moves `size` bytes within `before`, with `memcpy` if they do not overlap.
fn assert_moves(before: &[u8], to: usize, from: usize, size: usize) {
    let mut bytes = before.to_vec();
    let copy = if to.abs_diff(from) >= size { libc::memcpy } else { libc::memmove };
    assert!(to.max(from) + size <= bytes.len());
    let base = bytes.as_mut_ptr();
    // SAFETY: both ranges are inside `bytes`.
    unsafe {
        assert_eq!(
            black_box(copy)(base.add(to).cast(), base.add(from).cast(), size),
            base.add(to).cast()
        )
    };
    assert_written(&bytes, before, to, size, |i| before[from + i]);
}

fn copy(_: &Path) {
    for size in sizes() {
        let before = noise(2 * size + 600);
        for (near, gap) in (0..66).map(|i| (i, i * 7)) {
            assert_moves(&before, near, near + size + gap, size);
            assert_moves(&before, near + size + gap, near, size);
        }
    }
}

fn copy_overlapping(_: &Path) {
    for size in sizes() {
        let before = noise(2 * size + 300);
        for distance in
            [0, 1, 2, 7, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, size.saturating_sub(1)]
        {
            for start in [0, 1, 15, 16, 31, 47, 63] {
                assert_moves(&before, start, start + distance, size);
                assert_moves(&before, start + distance, start, size);
            }
        }
    }
}

fn copy_huge(_: &Path) {
    let size = (17 << 20) + 5;
    let before = noise(2 * size + 100);
    for (to, from) in [(3, size + 50), (77, 0), (0, 77)] {
        assert_moves(&before, to, from, size);
    }
}

fn fill(_: &Path) {
    for size in sizes() {
        let before = noise(size + 200);
        for start in 0..66 {
            let mut bytes = before.clone();
            let to = bytes[start..start + size].as_mut_ptr().cast();
            // SAFETY: the range is inside `bytes`.
            assert_eq!(
                unsafe {
                    black_box(libc::memset as unsafe extern "C" fn(_, _, _) -> _)(to, 0x7a4, size)
                },
                to
            );
            assert_written(&bytes, &before, start, size, |_| 0xa4);
        }
    }
}

/// Offsets in `bytes` that put a short run on each side of a page's end, and across it.
fn near_a_page_end(bytes: &[u8]) -> [usize; 6] {
    let end = 4096 + bytes.as_ptr().align_offset(4096);
    [end - 65, end - 16, end - 15, end - 1, end, end + 19]
}

fn compare(_: &Path) {
    let (text, mut a, mut b) = (noise(9001), vec![3; 20_000], vec![5; 20_000]);
    for size in sizes() {
        for (i, j) in near_a_page_end(&a).into_iter().zip(near_a_page_end(&b).into_iter().rev()) {
            let (a, b) = (&mut a[i..=i + size], &mut b[j..=j + size]);
            a[..size].copy_from_slice(&text[..size]);
            b[..size].copy_from_slice(&text[..size]);
            (a[size], b[size]) = (1, 2);
            let (a, b) = (&mut a[..size], &mut b[..size]);
            assert!(black_box(&*a) == b && black_box(&*a).cmp(b).is_eq(), "{size} equal bytes");
            // A later difference points the other way, and must not count.
            for first in (0..size).rev().step_by(1 + size / 400) {
                (a[first], b[first]) = (0x90, 0x10);
                assert!(
                    black_box(&*a) != b && black_box(&*a) > b && black_box(&*b) < a,
                    "byte {first} of {size}"
                );
                (a[first], b[first]) = (0x10, 0x90);
                a[..first].copy_from_slice(&b[..first]);
            }
        }
    }
    assert!(black_box(Vec::<u8>::new()) == black_box(Vec::<u8>::new()));
}

fn search(_: &Path) {
    let memchr: unsafe extern "C" fn(*const c_void, i32, usize) -> *mut c_void =
        black_box(libc::memchr);
    for size in sizes() {
        for start in 1..66 {
            let mut bytes = vec![b'x'; start + size + 2];
            (bytes[start - 1], bytes[start + size], bytes[start + size + 1]) = (0, 0, 0);
            let text = black_box(bytes[start..].as_ptr());
            // SAFETY: the text ends in NUL, and no limit lets a search pass that.
            unsafe {
                assert_eq!(libc::strlen(text.cast()), size);
                assert_eq!(libc::strnlen(text.cast(), size / 2), size / 2);
                assert!(memchr(text.cast(), 0, size).is_null());
                for limit in [size + 1, usize::MAX / 2] {
                    assert_eq!(memchr(text.cast(), 0x100, limit).addr(), text.addr() + size);
                }
            }
        }
    }
}

fn strings(_: &Path) {
    let [text, later] = black_box([c"a/b/c".as_ptr(), c"a/b/\xff".as_ptr()]);
    // SAFETY: both strings end in NUL.
    unsafe {
        assert_eq!(libc::strchr(text, b'/'.into()).addr(), text.addr() + 1);
        assert_eq!(libc::strrchr(text, b'/'.into()).addr(), text.addr() + 3);
        assert!(libc::strchr(text, b'x'.into()).is_null());
        assert!(libc::strcmp(text, later) < 0 && libc::strncmp(text, later, 4) == 0);
        let copy = libc::strdup(text);
        assert_eq!(libc::strcmp(text, copy), 0);
        libc::free(copy.cast());
    }
}
