//! `select`, by way of `poll`. There are no signals, so a signal mask changes nothing.

use core::ffi::c_int;

use libc::{POLLERR, POLLHUP, POLLIN, POLLNVAL, POLLOUT, POLLPRI, pollfd, timespec, timeval};

use crate::errno::{self, Errno, Result};
use crate::host;
use crate::kernel::{clock, futex::FOR_EVER};
use crate::library::heap;
use crate::service::{Service, words};

/// An `fd_set`, or null. A caller with many descriptors may have made a longer one.
type Set = *mut u64;

/// What to ask for a member of each set: readable, writable, and exceptional.
const ASKED: [i16; 3] = [POLLIN, POLLOUT, POLLPRI];
/// What keeps it in that set.
const READY: [i16; 3] = [POLLIN | POLLHUP | POLLERR, POLLOUT | POLLERR, POLLPRI];

/// The sets in which a request has been answered.
fn answered(request: pollfd) -> impl Iterator<Item = usize> {
    (0..3).filter(move |&i| request.events & ASKED[i] != 0 && request.revents & READY[i] != 0)
}

/// Polls until a request is answered or no time is `left`.
fn settle(requests: &mut [pollfd], left: &mut i64) -> Result<()> {
    loop {
        let start = host::monotonic_clock();
        // SAFETY: there are that many requests.
        let count =
            unsafe { Service::Poll.call(words![requests.as_mut_ptr(), requests.len(), *left]) }?;
        if *left != FOR_EVER {
            *left = if count == 0 { 0 } else { (*left - (host::monotonic_clock() - start)).max(0) };
        }
        if requests.iter().any(|request| request.revents & POLLNVAL != 0) {
            return Err(Errno(libc::EBADF));
        }
        if count == 0 || requests.iter().any(|request| answered(*request).next().is_some()) {
            return Ok(());
        }
        // `poll` tells of a hang-up unasked, and would do so again at once.
        requests.iter_mut().filter(|request| request.revents != 0).for_each(|told| told.fd = -1);
    }
}

/// Waits, and leaves in the sets those that are ready. As on Linux, `bound` may exceed the sets'
/// size, if the table of descriptors does not.
unsafe fn choose(bound: c_int, sets: [Set; 3], left: &mut i64) -> Result<usize> {
    let mut bound = usize::try_from(bound).map_err(|_| Errno(libc::EINVAL))?;
    if bound > libc::FD_SETSIZE {
        bound = Service::TableSize.call(&[])?.clamp(libc::FD_SETSIZE, bound);
    }
    let request = |fd: usize| {
        let is_in = |&i: &usize| !sets[i].is_null() && *sets[i].add(fd / 64) >> (fd % 64) & 1 != 0;
        let events = (0..3).filter(is_in).fold(0, |events, i| events | ASKED[i]);
        (events != 0).then_some(pollfd { fd: fd as c_int, events, revents: 0 })
    };
    let count = (0..bound).filter_map(request).count();
    let memory = heap::malloc(count.max(1) * size_of::<pollfd>()).cast::<pollfd>();
    if memory.is_null() {
        return Err(Errno(libc::ENOMEM));
    }
    (0..count).zip((0..bound).filter_map(request)).for_each(|(i, one)| memory.add(i).write(one));
    let requests = core::slice::from_raw_parts_mut(memory, count);
    let outcome = settle(requests, left).map(|()| {
        for set in sets.into_iter().filter(|set| !set.is_null()) {
            set.write_bytes(0, bound.div_ceil(64));
        }
        let mut ready = 0;
        for request in requests {
            for i in answered(*request) {
                *sets[i].add(request.fd as usize / 64) |= 1 << (request.fd % 64);
                ready += 1;
            }
        }
        ready
    });
    heap::free(memory.cast());
    outcome
}

/// As on Linux, `limit` is left with the time that was not used.
#[unsafe(no_mangle)]
unsafe extern "C" fn select(
    bound: c_int,
    readable: Set,
    writable: Set,
    exceptional: Set,
    limit: Option<&mut timeval>,
) -> c_int {
    const MILLION: i64 = 1_000_000;
    let mut left = match limit.as_deref() {
        None => FOR_EVER,
        Some(time) if time.tv_sec < 0 || time.tv_usec < 0 => return errno::fail(libc::EINVAL),
        Some(time) => {
            time.tv_sec.saturating_mul(MILLION).saturating_add(time.tv_usec).saturating_mul(1000)
        }
    };
    let outcome = choose(bound, [readable, writable, exceptional], &mut left);
    if let Some(limit) = limit {
        *limit = timeval { tv_sec: left / 1000 / MILLION, tv_usec: left / 1000 % MILLION };
    }
    errno::int(outcome)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pselect(
    bound: c_int,
    readable: Set,
    writable: Set,
    exceptional: Set,
    limit: Option<&timespec>,
) -> c_int {
    let (sets, limit) =
        ([readable, writable, exceptional], limit.map_or(Ok(FOR_EVER), clock::nanoseconds));
    errno::int(limit.and_then(|mut left| choose(bound, sets, &mut left)))
}
