// <threads.h>, on the OS layer's POSIX threads. glibc gives each type the size of its POSIX twin.

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <stdlib.h>
#include <threads.h>

#undef thrd_equal

static int outcome(int error) {
	switch (error) {
	case 0: return thrd_success;
	case EBUSY: return thrd_busy;
	case ENOMEM: return thrd_nomem;
	case ETIMEDOUT: return thrd_timedout;
	default: return thrd_error;
	}
}

// Both conventions return an int in the low half of the register that holds a pointer.
int thrd_create(thrd_t *thread, thrd_start_t body, void *argument) {
	return outcome(pthread_create(thread, 0, (void *(*)(void *))body, argument));
}

int thrd_join(thrd_t thread, int *result) {
	void *value;
	int error = pthread_join(thread, &value);
	if (!error && result)
		*result = (intptr_t)value;
	return outcome(error);
}

_Noreturn void thrd_exit(int result) { pthread_exit((void *)(intptr_t)result); }
int thrd_detach(thrd_t thread) { return outcome(pthread_detach(thread)); }
thrd_t thrd_current(void) { return pthread_self(); }
int thrd_equal(thrd_t a, thrd_t b) { return a == b; }
void thrd_yield(void) { sched_yield(); }
int thrd_sleep(const struct timespec *time, struct timespec *left) { return nanosleep(time, left) ? -2 : 0; }

int mtx_init(mtx_t *mutex, int kind) {
	pthread_mutexattr_t attributes;
	pthread_mutexattr_init(&attributes);
	if (kind & mtx_recursive)
		pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
	return outcome(pthread_mutex_init((void *)mutex, &attributes));
}

int mtx_lock(mtx_t *mutex) { return outcome(pthread_mutex_lock((void *)mutex)); }
int mtx_trylock(mtx_t *mutex) { return outcome(pthread_mutex_trylock((void *)mutex)); }
int mtx_timedlock(mtx_t *mutex, const struct timespec *end) { return outcome(pthread_mutex_timedlock((void *)mutex, end)); }
int mtx_unlock(mtx_t *mutex) { return outcome(pthread_mutex_unlock((void *)mutex)); }
void mtx_destroy(mtx_t *mutex) { pthread_mutex_destroy((void *)mutex); }

int cnd_init(cnd_t *condition) { return outcome(pthread_cond_init((void *)condition, 0)); }
int cnd_signal(cnd_t *condition) { return outcome(pthread_cond_signal((void *)condition)); }
int cnd_broadcast(cnd_t *condition) { return outcome(pthread_cond_broadcast((void *)condition)); }
int cnd_wait(cnd_t *condition, mtx_t *mutex) { return outcome(pthread_cond_wait((void *)condition, (void *)mutex)); }
void cnd_destroy(cnd_t *condition) { pthread_cond_destroy((void *)condition); }

int cnd_timedwait(cnd_t *condition, mtx_t *mutex, const struct timespec *end) {
	return outcome(pthread_cond_timedwait((void *)condition, (void *)mutex, end));
}

int tss_create(tss_t *key, tss_dtor_t destructor) { return outcome(pthread_key_create(key, destructor)); }
void *tss_get(tss_t key) { return pthread_getspecific(key); }
int tss_set(tss_t key, void *value) { return outcome(pthread_setspecific(key, value)); }
void tss_delete(tss_t key) { pthread_key_delete(key); }

void call_once(once_flag *flag, void (*body)(void)) { pthread_once(flag, body); }
