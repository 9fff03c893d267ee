// With _FORTIFY_SOURCE, glibc's headers pass `room`: the size of the destination, or all ones.

#define _GNU_SOURCE
#include <stddef.h>

_Noreturn void __chk_fail(void);

static inline void fit(size_t size, size_t room) {
	if (size > room)
		__chk_fail();
}

// The body of a function whose last named parameter is `format`.
#define WITH_LIST(call) { va_list list; va_start(list, format); int result = call; va_end(list); return result; }
