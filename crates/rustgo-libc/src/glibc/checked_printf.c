// `level` asks glibc to refuse %n in a writable format, which is not done here.

#include "checked.h"
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

int __vsprintf_chk(char *to, int level, size_t room, const char *format, va_list list) {
	int length = vsnprintf(to, room < INT_MAX ? room : INT_MAX, format, list);
	if (length >= 0)
		fit(length + 1UL, room);
	return length;
}

int __vsnprintf_chk(char *to, size_t size, int level, size_t room, const char *format, va_list list) {
	fit(size, room);
	return vsnprintf(to, size, format, list);
}

int __vprintf_chk(int level, const char *format, va_list list) { return vprintf(format, list); }
int __vfprintf_chk(FILE *file, int level, const char *format, va_list list) { return vfprintf(file, format, list); }
int __vdprintf_chk(int fd, int level, const char *format, va_list list) { return vdprintf(fd, format, list); }
int __vasprintf_chk(char **out, int level, const char *format, va_list list) { return vasprintf(out, format, list); }

int __sprintf_chk(char *to, int level, size_t room, const char *format, ...) WITH_LIST(__vsprintf_chk(to, level, room, format, list))
int __printf_chk(int level, const char *format, ...) WITH_LIST(vprintf(format, list))
int __fprintf_chk(FILE *file, int level, const char *format, ...) WITH_LIST(vfprintf(file, format, list))
int __dprintf_chk(int fd, int level, const char *format, ...) WITH_LIST(vdprintf(fd, format, list))
int __asprintf_chk(char **out, int level, const char *format, ...) WITH_LIST(vasprintf(out, format, list))

int __snprintf_chk(char *to, size_t size, int level, size_t room, const char *format, ...)
	WITH_LIST(__vsnprintf_chk(to, size, level, room, format, list))
