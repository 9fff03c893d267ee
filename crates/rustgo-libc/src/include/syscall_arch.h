// Turns musl's system calls into calls of the OS layer. Every number is a constant, so only
// the function that it names is linked.

#define __SYSCALL_LL_E(x) (x)
#define __SYSCALL_LL_O(x) (x)

// musl's own prototypes are not always in view, so these have names of their own.
int os_close(long) __asm__("close");
int os_fcntl(long, long, long) __asm__("fcntl");
int os_isatty(long) __asm__("isatty");
int os_openat(long, long, long, long) __asm__("openat");
int os_unlinkat(long, long, long) __asm__("unlinkat");
long os_read(long, long, long) __asm__("read");
long os_readlinkat(long, long, long, long) __asm__("readlinkat");
long os_readv(long, long, long) __asm__("readv");
long os_syscall(long, long, long, long, long) __asm__("syscall");
long os_writev(long, long, long) __asm__("writev");

#define OS_INLINE static inline __attribute__((always_inline))

OS_INLINE long os_dispatch(long number, long a, long b, long c, long d) {
	const long at_working_directory = -100, at_remove_directory = 0x200;
	switch (number) {
	case SYS_close: return os_close(a);
	case SYS_fcntl: return os_fcntl(a, b, c);
	case SYS_futex: return os_syscall(number, a, b, c, d);
	// stdio asks for a window's size only to learn whether there is a terminal.
	case SYS_ioctl: return os_isatty(a) ? 0 : -ENOTTY;
	case SYS_openat: return os_openat(a, b, c, d);
	case SYS_read: return os_read(a, b, c);
	case SYS_readlinkat: return os_readlinkat(a, b, c, d);
	case SYS_readv: return os_readv(a, b, c);
	case SYS_unlinkat: return os_unlinkat(a, b, c);
	case SYS_writev: return os_writev(a, b, c);
#ifdef __x86_64__
	case SYS_open: return os_openat(at_working_directory, a, b, c);
	case SYS_readlink: return os_readlinkat(at_working_directory, a, b, c);
	case SYS_rmdir: return os_unlinkat(at_working_directory, a, at_remove_directory);
	case SYS_unlink: return os_unlinkat(at_working_directory, a, 0);
#endif
	}
	errno = ENOSYS;
	return -1;
}

// As the kernel does, returns an error's number negated, and leaves errno alone.
OS_INLINE long os_call(long number, long a, long b, long c, long d) {
	int before = errno;
	long result = os_dispatch(number, a, b, c, d);
	if (result == -1)
		result = -errno;
	errno = before;
	return result;
}

OS_INLINE long __syscall0(long n) { return os_call(n, 0, 0, 0, 0); }
OS_INLINE long __syscall1(long n, long a) { return os_call(n, a, 0, 0, 0); }
OS_INLINE long __syscall2(long n, long a, long b) { return os_call(n, a, b, 0, 0); }
OS_INLINE long __syscall3(long n, long a, long b, long c) { return os_call(n, a, b, c, 0); }
OS_INLINE long __syscall4(long n, long a, long b, long c, long d) { return os_call(n, a, b, c, d); }
OS_INLINE long __syscall5(long n, long a, long b, long c, long d, long e) { return os_call(n, a, b, c, d); }
OS_INLINE long __syscall6(long n, long a, long b, long c, long d, long e, long f) { return os_call(n, a, b, c, d); }
