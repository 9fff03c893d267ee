// strtol and its kin as glibc 2.38 and later name them. C23 adds the prefix "0b".

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <wchar.h>
#include <wctype.h>

static long with_sign(unsigned long magnitude, int negative) {
	if (magnitude <= (unsigned long)LONG_MAX + negative)
		return negative ? -magnitude : magnitude;
	errno = ERANGE;
	return negative ? LONG_MIN : LONG_MAX;
}

// The first function finds the digits after a prefix, if there is one.
#define PARSERS(letter, is_space, to_long, to_unsigned, new_long, new_unsigned) \
	static const letter *to_long##_binary(const letter *text, int base, int *negative) { \
		while (is_space(*text)) \
			text++; \
		*negative = *text == '-'; \
		text += *text == '-' || *text == '+'; \
		int prefixed = text[0] == '0' && (text[1] | 32) == 'b' && (text[2] | 1) == '1'; \
		return prefixed && (base == 0 || base == 2) ? text + 2 : 0; \
	} \
	long new_long(const letter *text, letter **end, int base) { \
		int negative; \
		const letter *digits = to_long##_binary(text, base, &negative); \
		return digits ? with_sign(to_unsigned(digits, end, 2), negative) : to_long(text, end, base); \
	} \
	unsigned long new_unsigned(const letter *text, letter **end, int base) { \
		int negative, before = errno; \
		const letter *digits = to_long##_binary(text, base, &negative); \
		if (!digits) \
			return to_unsigned(text, end, base); \
		errno = 0; \
		unsigned long magnitude = to_unsigned(digits, end, 2); \
		if (errno) \
			return magnitude; \
		errno = before; \
		return negative ? -magnitude : magnitude; \
	}

PARSERS(char, isspace, strtol, strtoul, __isoc23_strtol, __isoc23_strtoul)
PARSERS(wchar_t, iswspace, wcstol, wcstoul, __isoc23_wcstol, __isoc23_wcstoul)

// All these types have 64 bits, and a locale changes nothing.
#define ALIAS(target, name) extern __typeof(target) name __attribute__((alias(#target)));
ALIAS(__isoc23_strtol, __isoc23_strtoll) ALIAS(__isoc23_strtoul, __isoc23_strtoull)
ALIAS(__isoc23_strtol, __isoc23_strtoimax) ALIAS(__isoc23_strtoul, __isoc23_strtoumax)
ALIAS(__isoc23_strtol, __isoc23_strtol_l) ALIAS(__isoc23_strtoul, __isoc23_strtoul_l)
ALIAS(__isoc23_strtol, __isoc23_strtoll_l) ALIAS(__isoc23_strtoul, __isoc23_strtoull_l)
ALIAS(__isoc23_wcstol, __isoc23_wcstoll) ALIAS(__isoc23_wcstoul, __isoc23_wcstoull)
ALIAS(__isoc23_wcstol, __isoc23_wcstoimax) ALIAS(__isoc23_wcstoul, __isoc23_wcstoumax)
