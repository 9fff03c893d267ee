//! Setting a file's times, in each of the ways that Unix has had.

use core::ffi::c_int;

use libc::{AT_SYMLINK_NOFOLLOW as NO_FOLLOW, timespec, timeval};

use super::stat::Time;
use super::{HERE, ITSELF, Path};
use crate::errno;
use crate::service::{Service, words};

#[unsafe(no_mangle)]
unsafe extern "C" fn utimensat(
    directory: c_int,
    path: Path,
    times: Option<&[timespec; 2]>,
    flags: c_int,
) -> c_int {
    let now = [[0, libc::UTIME_NOW]; 2];
    let times: [Time; 2] = times.map_or(now, |times| times.map(|time| [time.tv_sec, time.tv_nsec]));
    errno::int(Service::SetTimes.call(words![directory, path, flags & NO_FOLLOW, &raw const times]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn futimens(fd: c_int, times: Option<&[timespec; 2]>) -> c_int {
    utimensat(fd, ITSELF, times, 0)
}

unsafe fn in_microseconds(
    directory: c_int,
    path: Path,
    times: Option<&[timeval; 2]>,
    flags: c_int,
) -> c_int {
    if times.into_iter().flatten().any(|time| !(0..1_000_000).contains(&time.tv_usec)) {
        return errno::fail(libc::EINVAL);
    }
    let finer = |time: timeval| timespec { tv_sec: time.tv_sec, tv_nsec: time.tv_usec * 1000 };
    utimensat(directory, path, times.map(|times| times.map(finer)).as_ref(), flags)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn utimes(path: Path, times: Option<&[timeval; 2]>) -> c_int {
    in_microseconds(HERE, path, times, 0)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn lutimes(path: Path, times: Option<&[timeval; 2]>) -> c_int {
    in_microseconds(HERE, path, times, NO_FOLLOW)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn futimes(fd: c_int, times: Option<&[timeval; 2]>) -> c_int {
    in_microseconds(fd, ITSELF, times, 0)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn utime(path: Path, seconds: Option<&[libc::time_t; 2]>) -> c_int {
    let times = seconds.map(|both| both.map(|tv_sec| timespec { tv_sec, tv_nsec: 0 }));
    utimensat(HERE, path, times.as_ref(), 0)
}
