// The archive starts its threads here, so that they get the package's size of stack.
// Its constructors run before the library is attached, and get plain threads.
static uintptr_t rustgo_spawn, rustgo_library;

static rustgo_status rustgo_attach(uintptr_t spawn, uintptr_t library) {
	rustgo_library = library;
	__atomic_store_n(&rustgo_spawn, spawn, __ATOMIC_RELEASE);
	return (rustgo_status){0, 0};
}

#if defined(_WIN64)
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

HANDLE PREFIX_CreateThread(SECURITY_ATTRIBUTES *security, SIZE_T size, LPTHREAD_START_ROUTINE start, void *argument, DWORD flags, DWORD *id) {
	HANDLE (*spawn)(uintptr_t, SECURITY_ATTRIBUTES *, SIZE_T, LPTHREAD_START_ROUTINE, void *, DWORD, DWORD *);
	spawn = (__typeof__(spawn))__atomic_load_n(&rustgo_spawn, __ATOMIC_ACQUIRE);
	return spawn ? spawn(rustgo_library, security, size, start, argument, flags, id) : CreateThread(security, size, start, argument, flags, id);
}

void *PREFIX___imp_CreateThread = (void *)PREFIX_CreateThread;
#elif !defined(_WIN32)
#include <pthread.h>

int PREFIX_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *), void *argument) {
	int (*spawn)(uintptr_t, pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
	spawn = (__typeof__(spawn))__atomic_load_n(&rustgo_spawn, __ATOMIC_ACQUIRE);
	return spawn ? spawn(rustgo_library, thread, attributes, start, argument) : pthread_create(thread, attributes, start, argument);
}
#endif
