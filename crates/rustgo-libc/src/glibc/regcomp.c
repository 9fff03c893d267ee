// glibc's regex_t keeps its number of groups further back than musl's.

#include <stddef.h>

#define regcomp musl_regcomp
#include "regex/regcomp.c"
#undef regcomp

_Static_assert(offsetof(regex_t, __nsub2) == 48, "where glibc has re_nsub");
_Static_assert(sizeof(regmatch_t) == 8, "the generator defines regoff_t as glibc does");

int regcomp(regex_t *restrict out, const char *restrict pattern, int flags) {
	int error = musl_regcomp(out, pattern, flags);
	if (!error)
		out->__nsub2 = out->re_nsub;
	return error;
}
