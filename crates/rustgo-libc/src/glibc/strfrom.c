// C23's conversions of one number, whose formats have no length modifier.

#include <stdio.h>
#include <string.h>

int strfromd(char *to, size_t size, const char *format, double x) { return snprintf(to, size, format, x); }
int strfromf(char *to, size_t size, const char *format, float x) { return snprintf(to, size, format, x); }

int strfroml(char *to, size_t size, const char *format, long double x) {
	int last = strlen(format) - 1;
	char longer[last + 3];
	sprintf(longer, "%.*sL%c", last, format, format[last]);
	return snprintf(to, size, longer, x);
}
