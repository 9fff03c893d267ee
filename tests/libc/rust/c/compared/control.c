#include "case.h"
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <threads.h>
#include <time.h>

// Keeps every register busy on the way down.
static __attribute__((noinline)) double descend(jmp_buf back, int levels, int value) {
	uint64_t a = draw(), b = draw(), c = draw(), d = draw(), e = draw(), f = draw();
	double x = draw_double(), y = draw_double();
	if (levels == 0)
		longjmp(back, value);
	return descend(back, levels - 1, value) + (a * b ^ c * d ^ e * f) + x * y;
}

static __attribute__((noinline)) int jump_back(int levels, int value) {
	jmp_buf back;
	switch (setjmp(back)) {
	case 0: return descend(back, levels, value);
	case 1: return 1;
	default: return value;
	}
}

void jumps(void) {
	uint64_t a = draw(), b = draw(), c = draw(), d = draw(), e = draw();
	double x = draw_double(), y = draw_double();
	int result = jump_back(a % 20, (int)(b % 5) - 2);
	say("%d %lx %lx %lx %lx %lx %g %g", result, a, b, c, d, e, x, y);
	sigjmp_buf back;
	if (!sigsetjmp(back, 1))
		siglongjmp(back, 1);
	sigset_t set;
	sigfillset(&set);
	sigdelset(&set, SIGINT);
	say("%d %d", sigismember(&set, SIGINT), sigismember(&set, SIGTERM));
}

enum { workers = 4, turns = 200 };

struct shared {
	pthread_barrier_t start;
	pthread_rwlock_t rw;
	pthread_spinlock_t spin;
	mtx_t mutex;
	sem_t semaphore;
	tss_t key;
	FILE *log;
	long under_rw, under_spin, under_mutex, under_semaphore;
	_Atomic int leaders, torn, cleaned, destroyed;
};

static __thread int own = 5;
static void count(void *counter) { ++*(_Atomic int *)counter; }

static void *work(void *argument) {
	struct shared *all = argument;
	all->leaders += pthread_barrier_wait(&all->start) == PTHREAD_BARRIER_SERIAL_THREAD;
	tss_set(all->key, &all->destroyed);
	for (int turn = 0; turn < turns; turn++, own++) {
		pthread_rwlock_wrlock(&all->rw), all->under_rw++, turn % 50 || sched_yield(), all->under_rw++, pthread_rwlock_unlock(&all->rw);
		pthread_rwlock_rdlock(&all->rw), all->torn += all->under_rw % 2, pthread_rwlock_unlock(&all->rw);
		pthread_spin_lock(&all->spin), all->under_spin++, pthread_spin_unlock(&all->spin);
		mtx_lock(&all->mutex), mtx_lock(&all->mutex), all->under_mutex++, mtx_unlock(&all->mutex), mtx_unlock(&all->mutex);
		sem_wait(&all->semaphore), all->under_semaphore++, turn % 50 || sched_yield(), sem_post(&all->semaphore);
		flockfile(all->log), fputc('<', all->log), turn % 50 || sched_yield(), fputc('>', all->log), funlockfile(all->log);
	}
	pthread_cleanup_push(count, &all->cleaned);
	pthread_cleanup_push(count, &all->cleaned);
	pthread_exit((void *)(long)own);
	pthread_cleanup_pop(0);
	pthread_cleanup_pop(0);
}

static int time_out(void *argument) {
	struct shared *all = argument;
	struct timespec soon;
	timespec_get(&soon, TIME_UTC);
	soon.tv_nsec = soon.tv_nsec < 999000000 ? soon.tv_nsec + 999999 : soon.tv_nsec;
	return (mtx_timedlock(&all->mutex, &soon) == thrd_timedout) + (pthread_rwlock_timedrdlock(&all->rw, &soon) == ETIMEDOUT) +
		(sem_timedwait(&all->semaphore, &soon) && errno == ETIMEDOUT) - 10;
}

void threads(void) {
	char *text;
	size_t size;
	struct shared all = {.rw = PTHREAD_RWLOCK_INITIALIZER, .log = open_memstream(&text, &size)};
	pthread_barrier_init(&all.start, 0, workers);
	pthread_spin_init(&all.spin, PTHREAD_PROCESS_PRIVATE);
	mtx_init(&all.mutex, mtx_timed | mtx_recursive);
	sem_init(&all.semaphore, 0, 1);
	tss_create(&all.key, count);

	pthread_t each[workers];
	for (int i = 0; i < workers; i++)
		pthread_create(each + i, 0, work, &all);
	for (int i = 0; i < workers; i++) {
		void *result;
		pthread_join(each[i], &result);
		say("%ld %d", (long)result, own);
	}
	fclose(all.log);
	say("%ld %ld %ld %ld %zu", all.under_rw, all.under_spin, all.under_mutex, all.under_semaphore, size);
	say("%d %d %d %d %d", all.leaders, all.torn, all.cleaned, all.destroyed, !strstr(text, "<<"));
	free(text);

	thrd_t late;
	int result;
	mtx_lock(&all.mutex), pthread_rwlock_wrlock(&all.rw), sem_wait(&all.semaphore);
	thrd_create(&late, time_out, &all);
	thrd_join(late, &result);
	say("%d", result);
	mtx_unlock(&all.mutex), pthread_rwlock_unlock(&all.rw);
	tss_delete(all.key);
}
