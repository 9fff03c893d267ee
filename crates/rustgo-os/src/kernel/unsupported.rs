//! What an image cannot do. `std` turns `ENOSYS` into `ErrorKind::Unsupported`.

use core::ffi::{c_int, c_void};

use crate::errno;

/// Defines functions that ignore their arguments. The generator knows them by their section, and
/// tells an author whose crate can reach one.
macro_rules! constant {
    ($result:ty = $value:expr; $($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        #[unsafe(link_section = ".text.unsupported")]
        extern "C" fn $name() -> $result {
            $value
        }
    )*};
}

// The network's rarer calls, and other ways to wait.
constant! { isize = errno::fail(libc::ENOSYS);
    __res_init res_init getifaddrs timerfd_create inotify_init1
}

// Processes and signals, which belong to Go.
constant! { isize = errno::fail(libc::ENOSYS);
    fork execv execve execvp waitid waitpid kill killpg raise pause chroot setgid
    setgroups setpgid setsid setuid prctl getrlimit getrlimit64 setrlimit setrlimit64 getrusage
    system pclose sigaction sigaltstack sigprocmask signal sched_setaffinity sched_getcpu uname sysinfo
}

// Special files, and shortcuts that callers can do without.
constant! { isize = errno::fail(libc::ENOSYS);
    memfd_create mknod tcgetattr tcsetattr mremap sendfile sendfile64 splice copy_file_range renameat2
    sync_file_range
}

// These return the error's number.
constant! { c_int = libc::ENOSYS;
    posix_spawn posix_spawnp posix_spawnattr_init posix_spawnattr_setflags
    posix_spawnattr_setpgroup posix_spawnattr_setsigdefault posix_spawn_file_actions_init
    posix_spawn_file_actions_adddup2 pthread_sigmask pthread_kill
}

// These only prepare for a call that fails, clean up after one, or give advice.
constant! { c_int = 0;
    posix_spawnattr_destroy posix_spawn_file_actions_destroy
    freeifaddrs dlclose posix_fadvise posix_fadvise64
}

constant! { *mut c_void = errno::fail_null(libc::ENOSYS); dlopen popen }
