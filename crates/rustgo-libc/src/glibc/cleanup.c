// pthread_exit, and what glibc's pthread_cleanup_push and pthread_cleanup_pop expand to.

// The macro fills `registers` with setjmp. Coming back there, it runs its handler and calls
// __pthread_unwind_next.
struct cleanup {
#ifdef __x86_64__
	long registers[8];
#else
	long registers[22];
#endif
	int saved_mask;
	struct cleanup *outer;
};

_Noreturn void longjmp(void *registers, int value);
_Noreturn void rustgo_end_thread(void *result);

static __thread struct cleanup *innermost;
static __thread void *result;

void __pthread_register_cancel(struct cleanup *cleanup) {
	cleanup->outer = innermost;
	innermost = cleanup;
}

void __pthread_unregister_cancel(struct cleanup *cleanup) { innermost = cleanup->outer; }

_Noreturn void __pthread_unwind_next(struct cleanup *done) {
	struct cleanup *next = innermost;
	if (!next)
		rustgo_end_thread(result);
	innermost = next->outer;
	longjmp(next->registers, 1);
}

_Noreturn void pthread_exit(void *value) {
	result = value;
	__pthread_unwind_next(0);
}
