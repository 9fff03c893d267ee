//! Waiting for descriptors. There are no signals, so a signal mask changes nothing.

use core::ffi::{c_int, c_uint};

use libc::{epoll_event, nfds_t, pollfd, timespec};

use crate::errno::{self, Errno};
use crate::kernel::{clock, futex::FOR_EVER};
use crate::service::{Service, words};

fn nanoseconds(milliseconds: c_int) -> i64 {
    if milliseconds < 0 { FOR_EVER } else { i64::from(milliseconds) * 1_000_000 }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn poll(requests: *mut pollfd, count: nfds_t, milliseconds: c_int) -> c_int {
    errno::int(Service::Poll.call(words![requests, count, nanoseconds(milliseconds)]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ppoll(
    requests: *mut pollfd,
    count: nfds_t,
    limit: Option<&timespec>,
) -> c_int {
    let limit = limit.map_or(Ok(FOR_EVER), clock::nanoseconds);
    errno::int(limit.and_then(|limit| Service::Poll.call(words![requests, count, limit])))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn epoll_create1(flags: c_int) -> c_int {
    let known = flags & !libc::EPOLL_CLOEXEC == 0;
    errno::int(if known { Service::EpollCreate.call(&[]) } else { Err(Errno(libc::EINVAL)) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn epoll_create(size: c_int) -> c_int {
    if size > 0 { epoll_create1(0) } else { errno::fail(libc::EINVAL) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn epoll_ctl(
    epoll: c_int,
    op: c_int,
    fd: c_int,
    event: *mut epoll_event,
) -> c_int {
    errno::int(Service::EpollControl.call(words![epoll, op, fd, event]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn epoll_wait(
    epoll: c_int,
    events: *mut epoll_event,
    most: c_int,
    milliseconds: c_int,
) -> c_int {
    errno::int(Service::EpollWait.call(words![epoll, events, most, nanoseconds(milliseconds)]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn eventfd(count: c_uint, flags: c_int) -> c_int {
    if flags & !(libc::EFD_CLOEXEC | libc::EFD_NONBLOCK | libc::EFD_SEMAPHORE) != 0 {
        return errno::fail(libc::EINVAL);
    }
    errno::int(Service::EventCreate.call(words![count, flags]))
}

aliases! {
    epoll_pwait = epoll_wait(epoll: c_int, events: *mut epoll_event, most: c_int, milliseconds: c_int) -> c_int;
}
