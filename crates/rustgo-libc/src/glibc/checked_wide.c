// Here `room` counts the destination's characters.

#include "checked.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

typedef wchar_t wide;

wide *__wmemcpy_chk(wide *to, const wide *from, size_t size, size_t room) { return fit(size, room), wmemcpy(to, from, size); }
wide *__wmemmove_chk(wide *to, const wide *from, size_t size, size_t room) { return fit(size, room), wmemmove(to, from, size); }
wide *__wmemset_chk(wide *to, wide with, size_t size, size_t room) { return fit(size, room), wmemset(to, with, size); }
wide *__wcscpy_chk(wide *to, const wide *from, size_t room) { return fit(wcslen(from) + 1, room), wcscpy(to, from); }
wide *__wcsncpy_chk(wide *to, const wide *from, size_t size, size_t room) { return fit(size, room), wcsncpy(to, from, size); }
wide *__wcscat_chk(wide *to, const wide *from, size_t room) { return fit(wcslen(to) + wcslen(from) + 1, room), wcscat(to, from); }
wide *__fgetws_chk(wide *to, size_t room, int size, FILE *file) { return fit(size > 0 ? size : 0, room), fgetws(to, size, file); }

wide *__wcsncat_chk(wide *to, const wide *from, size_t limit, size_t room) {
	fit(wcslen(to) + wcsnlen(from, limit) + 1, room);
	return wcsncat(to, from, limit);
}

size_t __mbstowcs_chk(wide *to, const char *from, size_t size, size_t room) { return fit(size, room), mbstowcs(to, from, size); }
size_t __wcstombs_chk(char *to, const wide *from, size_t size, size_t room) { return fit(size, room), wcstombs(to, from, size); }
int __wctomb_chk(char *to, wide from, size_t room) { return fit(MB_CUR_MAX, room), wctomb(to, from); }

size_t __mbsrtowcs_chk(wide *to, const char **from, size_t size, mbstate_t *state, size_t room) {
	return fit(size, room), mbsrtowcs(to, from, size, state);
}

size_t __wcsrtombs_chk(char *to, const wide **from, size_t size, mbstate_t *state, size_t room) {
	return fit(size, room), wcsrtombs(to, from, size, state);
}

size_t __wcrtomb_chk(char *to, wide from, mbstate_t *state, size_t room) {
	char bytes[4];
	size_t size = wcrtomb(to ? bytes : 0, from, state);
	if (to && size != -1)
		fit(size, room), memcpy(to, bytes, size);
	return size;
}

int __vswprintf_chk(wide *to, size_t size, int level, size_t room, const wide *format, va_list list) {
	return fit(size, room), vswprintf(to, size, format, list);
}

int __swprintf_chk(wide *to, size_t size, int level, size_t room, const wide *format, ...)
	WITH_LIST(__vswprintf_chk(to, size, level, room, format, list))

int __vwprintf_chk(int level, const wide *format, va_list list) { return vwprintf(format, list); }
int __vfwprintf_chk(FILE *file, int level, const wide *format, va_list list) { return vfwprintf(file, format, list); }
int __wprintf_chk(int level, const wide *format, ...) WITH_LIST(vwprintf(format, list))
int __fwprintf_chk(FILE *file, int level, const wide *format, ...) WITH_LIST(vfwprintf(file, format, list))
