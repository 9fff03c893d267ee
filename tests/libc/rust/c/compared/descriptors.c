#include "case.h"
#include <fcntl.h>
#include <pthread.h>
#include <sys/select.h>
#include <unistd.h>

#define PIPES 6

static void *write_later(void *end) {
	usleep(1000);
	return (void *)write(*(int *)end, "x", 1);
}

// Other threads may be opening descriptors too, so no number is written out.
void selecting(void) {
	int ends[PIPES][2], bound = 0;
	fd_set readable, writable, exceptional;
	FD_ZERO(&readable); FD_ZERO(&writable); FD_ZERO(&exceptional);
	for (int i = 0; i < PIPES; i++) {
		int *end = ends[i], least = below(500);
		pipe(end);
		int moved = fcntl(end[0], F_DUPFD, least);
		say("%d", moved >= least && moved < FD_SETSIZE && end[1] < FD_SETSIZE);
		close(end[0]), end[0] = moved;
		if (below(3) == 0)
			write(end[1], "x", 1);
		if (below(4) == 0) {
			int gone = below(2);
			close(end[gone]), end[gone] = -1;
		}
		for (int side = 0; side < 2; side++) {
			if (end[side] < 0)
				continue;
			if (below(2))
				FD_SET(end[side], side ? &writable : &readable);
			FD_SET(end[side], &exceptional);
			bound = end[side] < bound ? bound : end[side] + 1;
		}
	}
	say("%d", pselect(bound, &readable, &writable, &exceptional, &(struct timespec){0, 1000}, 0));
	for (int i = 0; i < 2 * PIPES; i++) {
		int fd = ends[i / 2][i % 2];
		if (fd >= 0)
			say("%d %d %d", FD_ISSET(fd, &readable), FD_ISSET(fd, &writable), FD_ISSET(fd, &exceptional)), close(fd);
	}

	// A hang-up ends no wait for anything but input, and a write ends that.
	int *live = ends[0], *dead = ends[1];
	pthread_t writer;
	pipe(live), pipe(dead), close(dead[1]);
	FD_ZERO(&readable); FD_ZERO(&exceptional);
	FD_SET(live[0], &readable), FD_SET(dead[0], &exceptional);
	pthread_create(&writer, 0, write_later, &live[1]);
	say("%d", select(FD_SETSIZE, &readable, 0, &exceptional, 0));
	say("%d %d", FD_ISSET(live[0], &readable), FD_ISSET(dead[0], &exceptional));
	pthread_join(writer, 0);
	close(live[0]), close(live[1]), close(dead[0]);

	struct timeval limit = {0, 100};
	say("%d", select(0, 0, 0, 0, &limit));
	say("%ld", (long)limit.tv_usec);
	say("%d", select(-1, 0, 0, 0, 0) == -1 && errno == EINVAL);
}
