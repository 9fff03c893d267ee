// Has the width of %lc, %ls and %l[ count characters, as glibc's does. musl's counts bytes, so its
// plain %lc can read only ASCII.

#include <wchar.h>
#include "stdio_impl.h"

// Widens the field by each byte that does not end a character.
static size_t decode(FILE *f, int *width, wchar_t *to, const char *byte, mbstate_t *state) {
	size_t result = mbrtowc(to, byte, 1, state);
	if (result == (size_t)-2 && *width) {
		++*width;
		f->shlim++;
		if (f->shend && f->shend < f->rend)
			f->shend++;
	}
	return result;
}

#define mbrtowc(to, byte, one, state) decode(f, &width, to, byte, state)
#include "stdio/vfscanf.c"
