// The state that musl's start-up code and its pthread_create would set.

#define _GNU_SOURCE
#include <unistd.h>
#include "pthread_impl.h"

// Go may call from many threads at any time, so every lock is always taken.
struct __libc __libc = {.can_do_threads = 1, .threaded = 1, .need_locks = 1};

// musl uses only the number, the locale, the locked streams and the state of cancellation.
static __thread struct pthread self;

uintptr_t __get_tp(void) {
	if (!self.tid) {
		// A stream's lock holds this number, beside a flag in bit 30.
		self.tid = gettid() % 0x3fffffff + 1;
		self.locale = &libc.global_locale;
	}
	return (uintptr_t)&self;
}

// No thread is ever cancelled, and of the files in use only __timedwait calls this.
long (__syscall_cp)(long number, long a, long b, long c, long d, long e, long f) {
	return number == SYS_futex ? __syscall(SYS_futex, a, b, c, d) : -ENOSYS;
}
