// Adds glibc's %k, %l and %P. musl gives no text at all for a format that has one.

#include <time.h>

#define strftime musl_strftime
#include "time/strftime.c"
#undef strftime

size_t strftime(char *restrict to, size_t size, const char *restrict format, const struct tm *restrict fields) {
	char plain[2 * strlen(format) + 1], *next = plain;
	while (*format) {
		if ((*next++ = *format++) != '%')
			continue;
		int padded = *format == '-' || *format == '_' || *format == '0';
		char letter = format[padded];
		if (letter == 'k' || letter == 'l') {
			*next++ = padded ? *format : '_';
			*next++ = letter == 'k' ? 'H' : 'I';
			format += padded + 1;
		} else if (letter == 'P') {
			next[-1] = fields->tm_hour < 12 ? 'a' : 'p';
			*next++ = 'm';
			format += padded + 1;
		} else if (*format) {
			*next++ = *format++;
		}
	}
	*next = 0;
	return musl_strftime(to, size, plain, fields);
}
