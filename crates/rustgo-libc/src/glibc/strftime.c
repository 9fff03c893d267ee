// Gives strftime and wcsftime glibc's conversions where those are not musl's.

#include <time.h>

static const char *glibc_field(char (*)[100], size_t *, int, const struct tm *, locale_t, int);

// musl's file declares the function for one conversion, defines it, and calls it. The call comes here instead.
#define JOIN(a, b) a##b
#define NTH_USE(n) JOIN(use_, n)
#define use_0 __rustgo_musl_field
#define use_1 __rustgo_musl_field
#define use_2 glibc_field
#define __strftime_fmt_1 NTH_USE(__COUNTER__)
#include "time/strftime.c"
#undef __strftime_fmt_1

static const char *number(char (*text)[100], size_t *length, long long value) {
	*length = snprintf(*text, sizeof *text, "%lld", value);
	return *text;
}

static const char *glibc_field(char (*text)[100], size_t *length, int letter, const struct tm *given, locale_t locale, int pad) {
	struct tm fields = *given;
	long long year = fields.tm_year + 1900LL;
	switch (letter) {
	case 'k':
	case 'l':
		return __rustgo_musl_field(text, length, letter == 'k' ? 'H' : 'I', given, locale, pad ? pad : '_');
	case 'P':
		*length = 2;
		return fields.tm_hour < 12 ? "am" : "pm";
	case 's': // musl trusts tm_gmtoff, which C that fills the fields itself leaves out
		return number(text, length, mktime(&fields));
	case 'C':
		return number(text, length, year / 100 - (year % 100 < 0));
	case 'Y':
		return number(text, length, year);
	case 'G':
		return __rustgo_musl_field(text, length, letter, given, locale, '-');
	case 'y':
	case 'g': // the calendar repeats after 400 years, and musl would count negative ones backwards
		fields.tm_year %= 400;
	}
	return __rustgo_musl_field(text, length, letter, &fields, locale, pad);
}

weak_alias(glibc_field, __strftime_fmt_1);
