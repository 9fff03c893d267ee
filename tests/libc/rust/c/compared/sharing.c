// A mutex and a counter in a file that several processes map, each with either library.

#include "case.h"
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

static struct {
	pthread_mutex_t mutex;
	volatile long counter;
} *shared;

static long create(int robust, int type) {
	pthread_mutexattr_t kind;
	pthread_mutexattr_init(&kind);
	return pthread_mutexattr_setpshared(&kind, PTHREAD_PROCESS_SHARED) ?: pthread_mutexattr_setrobust(&kind, robust)
		?: pthread_mutexattr_settype(&kind, type) ?: pthread_mutex_init(&shared->mutex, &kind);
}

// Gives up the processor between reading and writing, so that others have to wait.
static long add(long rounds) {
	while (rounds--) {
		int error = pthread_mutex_lock(&shared->mutex);
		if (error)
			return error;
		long before = shared->counter;
		if (rounds % 16 == 0)
			usleep(50);
		shared->counter = before + 1;
		pthread_mutex_unlock(&shared->mutex);
	}
	return 0;
}

// Carries out a command, and returns its result or an error's number.
long share(const char *command) {
	if (!strncmp(command, "map ", 4)) {
		int fd = open(command + 4, O_RDWR);
		shared = mmap(0, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
		return shared == MAP_FAILED ? errno : close(fd);
	}
#define ON(name, result) if (!strcmp(command, name)) return result
	ON("plain", create(PTHREAD_MUTEX_STALLED, PTHREAD_MUTEX_NORMAL));
	ON("robust", create(PTHREAD_MUTEX_ROBUST, PTHREAD_MUTEX_NORMAL));
	ON("recursive", create(PTHREAD_MUTEX_STALLED, PTHREAD_MUTEX_RECURSIVE));
	ON("add", add(500));
	ON("count", shared->counter);
	ON("lock", pthread_mutex_lock(&shared->mutex));
	ON("try", pthread_mutex_trylock(&shared->mutex));
	ON("timed", pthread_mutex_timedlock(&shared->mutex, &(struct timespec){1}));
	ON("unlock", pthread_mutex_unlock(&shared->mutex));
	ON("repair", pthread_mutex_consistent(&shared->mutex));
	return -1;
}
