// musl's private names for functions that the OS layer has.

#define _GNU_SOURCE
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>
#include "libc.h"

int *___errno_location(void) { return __errno_location(); }

void *__libc_malloc(size_t size) { return malloc(size); }
void *__libc_calloc(size_t count, size_t size) { return calloc(count, size); }
void *__libc_realloc(void *block, size_t size) { return realloc(block, size); }
void __libc_free(void *block) { free(block); }

int __clock_gettime(clockid_t clock, struct timespec *out) { return clock_gettime(clock, out); }
struct tm *__gmtime_r(const time_t *time, struct tm *out) { return gmtime_r(time, out); }
struct tm *__localtime_r(const time_t *time, struct tm *out) { return localtime_r(time, out); }

off_t __lseek(int fd, off_t offset, int whence) { return lseek(fd, offset, whence); }
int __dup3(int from, int to, int flags) { return dup3(from, to, flags); }
int __munmap(void *address, size_t size) { return munmap(address, size); }

_Noreturn void _Exit(int status) { _exit(status); }

// Only locales and message catalogues are mapped, and glibc's are not in musl's format.
const unsigned char *__map_file(const char *path, size_t *size) { return 0; }
