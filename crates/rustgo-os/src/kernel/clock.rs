//! Clocks and sleeping.

use core::ffi::{c_int, c_uint};

use libc::{clockid_t, time_t, timespec};

use crate::errno::{self, Errno, Result};
use crate::host;
use crate::service::{Service, words};

const SECOND: i64 = 1_000_000_000;

/// Reads `clock`, in nanoseconds. A thread has no clock of processor time: it may move at any call-out.
pub fn now(clock: clockid_t) -> Result<i64> {
    match clock {
        libc::CLOCK_REALTIME | libc::CLOCK_REALTIME_COARSE => Ok(host::wall_clock()),
        libc::CLOCK_MONOTONIC
        | libc::CLOCK_MONOTONIC_RAW
        | libc::CLOCK_MONOTONIC_COARSE
        | libc::CLOCK_BOOTTIME => Ok(host::monotonic_clock()),
        libc::CLOCK_PROCESS_CPUTIME_ID => {
            // SAFETY: the service takes no address.
            unsafe { Service::ProcessorTime.call(&[]) }.map(|time| time as i64)
        }
        _ => Err(Errno(libc::EINVAL)),
    }
}

/// Converts a duration or deadline. One that is more than 292 years away saturates.
pub fn nanoseconds(time: &timespec) -> Result<i64> {
    if time.tv_sec < 0 || !(0..SECOND).contains(&time.tv_nsec) {
        return Err(Errno(libc::EINVAL));
    }
    Ok(time.tv_sec.saturating_mul(SECOND).saturating_add(time.tv_nsec))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clock_gettime(clock: clockid_t, out: *mut timespec) -> c_int {
    errno::int(now(clock).map(|time| {
        (*out).tv_sec = time.div_euclid(SECOND);
        (*out).tv_nsec = time.rem_euclid(SECOND);
        0
    }))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clock_getres(clock: clockid_t, out: *mut timespec) -> c_int {
    errno::int(now(clock).map(|_| {
        if let Some(out) = out.as_mut() {
            (out.tv_sec, out.tv_nsec) = (0, 1);
        }
        0
    }))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn gettimeofday(out: *mut libc::timeval) -> c_int {
    let time = host::wall_clock();
    if let Some(out) = out.as_mut() {
        out.tv_sec = time.div_euclid(SECOND);
        out.tv_usec = time.rem_euclid(SECOND) / 1000;
    }
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn time(out: *mut time_t) -> time_t {
    let seconds = host::wall_clock().div_euclid(SECOND);
    if let Some(out) = out.as_mut() {
        *out = seconds;
    }
    seconds
}

/// Sleeps until `clock` reaches `time`, or has advanced by it. Go's timers may follow another clock.
unsafe fn sleep_on(clock: clockid_t, absolute: bool, time: &timespec) -> Result<usize> {
    let start = if absolute { 0 } else { now(clock)? };
    let deadline = nanoseconds(time)?.saturating_add(start);
    loop {
        match deadline.saturating_sub(now(clock)?) {
            ..=0 => return Ok(0),
            left => Service::Sleep.call(words![left])?,
        };
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clock_nanosleep(clock: clockid_t, flags: c_int, time: &timespec) -> c_int {
    sleep_on(clock, flags & libc::TIMER_ABSTIME != 0, time).map_or_else(|error| error.0, |_| 0)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nanosleep(time: &timespec) -> c_int {
    errno::int(sleep_on(libc::CLOCK_MONOTONIC, false, time))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn usleep(microseconds: c_uint) -> c_int {
    errno::int(Service::Sleep.call(words![i64::from(microseconds) * 1000]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sleep(seconds: c_uint) -> c_int {
    errno::int(Service::Sleep.call(words![i64::from(seconds) * SECOND]))
}
