//go:build windows

// Each call runs in a fiber from its library's pool. Windows then keeps the thread's
// stack limits right for unwinding, commits pages on demand, and guards the end.

#include "library.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

// Windows delivers an exception on the stack that caused it, in this much extra room.
#define DELIVERY (64 << 10)

struct library {
	SLIST_HEADER idle;
	rustgo_dispatch *dispatch;
	size_t stack;
	const char *call_overflow, *thread_overflow;
};

// A fiber, and the call that it is in. It changes threads only between calls.
// A thread that a library has started has one too, without a fiber.
struct worker {
	SLIST_ENTRY link;
	const struct library *library;
	void *fiber, *home;
	int index;
	uint64_t caller;
	char *words, *pointers, *out;
	rustgo_status result;
};

// Holds the worker that a thread is running.
static DWORD worker_slot;

// Unlike TlsGetValue, this keeps the thread's last error.
static struct worker *current_worker(void) {
	DWORD error = GetLastError();
	struct worker *w = TlsGetValue(worker_slot);
	SetLastError(error);
	return w;
}

static void keep_room_for_delivery(void) {
	ULONG room = DELIVERY / 2;
	SetThreadStackGuarantee(&room);
}

static void WINAPI work(void *worker) {
	struct worker *w = worker;
	keep_room_for_delivery();
	for (;;) {
		w->result = w->library->dispatch(w->index, w->words, w->pointers, w->out);
		SwitchToFiber(w->home);
	}
}

// Returns null with the last error set if there is no memory.
static struct worker *take_worker(struct library *l) {
	struct worker *w = (struct worker *)InterlockedPopEntrySList(&l->idle);
	if (w != NULL) {
		return w;
	}
	if ((w = calloc(1, sizeof *w)) == NULL) {
		SetLastError(ERROR_NOT_ENOUGH_MEMORY);
		return NULL;
	}
	w->library = l;
	w->fiber = CreateFiberEx(0, l->stack + DELIVERY, FIBER_FLAG_FLOAT_SWITCH, work, w);
	return w->fiber == NULL ? NULL : w;
}

// GCC takes GetCurrentFiber's offset in the thread's block for a bad address.
#pragma GCC diagnostic ignored "-Warray-bounds"

rustgo_status rustgo_run(uintptr_t library, int index, uint64_t caller, char *words, char *pointers, char *out) {
	struct library *l = (struct library *)library;
	if (index < 0) {
		return l->dispatch(index, words, pointers, out);
	}
	// The thread may be a host program's, so it is left as it was found.
	BOOL was_fiber = IsThreadAFiber();
	struct worker *w = take_worker(l);
	if (w == NULL || (w->home = was_fiber ? GetCurrentFiber() : ConvertThreadToFiberEx(NULL, FIBER_FLAG_FLOAT_SWITCH)) == NULL) {
		return (rustgo_status){GetLastError(), RUSTGO_NO_STACK};
	}
	w->index = index;
	w->caller = caller;
	w->words = words;
	w->pointers = pointers;
	w->out = out;
	// There is one if a library started this thread, which has called a cgo export.
	struct worker *outer = current_worker();
	TlsSetValue(worker_slot, w);
	SwitchToFiber(w->fiber);
	TlsSetValue(worker_slot, outer);
	if (!was_fiber) {
		ConvertFiberToThread();
	}
	rustgo_status result = w->result;
	if ((uint32_t)result.status != RUSTGO_EXCEPTION) {
		InterlockedPushEntrySList(&l->idle, &w->link);
	}
	return result;
}

uint64_t rustgo_caller(void) {
	struct worker *w = current_worker();
	return w == NULL ? 0 : w->caller;
}

struct launch {
	const struct library *library;
	LPTHREAD_START_ROUTINE start;
	void *argument;
};

static DWORD WINAPI begin_thread(void *launch) {
	struct launch l = *(struct launch *)launch;
	free(launch);
	keep_room_for_delivery();
	struct worker w = {.library = l.library};
	TlsSetValue(worker_slot, &w);
	DWORD status = l.start(l.argument);
	TlsSetValue(worker_slot, NULL);
	return status;
}

// Is CreateThread for a library's archive. The thread gets at least the library's size of stack.
static HANDLE spawn(uintptr_t library, SECURITY_ATTRIBUTES *security, SIZE_T size, LPTHREAD_START_ROUTINE start, void *argument, DWORD flags, DWORD *id) {
	const struct library *l = (const struct library *)library;
	struct launch *launch = malloc(sizeof *launch);
	if (launch == NULL) {
		SetLastError(ERROR_NOT_ENOUGH_MEMORY);
		return NULL;
	}
	*launch = (struct launch){l, start, argument};
	size = size > l->stack + DELIVERY ? size : l->stack + DELIVERY;
	HANDLE thread = CreateThread(security, size, begin_thread, launch, flags | STACK_SIZE_PARAM_IS_A_RESERVATION, id);
	if (thread == NULL) {
		DWORD error = GetLastError();
		free(launch);
		SetLastError(error);
	}
	return thread;
}

// Takes no lock, since the overflow may be inside the heap's functions.
static LONG WINAPI on_exception(EXCEPTION_POINTERS *exception) {
	struct worker *w;
	if (exception->ExceptionRecord->ExceptionCode == EXCEPTION_STACK_OVERFLOW && (w = current_worker()) != NULL) {
		const char *message = w->fiber != NULL ? w->library->call_overflow : w->library->thread_overflow;
		DWORD written;
		WriteFile(GetStdHandle(STD_ERROR_HANDLE), message, (DWORD)strlen(message), &written, NULL);
		TerminateProcess(GetCurrentProcess(), 2);
	}
	return EXCEPTION_CONTINUE_SEARCH;
}

static LPTOP_LEVEL_EXCEPTION_FILTER next_filter;

// The search for a handler ends with the fiber's stack, so Go never hears of a fault in a
// call. This abandons the call instead, and Go must then stop the program.
static LONG WINAPI on_unhandled(EXCEPTION_POINTERS *exception) {
	LONG verdict = next_filter == NULL ? EXCEPTION_CONTINUE_SEARCH : next_filter(exception);
	struct worker *w = current_worker();
	if (verdict == EXCEPTION_CONTINUE_SEARCH && w != NULL && w->fiber != NULL) {
		const EXCEPTION_RECORD *record = exception->ExceptionRecord;
		w->result = (rustgo_status){(uintptr_t)record->ExceptionAddress, (uint64_t)record->ExceptionCode << 32 | RUSTGO_EXCEPTION};
		SwitchToFiber(w->home);
	}
	return verdict;
}

static BOOL WINAPI start(INIT_ONCE *once, void *parameter, void **context) {
	(void)once, (void)parameter, (void)context;
	const ULONG first = 1;
	worker_slot = TlsAlloc();
	if (worker_slot == TLS_OUT_OF_INDEXES || AddVectoredExceptionHandler(first, on_exception) == NULL) {
		return FALSE;
	}
	next_filter = SetUnhandledExceptionFilter(on_unhandled);
	return TRUE;
}

uintptr_t rustgo_open(void *dispatch, size_t stack, char *call_overflow, char *thread_overflow) {
	static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
	struct library *l = InitOnceExecuteOnce(&once, start, NULL, NULL) ? calloc(1, sizeof *l) : NULL;
	if (l == NULL) {
		// Go reads errno as one of Windows' codes.
		errno = ERROR_NOT_ENOUGH_MEMORY;
		return 0;
	}
	InitializeSListHead(&l->idle);
	l->dispatch = (rustgo_dispatch *)dispatch;
	l->stack = stack;
	l->call_overflow = call_overflow;
	l->thread_overflow = thread_overflow;
	uint64_t words[] = {(uintptr_t)spawn, (uintptr_t)l};
	l->dispatch(RUSTGO_ATTACH, (char *)words, NULL, NULL);
	return (uintptr_t)l;
}
