//! Dates, and the local time zone.

use core::ffi::CStr;

use libc::time_t;

use crate::errno;
use crate::library::lasting;
use crate::service::{Service, words};

/// Go fills the nine `int`s at the start of `out`.
unsafe fn split(time: time_t, local: bool, out: *mut libc::tm) -> *mut libc::tm {
    let [status, offset, name, rest, ..] = Service::TimeZone.ask(words![time, local, out]);
    if status != 0 {
        return errno::fail_null(libc::EOVERFLOW);
    }
    (*out).tm_gmtoff = offset as i64;
    // Go ends the zone's name with a NUL.
    let name = [name, rest];
    (*out).tm_zone =
        if local { lasting::keep(CStr::from_ptr(name.as_ptr().cast())) } else { c"GMT".as_ptr() };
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

/// What sets `tzname` and its like. A constructor writes it, in an image that has those.
#[unsafe(no_mangle)]
static mut rustgo_on_tzset: Option<unsafe extern "C" fn()> = None;

/// Go loads the zone by itself.
#[unsafe(no_mangle)]
unsafe extern "C" fn tzset() {
    if let Some(describe) = rustgo_on_tzset {
        describe();
    }
}
