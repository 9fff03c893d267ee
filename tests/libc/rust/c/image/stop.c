#undef NDEBUG
#undef _FORTIFY_SOURCE
#define _FORTIFY_SOURCE 2
#include <assert.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *file;
static jmp_buf elsewhere;

static void first(void) { fputs("first", file); }
static void added(void) { fputs("added,", file); }
static void second(void) { fputs("second,", file), atexit(added); }
static void *jump(void *unused) { longjmp(elsewhere, 1); }

// Each touches only the far end of a frame that reaches beyond the stack's guard.
__attribute__((noinline)) static void fixed_frame(void) {
	volatile char frame[64 << 20];
	frame[0] = 1;
}

__attribute__((noinline)) static void variable_frame(size_t size) { *(volatile char *)__builtin_alloca(size) = 1; }

void stop(const char *how, const char *path) {
	char small[4];
	pthread_t thread;
	printf("%s begins\n", how);
	if (!strcmp(how, "exit")) {
		file = fopen(path, "w");
		atexit(first), atexit(second);
		printf("no end of line");
		exit(7);
	}
	assert(strcmp(how, "assert"));
	if (!strcmp(how, "overflow"))
		sprintf(small, "%s", how), puts(small);
	if (!strcmp(how, "frame"))
		fixed_frame();
	if (!strcmp(how, "alloca"))
		variable_frame(strlen(how) << 24);
	if (!strcmp(how, "pthread_exit"))
		pthread_exit(0);
	if (!strcmp(how, "longjmp") && !setjmp(elsewhere))
		pthread_create(&thread, 0, jump, 0), pthread_join(thread, 0);
}
