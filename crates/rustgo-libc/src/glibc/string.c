// The functions of <string.h> that musl lacks, or has only in POSIX's form.

#include <stddef.h>

char *strerror(int), *strrchr(const char *, int);
void *memset(void *, int, size_t);

char *strerror_r(int error, char *unused, size_t size) { return strerror(error); }

char *basename(const char *path) {
	char *slash = strrchr(path, '/');
	return slash ? slash + 1 : (char *)path;
}

void *rawmemchr(const void *bytes, int byte) {
	const unsigned char *next = bytes;
	while (*next != (unsigned char)byte)
		next++;
	return (void *)next;
}

// No caller is compiled together with this, so the stores cannot be dropped.
void *memset_explicit(void *to, int byte, size_t size) { return memset(to, byte, size); }

char *strerror_l(int error, void *locale) { return strerror(error); }
