//go:build !windows

// Each thread that calls Rust has one guarded stack for it. One is enough, as a
// callback runs on another thread.

#define _GNU_SOURCE

#include "library.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// FreeBSD's C library puts a wrapper before each handler, and reports only the handlers that
// it was given. Go installs its own with the system call.
#ifdef __FreeBSD__
#include <sys/syscall.h>
#define set_handler(number, new, old) syscall(SYS_sigaction, number, new, old)
#else
#define set_handler sigaction
#endif

// A frame that is larger than the guard could step over it. Where rustc probes
// such frames, only C's matter.
#if defined(__x86_64__) || defined(__aarch64__) || defined(__i386__)
#define GUARD ((size_t)1 << 20)
#elif UINTPTR_MAX == UINT32_MAX
#define GUARD ((size_t)8 << 20)
#else
#define GUARD ((size_t)64 << 20)
#endif

#define SIGNAL_STACK (64 << 10)

#if defined(__OpenBSD__)
#define STACK_FLAGS MAP_STACK
#elif defined(__linux__)
#define STACK_FLAGS MAP_NORESERVE
#else
#define STACK_FLAGS 0
#endif

struct library {
	rustgo_dispatch *dispatch;
	size_t stack;
	const char *call_overflow, *thread_overflow;
};

struct thread {
	// During a call, this reports a fault in the guard.
	const char *volatile call_overflow;
	uint64_t caller;
	// A guard, and then size bytes: the most that any library has asked for here.
	char *mapping;
	size_t size;

	// The rest is for a thread that a library has started.
	void *(*start)(void *);
	void *argument;
	// This reports a fault in [low, high), its own stack and guard.
	const char *thread_overflow;
	uintptr_t low, high;
	// The size of its stack and guard.
	size_t extent;
	void *signal_stack;
};

static pthread_key_t thread_key;

// These are in switch.S.
void rustgo_call_on_stack(void *argument, void (*function)(void *), void *top);
#if defined(__arm__) || defined(__powerpc64__) || __riscv_xlen == 64 || defined(__s390x__)
void rustgo_call_handler(int number, siginfo_t *info, void *context, void (*handler)(int, siginfo_t *, void *));
#else
#define rustgo_call_handler(number, info, context, handler) (handler)(number, info, context)
#endif

static void end_thread(void *state) {
	struct thread *t = state;
	if (t->mapping != NULL) {
		munmap(t->mapping, GUARD + t->size);
	}
	if (t->signal_stack != NULL) {
		// macOS checks the size even here.
		stack_t none = {.ss_flags = SS_DISABLE, .ss_size = SIGNAL_STACK};
		if (sigaltstack(&none, NULL) == 0) {
			free(t->signal_stack);
		}
	}
	free(t);
}

// Returns 0, or the error.
static int grow_stack(struct thread *t, size_t size) {
	char *mapping = mmap(NULL, GUARD + size, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
	if (mapping == MAP_FAILED) {
		return errno;
	}
	int flags = MAP_PRIVATE | MAP_ANON | MAP_FIXED | STACK_FLAGS;
	if (mmap(mapping + GUARD, size, PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED) {
		int error = errno;
		munmap(mapping, GUARD + size);
		return error;
	}
#ifdef MADV_NOHUGEPAGE
	madvise(mapping + GUARD, size, MADV_NOHUGEPAGE);
#endif
	if (t->mapping != NULL) {
		munmap(t->mapping, GUARD + t->size);
	}
	t->mapping = mapping;
	t->size = size;
	return 0;
}

struct call {
	rustgo_dispatch *dispatch;
	int index;
	char *words, *pointers, *out;
	rustgo_status result;
};

static void make_call(void *call) {
	struct call *c = call;
	c->result = c->dispatch(c->index, c->words, c->pointers, c->out);
}

rustgo_status rustgo_run(uintptr_t library, int index, uint64_t caller, char *words, char *pointers, char *out) {
	const struct library *l = (const struct library *)library;
	if (index < 0) {
		return l->dispatch(index, words, pointers, out);
	}
	struct thread *t = pthread_getspecific(thread_key);
	if (t == NULL && ((t = calloc(1, sizeof *t)) == NULL || pthread_setspecific(thread_key, t) != 0)) {
		return (rustgo_status){ENOMEM, RUSTGO_NO_STACK};
	}
	int error = t->size < l->stack ? grow_stack(t, l->stack) : 0;
	if (error != 0) {
		return (rustgo_status){error, RUSTGO_NO_STACK};
	}
	struct call c = {l->dispatch, index, words, pointers, out, {0, 0}};
	t->caller = caller;
	t->call_overflow = l->call_overflow;
	rustgo_call_on_stack(&c, make_call, t->mapping + GUARD + l->stack);
	t->call_overflow = NULL;
	t->caller = 0;
	return c.result;
}

uint64_t rustgo_caller(void) {
	struct thread *t = pthread_getspecific(thread_key);
	return t == NULL ? 0 : t->caller;
}

static void *begin_thread(void *state) {
	struct thread *t = state;
	uintptr_t top = (uintptr_t)&t;
	t->low = top > t->extent ? top - t->extent : 0;
	t->high = top;
#ifdef __linux__
	// The C library may reuse a larger stack, and takes thread-locals out of it.
	pthread_attr_t actual;
	if (pthread_getattr_np(pthread_self(), &actual) == 0) {
		void *bottom;
		size_t size;
		if (pthread_attr_getstack(&actual, &bottom, &size) == 0) {
			t->low = (uintptr_t)bottom - GUARD;
		}
		pthread_attr_destroy(&actual);
	}
#endif
	stack_t signals = {.ss_sp = t->signal_stack, .ss_size = SIGNAL_STACK};
	if (pthread_setspecific(thread_key, t) == 0) {
		sigaltstack(&signals, NULL);
	}
	return t->start(t->argument);
}

// Reports whether the attributes name memory for the stack. Without any, C libraries
// give an error, a null address, or a null top.
static int has_own_stack(const pthread_attr_t *attributes) {
	void *bottom;
	size_t size;
	return pthread_attr_getstack(attributes, &bottom, &size) == 0 && bottom != NULL && (uintptr_t)bottom + size != 0;
}

// Starts a thread with at least the library's size of stack, and a second stack on
// which to report that the first is full. It changes the attributes, which cannot be
// copied, and puts them back.
static int spawn_with(const struct library *l, pthread_t *thread, pthread_attr_t *attributes, void *(*start)(void *), void *argument) {
	size_t asked, guard;
	if (has_own_stack(attributes) || pthread_attr_getstacksize(attributes, &asked) != 0 ||
	    pthread_attr_getguardsize(attributes, &guard) != 0) {
		return pthread_create(thread, attributes, start, argument);
	}
	struct thread *t = calloc(1, sizeof *t);
	if (t == NULL || (t->signal_stack = malloc(SIGNAL_STACK)) == NULL) {
		free(t);
		return EAGAIN;
	}
	t->thread_overflow = l->thread_overflow;
	t->start = start;
	t->argument = argument;
	t->extent = (asked > l->stack ? asked : l->stack) + GUARD;

	pthread_attr_setstacksize(attributes, t->extent - GUARD);
	pthread_attr_setguardsize(attributes, GUARD);
	int error = pthread_create(thread, attributes, begin_thread, t);
	pthread_attr_setstacksize(attributes, asked);
	pthread_attr_setguardsize(attributes, guard);
	if (error != 0) {
		free(t->signal_stack);
		free(t);
	}
	return error;
}

// Is pthread_create for a library's archive.
static int spawn(uintptr_t library, pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *), void *argument) {
	const struct library *l = (const struct library *)library;
	int error;
	if (attributes != NULL) {
		// Threads may share attributes.
		static pthread_mutex_t changing = PTHREAD_MUTEX_INITIALIZER;
		pthread_mutex_lock(&changing);
		error = spawn_with(l, thread, (pthread_attr_t *)attributes, start, argument);
		pthread_mutex_unlock(&changing);
		return error;
	}
	pthread_attr_t plain;
	if ((error = pthread_attr_init(&plain)) == 0) {
		error = spawn_with(l, thread, &plain, start, argument);
		pthread_attr_destroy(&plain);
	}
	return error;
}

// macOS reports a guard with SIGBUS.
static struct sigaction after_segv, after_bus;

// Returns the report if a fault at this address is an overflow, and else null.
static const char *overflow_at(const struct thread *t, uintptr_t address) {
	if (t->call_overflow != NULL && address - (uintptr_t)t->mapping < GUARD) {
		return t->call_overflow;
	}
	return t->low <= address && address < t->high ? t->thread_overflow : NULL;
}

// Reports an overflow, and leaves every fault to the handler that was there. For one
// in a call, Go's prints the goroutines and stops the program. It all happens on the
// signal stack and takes no lock, since the overflow may be inside malloc.
static void on_fault(int number, siginfo_t *info, void *context) {
	// POSIX does not promise that this is safe in a handler. It only reads the thread's
	// table, whereas the first use of a thread-local variable can allocate.
	struct thread *t = pthread_getspecific(thread_key);
	const char *overflow = t == NULL ? NULL : overflow_at(t, (uintptr_t)info->si_addr);
	if (overflow != NULL) {
		ssize_t ignored = write(STDERR_FILENO, overflow, strlen(overflow));
		(void)ignored;
		// On a thread that it does not know, Go might hand the signal to os/signal and resume.
		if (t->start != NULL) {
			_exit(2);
		}
	}
	const struct sigaction *next = number == SIGSEGV ? &after_segv : &after_bus;
	if (next->sa_handler == SIG_DFL || next->sa_handler == SIG_IGN) {
		set_handler(number, next, NULL);
		raise(number);
	} else if (next->sa_flags & SA_SIGINFO) {
		rustgo_call_handler(number, info, context, next->sa_sigaction);
	} else {
		next->sa_handler(number);
	}
}

// Keeps the mask, on which Go's handler relies, and the flags that say how a signal is delivered.
// On 386 the C library would pass SA_RESTORER on without the function that it announces.
static void go_ahead_of(int number, struct sigaction *next) {
	set_handler(number, NULL, next);
	struct sigaction ours = *next;
	ours.sa_sigaction = on_fault;
	ours.sa_flags = SA_ONSTACK | SA_SIGINFO | (next->sa_flags & (SA_RESTART | SA_NODEFER | SA_RESETHAND));
	set_handler(number, &ours, NULL);
}

static int start_error;

static void start(void) {
	if ((start_error = pthread_key_create(&thread_key, end_thread)) == 0) {
		go_ahead_of(SIGSEGV, &after_segv);
		go_ahead_of(SIGBUS, &after_bus);
	}
}

uintptr_t rustgo_open(void *dispatch, size_t stack, char *call_overflow, char *thread_overflow) {
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, start);
	struct library *l = start_error == 0 ? malloc(sizeof *l) : NULL;
	if (l == NULL) {
		errno = start_error == 0 ? ENOMEM : start_error;
		return 0;
	}
	*l = (struct library){(rustgo_dispatch *)dispatch, stack, call_overflow, thread_overflow};
	uint64_t words[] = {(uintptr_t)spawn, (uintptr_t)l};
	l->dispatch(RUSTGO_ATTACH, (char *)words, NULL, NULL);
	return (uintptr_t)l;
}
