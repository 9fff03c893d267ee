// A wake does not reach another process, so a waiter on a shared semaphore could hang.

#include <semaphore.h>

#define sem_init musl_sem_init
#include "thread/sem_init.c"
#undef sem_init

int sem_init(sem_t *semaphore, int shared, unsigned value) {
	if (!shared)
		return musl_sem_init(semaphore, 0, value);
	errno = ENOSYS;
	return -1;
}
