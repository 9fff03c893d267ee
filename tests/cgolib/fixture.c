// What a generated package's dispatcher and archive do, as far as rt/cgolib can tell.

#include <stdint.h>
#include <unistd.h>

typedef struct {
	uint64_t value, status;
} status;

static uintptr_t spawn, library;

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

#ifdef _WIN32
#include <windows.h>

static DWORD WINAPI start(void *size) {
	replace_size(size);
	return 0;
}

static void on_thread(uint64_t *size) {
	typedef HANDLE create(uintptr_t, void *, SIZE_T, LPTHREAD_START_ROUTINE, void *, DWORD, DWORD *);
	HANDLE thread = ((create *)spawn)(library, NULL, 0, start, size, 0, NULL);
	if (thread == NULL || WaitForSingleObject(thread, INFINITE) != WAIT_OBJECT_0) {
		*size = 0;
	}
	CloseHandle(thread);
}
#else
#include <pthread.h>

static void *start(void *size) {
	replace_size(size);
	return NULL;
}

static void on_thread(uint64_t *size) {
	typedef int create(uintptr_t, pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
	pthread_t thread;
	if (((create *)spawn)(library, &thread, NULL, start, size) != 0 || pthread_join(thread, NULL) != 0) {
		*size = 0;
	}
}
#endif

static status dispatch(int index, uint64_t *words, char *pointers, char *out) {
	(void)pointers, (void)out;
	const uint64_t next_call_out = 1;
	uint64_t value = words[0];
	switch (index) {
	case -2:
		spawn = words[0], library = words[1];
		break;
	case -1:
		while (words[0] == next_call_out) {
			sleep(1000);
		}
		break;
	case 0:
		replace_size(&value);
		break;
	default:
		on_thread(&value);
	}
	return (status){value, 0};
}

void *dispatcher(void) { return (void *)dispatch; }
