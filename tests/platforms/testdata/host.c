// A C program that handles its own faults and calls a Go library.
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>

extern void Exercise(void);

#ifndef _WIN32
static sigjmp_buf back;

static void on_fault(int signal) { siglongjmp(back, signal); }

// Go installs its handlers in a constructor, and passes on to those it found.
static void install(void) {
	struct sigaction action = {.sa_handler = on_fault, .sa_flags = SA_ONSTACK};
	sigaction(SIGSEGV, &action, NULL);
}

__attribute__((section(".preinit_array"), used)) static void (*early)(void) = install;
#endif

int main(void) {
	Exercise();
#ifndef _WIN32
	if (sigsetjmp(back, 1) == 0) {
		*(volatile int *)16 = 1;
		abort();
	}
#endif
	return 0;
}
