//go:build cgo

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef _WIN32
#include <windows.h>
#endif

#include "_cgo_export.h"

static int64_t calls;
void count_call(void) { calls++; }
int64_t calls_counted(void) { return calls; }

void store1(int64_t *out) { *out = 1; }
void store2(int64_t *out, uintptr_t a) { *out = a; }
void store3(int64_t *out, uintptr_t a, uintptr_t b) { *out = a * 10000 + b; }
void add_args(const uint32_t *args, uint32_t *sum) { *sum = args[0] + args[1]; }
void follow(int64_t **indirect, int64_t *out) { *out = ++**indirect; }
void store_caller(uintptr_t *out) { *out = (uintptr_t)__builtin_return_address(0); }
void call_go(int64_t *out) { *out = answer(); }
void crash(int64_t *null) { *null = 1; }

// fill_room writes over nearly all the stack that an in-place call may use, and reports its alignment.
void fill_room(int64_t *out) {
	_Alignas(16) volatile char room[1920];
	for (int i = 0; i < 1920; i++) room[i] = -1;
	volatile uintptr_t where = (uintptr_t)room;
	*out = where % 16;
}

static int64_t descend(int64_t levels) {
	volatile char frame[1024];
	frame[0] = 1;
	return levels ? descend(levels - 1) + frame[0] : 0;
}

void use_stack(const int64_t *bytes, int64_t *out) { *out = descend(*bytes / 1024); }

// On Windows a frame of this size is probed.
void big_frame(int64_t *out) {
	volatile char frame[1 << 20];
	for (int i = 0; i < sizeof frame; i += 4096) frame[i] = 1;
	*out = 0;
	for (int i = 0; i < sizeof frame; i += 4096) *out += frame[i];
}

static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

void use_libc(char *text) {
	int *numbers = malloc(1000 * sizeof *numbers);
	for (int i = 0; i < 1000; i++) numbers[i] = i * 7 % 1000;
	qsort(numbers, 1000, sizeof *numbers, compare);
	snprintf(text, 64, "%d %d %.3f", numbers[1], numbers[999], numbers[500] / 8.0);
	free(numbers);
}

void set_errno(void) { errno = ERANGE; }
void get_errno(int64_t *out) { *out = errno == ERANGE; }

// On Windows this checks the thread's stack bounds, and has the system raise and catch an exception.
void handle_exception(int64_t *out) {
	*out = 1;
#ifdef _WIN32
	NT_TIB *thread = (NT_TIB *)NtCurrentTeb();
	char *here = __builtin_frame_address(0);
	*out = (char *)thread->StackLimit < here && here < (char *)thread->StackBase;
	OutputDebugStringA("");
#endif
}

// spin keeps a value in its frame and, on arm64, rubbish in the register that holds Go's g.
void spin(const int64_t *rounds, int64_t *out) {
	volatile int64_t mine = *out;
	for (volatile int64_t i = 0; i < *rounds; i++) {
#ifdef __aarch64__
		__asm__ volatile("mov x28, #1" ::: "x28");
#endif
		mine++;
	}
	*out = mine;
}

// await sets state to 1 and returns when it is 2.
void await(volatile int32_t *state) {
	*state = 1;
	while (*state != 2) {
	}
}

// run_errand waits, and then reads through its argument. Its errno must last.
void run_errand(errand *e, int64_t *out) {
	errno = 77;
	await(e->state);
	*out = e->text[0] + errno;
}

char *await_text(int32_t *state, errand e) {
	await(state);
	return e.text;
}

uint32_t add(uint32_t a, uint32_t b) { return a + b; }
item scale(item in, float by) { return (item){-in.id, in.weight * by}; }
double _Complex conjugate(double _Complex z, float _Complex w) { return ~z + w; }
void *offset(char *p, int64_t by) { return p + by; }

static int format(char *text, uint64_t size, const char *pattern, ...) {
	va_list rest;
	va_start(rest, pattern);
	int length = vsnprintf(text, size, pattern, rest);
	va_end(rest);
	return length;
}

void *const format_address = format;
