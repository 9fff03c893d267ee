//! Dates, and the local time zone.

use core::ffi::c_char;
use core::ptr::null_mut;
use core::sync::atomic::{AtomicPtr, Ordering::*};

use libc::time_t;

use crate::errno;
use crate::library::heap;
use crate::service::{Service, words};

/// A zone's abbreviation. A `tm` points to one for as long as it likes, so they are never freed.
struct Name {
    older: *mut Name,
    /// Ends in a NUL.
    text: [usize; 2],
}

/// The lasting copy of `text`. Threads that race may make one each.
unsafe fn keep(text: [usize; 2]) -> *const c_char {
    static NEWEST: AtomicPtr<Name> = AtomicPtr::new(null_mut());
    let older = NEWEST.load(Acquire);
    let mut known = core::iter::successors(older.as_ref(), |name| name.older.as_ref());
    let name = known.find(|name| name.text == text).unwrap_or_else(|| {
        let name = heap::boxed(Name { older, text });
        NEWEST.store(name, Release);
        &*name
    });
    name.text.as_ptr().cast()
}

/// Go fills the nine `int`s at the start of `out`.
unsafe fn split(time: time_t, local: bool, out: *mut libc::tm) -> *mut libc::tm {
    let [status, offset, name, rest, ..] = Service::TimeZone.ask(words![time, local, out]);
    if status != 0 {
        return errno::fail_null(libc::EOVERFLOW);
    }
    (*out).tm_gmtoff = offset as i64;
    (*out).tm_zone = if local { keep([name, rest]) } else { c"GMT".as_ptr() };
    out
}

#[unsafe(no_mangle)]
unsafe extern "C" fn localtime_r(time: &time_t, out: *mut libc::tm) -> *mut libc::tm {
    split(*time, true, out)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn gmtime_r(time: &time_t, out: *mut libc::tm) -> *mut libc::tm {
    split(*time, false, out)
}

/// Go loads the zone by itself.
#[unsafe(no_mangle)]
extern "C" fn tzset() {}
