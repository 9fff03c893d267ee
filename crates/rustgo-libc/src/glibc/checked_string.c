#include "checked.h"
#include <string.h>

char *__stpcpy_chk(char *to, const char *from, size_t room) { return fit(strlen(from) + 1, room), stpcpy(to, from); }
char *__strcpy_chk(char *to, const char *from, size_t room) { return fit(strlen(from) + 1, room), strcpy(to, from); }
char *__stpncpy_chk(char *to, const char *from, size_t size, size_t room) { return fit(size, room), stpncpy(to, from, size); }
char *__strncpy_chk(char *to, const char *from, size_t size, size_t room) { return fit(size, room), strncpy(to, from, size); }
size_t __strlcpy_chk(char *to, const char *from, size_t size, size_t room) { return fit(size, room), strlcpy(to, from, size); }
size_t __strlcat_chk(char *to, const char *from, size_t size, size_t room) { return fit(size, room), strlcat(to, from, size); }
void *__mempcpy_chk(void *to, const void *from, size_t size, size_t room) { return fit(size, room), mempcpy(to, from, size); }
void __explicit_bzero_chk(void *to, size_t size, size_t room) { fit(size, room), explicit_bzero(to, size); }

char *__strcat_chk(char *to, const char *from, size_t room) {
	fit(strlen(to) + strlen(from) + 1, room);
	return strcat(to, from);
}

char *__strncat_chk(char *to, const char *from, size_t limit, size_t room) {
	fit(strlen(to) + strnlen(from, limit) + 1, room);
	return strncat(to, from, limit);
}
