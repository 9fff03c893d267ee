// The functions that change the environment in other ways than setenv. Go owns it.

#define _GNU_SOURCE
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// It takes a copy, so a later change to the string has no effect.
int putenv(char *entry) {
	const char *equals = strchr(entry, '=');
	if (!equals)
		return unsetenv(entry);
	char *name = strndup(entry, equals - entry);
	int result = name ? setenv(name, equals + 1, 1) : -1;
	free(name);
	return result;
}

char *secure_getenv(const char *name) { return getuid() == geteuid() && getgid() == getegid() ? getenv(name) : 0; }
