// What unix.c and windows.c each give to Go.

#include <stddef.h>
#include <stdint.h>

typedef struct {
	uint64_t value, status;
} rustgo_status;

// The status of a call that got no stack. Its value is the system's error.
#define RUSTGO_NO_STACK 0xff

// The low half of the status of a call that a Windows exception has ended. The high half
// is the exception's code, and the value is the address of the instruction.
#define RUSTGO_EXCEPTION 0xfe

// Calls a package's entry number index, or rustgo_cgo_main if that is -1.
typedef rustgo_status rustgo_dispatch(int index, char *words, char *pointers, char *out);

// The index that gives a package its way to start threads, and its library.
#define RUSTGO_ATTACH (-2)

// Returns a library that lasts for good, or 0 with errno set. It keeps the two
// messages, which report an overflow in a call and in a thread.
uintptr_t rustgo_open(void *dispatch, size_t stack, char *call_overflow, char *thread_overflow);

// Calls the library's dispatch: for an entry, on a guarded stack of the library's size.
rustgo_status rustgo_run(uintptr_t library, int index, uint64_t caller, char *words, char *pointers, char *out);

// Returns the caller that was given for the call that this thread is in, or 0.
uint64_t rustgo_caller(void);
