// What the headers of other releases of glibc call.

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <semaphore.h>
#include <string.h>
#include <sys/stat.h>
#include <wchar.h>

long __isoc23_strtol(const char *, char **, int), __isoc23_wcstoll(const wchar_t *, wchar_t **, int);
unsigned long __isoc23_strtoul(const char *, char **, int);
int __isoc23_sscanf(const char *, const char *, ...), __xstat64(int, const char *, struct stat *);
int strfroml(char *, size_t, const char *, long double);
size_t __strlcpy_chk(char *, const char *, size_t, size_t);
unsigned arc4random_uniform(unsigned);

#define CHECK(claim) if (!(claim)) return __LINE__
#define ZEROS "000000000000000000000000000000000000000000000000000000000000000"

int c23_failure(void) {
	char *end, text[8];
	int number;
	struct stat status;
	CHECK(__isoc23_strtol(" -0b101x", &end, 0) == -5 && *end == 'x');
	CHECK(__isoc23_strtol("0b2", &end, 2) == 0 && *end == 'b');
	CHECK(__isoc23_strtol("0b1", 0, 16) == 0xb1 && __isoc23_wcstoll(L"0B11", 0, 2) == 3);
	CHECK((errno = 0, __isoc23_strtol("-0b1" ZEROS, 0, 0)) == LONG_MIN && errno == 0);
	CHECK(__isoc23_strtol("0b1" ZEROS, 0, 0) == LONG_MAX && errno == ERANGE);
	CHECK(__isoc23_strtoul("-0b1", 0, 0) == -1 && __isoc23_strtoul("-0b10" ZEROS, 0, 0) == ULONG_MAX);
	CHECK(__isoc23_sscanf("12", "%d", &number) == 1 && number == 12);
	CHECK(strfroml(text, sizeof text, "%.2f", 1.5) == 4 && !strcmp(text, "1.50"));
	CHECK(__strlcpy_chk(text, "123456789", 8, 8) == 9 && !strcmp(text, "1234567"));
	CHECK(__xstat64(1, ".", &status) == 0 && S_ISDIR(status.st_mode));
	CHECK(arc4random_uniform(3) < 3);
	// Unlike glibc's, these locks cannot be shared with another process.
	CHECK(sem_init(&(sem_t){0}, 1, 0) == -1 && errno == ENOSYS);
	CHECK(pthread_rwlockattr_setpshared(&(pthread_rwlockattr_t){0}, PTHREAD_PROCESS_SHARED) == ENOTSUP);
	pthread_mutexattr_t kind;
	pthread_mutexattr_init(&kind), pthread_mutexattr_setpshared(&kind, PTHREAD_PROCESS_SHARED);
	pthread_mutexattr_settype(&kind, PTHREAD_MUTEX_RECURSIVE);
	CHECK(pthread_mutex_init(&(pthread_mutex_t){0}, &kind) == ENOTSUP);
	return 0;
}
