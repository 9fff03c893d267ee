// With this, glibc's headers call the functions whose names end in _chk.
#undef _FORTIFY_SOURCE
#define _FORTIFY_SOURCE 2
#include "case.h"
#include <setjmp.h>
#include <wchar.h>

// Fills each buffer to its very end, at times.
void fortified(void) {
	char text[8], out[8], twice[15], *made;
	wchar_t wide[8], copy[8];
	size_t size = strlen(draw_text(text, 7, "abc")) + 1;
	say("%s", strcat(strcpy(twice, text), text));
	say("%s", strncat(strncpy(twice, text, size), text, size));
	say("%ld %ld", stpcpy(out, text) - out, (char *)mempcpy(out, text, size) - out);
	say("%d %d %s", sprintf(out, "%s", text), snprintf(twice, size, "%d", 123456789), twice);
	say("%d", asprintf(&made, "%s%zu", text, size));
	FILE *file = fmemopen(made, strlen(made), "r");
	say("%s", fgets(out, size + 1 < 8 ? size + 1 : 8, file));
	rewind(file);
	say("%zu", fread(out, 1, size, file));
	fclose(file);
	free(made);
	mbstowcs(wide, text, size);
	say("%ls", wcscpy(copy, wide));
	say("%d", swprintf(wide, size, L"%s", text));
	jmp_buf back;
	if (!setjmp(back))
		longjmp(back, 1);
}
