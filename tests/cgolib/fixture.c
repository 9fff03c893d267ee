// What a generated package's dispatcher and archive do, as far as rt/cgolib can tell.

#include <stdint.h>
#include <string.h>
#include <unistd.h>
#include <unwind.h>

typedef struct {
	uint64_t value, status;
} status;

// The entries, as in fixture.go.
enum { IN_CALL, IN_THREAD, EXPORT_IN_THREAD, CURRENT_CALLER, UNWINDS, FAULT };

static uintptr_t spawn, library;
static uint64_t (*current_caller)(void);

void exported(void);

static uint64_t use_stack(uintptr_t top, uint64_t size) {
	volatile uint64_t frame[64];
	uint64_t used = top - (uintptr_t)frame;
	frame[0] = (int64_t)used >= (int64_t)size ? used : use_stack(top, size);
	return frame[0];
}

static void replace_size(uint64_t *size) {
	char top;
	*size = use_stack((uintptr_t)&top, *size);
}

struct task {
	int calls_export;
	uint64_t size;
};

static void perform(struct task *task) {
	if (task->calls_export) {
		exported();
	}
	replace_size(&task->size);
}

#ifdef _WIN32
#include <windows.h>

static DWORD WINAPI start(void *task) {
	perform(task);
	return 0;
}

static uint64_t on_thread(struct task task) {
	typedef HANDLE create(uintptr_t, void *, SIZE_T, LPTHREAD_START_ROUTINE, void *, DWORD, DWORD *);
	HANDLE thread = ((create *)spawn)(library, NULL, 0, start, &task, 0, NULL);
	if (thread == NULL || WaitForSingleObject(thread, INFINITE) != WAIT_OBJECT_0) {
		task.size = 0;
	}
	CloseHandle(thread);
	return task.size;
}
#else
#include <pthread.h>

static void *start(void *task) {
	perform(task);
	return NULL;
}

static uint64_t on_thread(struct task task) {
	typedef int create(uintptr_t, pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
	pthread_t thread;
	if (((create *)spawn)(library, &thread, NULL, start, &task) != 0 || pthread_join(thread, NULL) != 0) {
		task.size = 0;
	}
	return task.size;
}
#endif

void rustgo_run(void);

static _Unwind_Reason_Code look_for_run(struct _Unwind_Context *frame, void *found) {
	*(uint64_t *)found |= _Unwind_GetRegionStart(frame) == (uintptr_t)rustgo_run;
	return _URC_NO_REASON;
}

static int *volatile nowhere;

static status dispatch(int index, char *unaligned, char *pointers, char *out) {
	(void)pointers, (void)out;
	const uint64_t start_library = 0, next_call_out = 1;
	uint64_t words[2];
	memcpy(words, unaligned, (index < 0 ? 2 : 1) * sizeof *words);
	uint64_t value = words[0];
	switch (index) {
	case -2:
		spawn = words[0], library = words[1];
		break;
	case -1:
		if (words[0] == start_library) {
			current_caller = (uint64_t(*)(void))(uintptr_t)words[1];
		}
		while (words[0] == next_call_out) {
			sleep(1000);
		}
		break;
	case IN_CALL:
		replace_size(&value);
		break;
	case IN_THREAD:
	case EXPORT_IN_THREAD:
		value = on_thread((struct task){index == EXPORT_IN_THREAD, value});
		break;
	case CURRENT_CALLER:
		value = current_caller();
		break;
	case UNWINDS:
		_Unwind_Backtrace(look_for_run, &value);
		break;
	case FAULT:
		*nowhere = 1;
	}
	return (status){value, 0};
}

void *dispatcher(void) { return (void *)dispatch; }
