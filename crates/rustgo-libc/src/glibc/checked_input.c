#include "checked.h"
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

char *__fgets_chk(char *to, size_t room, int size, FILE *file) { return fit(size > 0 ? size : 0, room), fgets(to, size, file); }
weak_alias(__fgets_chk, __fgets_unlocked_chk);

size_t __fread_chk(void *to, size_t room, size_t size, size_t count, FILE *file) {
	fit(count, size ? room / size : count);
	return fread(to, size, count, file);
}
weak_alias(__fread_chk, __fread_unlocked_chk);

ssize_t __read_chk(int fd, void *to, size_t size, size_t room) { return fit(size, room), read(fd, to, size); }
ssize_t __pread_chk(int fd, void *to, size_t size, off_t at, size_t room) { return fit(size, room), pread(fd, to, size, at); }
weak_alias(__pread_chk, __pread64_chk);

ssize_t __readlink_chk(const char *path, char *to, size_t size, size_t room) { return fit(size, room), readlink(path, to, size); }
ssize_t __readlinkat_chk(int fd, const char *path, char *to, size_t size, size_t room) { return fit(size, room), readlinkat(fd, path, to, size); }
char *__getcwd_chk(char *to, size_t size, size_t room) { return fit(size, room), getcwd(to, size); }
char *__realpath_chk(const char *path, char *to, size_t room) { return fit(PATH_MAX, room), realpath(path, to); }
int __gethostname_chk(char *to, size_t size, size_t room) { return fit(size, room), gethostname(to, size); }

// The word of an fd_set that holds a descriptor.
long __fdelt_chk(long fd) { return fit(fd, 1023), fd / 64; }
