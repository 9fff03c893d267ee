// Gives a locale_t the tables that the macros of glibc's <ctype.h> read from it, as in isalpha_l.

#include <stdint.h>
#include <stdlib.h>
#include "locale_impl.h"

#pragma push_macro("weak_alias")
#undef weak_alias
#define weak_alias(target, name)
#include "locale/newlocale.c"
#pragma pop_macro("weak_alias")
#undef malloc
#undef free

const unsigned short **__ctype_b_loc(void);
const int32_t **__ctype_tolower_loc(void), **__ctype_toupper_loc(void);

struct both {
	union {
		struct __locale_struct musl;
		void *categories[13];
	};
	const unsigned short *classes;
	const int32_t *lower, *upper;
};

locale_t duplocale(locale_t original) {
	struct both *copy = malloc(sizeof *copy);
	if (copy) {
		copy->musl = original == LC_GLOBAL_LOCALE ? libc.global_locale : *original;
		copy->classes = *__ctype_b_loc();
		copy->lower = *__ctype_tolower_loc();
		copy->upper = *__ctype_toupper_loc();
	}
	return (locale_t)copy;
}

// Given a locale from the heap, musl changes it in place.
locale_t newlocale(int mask, const char *name, locale_t base) {
	base = base ? base : duplocale(C_LOCALE);
	return base ? __newlocale(mask, name, base) : 0;
}

void freelocale(locale_t locale) { free(locale); }
