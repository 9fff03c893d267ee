// What programs expect of glibc, and seeded inputs cannot compare.

#define _GNU_SOURCE
#include <locale.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <wchar.h>

#define CHECK(claim) if (!(claim)) return __LINE__

enum { count = 250, largest = 100 };
static unsigned char room[(count + 2) * largest];

struct whim {
	unsigned char *start;
	size_t size;
	// 0 and 1 always give the same answer, and others start a random series.
	uint32_t state;
	int strays;
};

static int whimsical(const void *a, const void *b, void *context) {
	struct whim *w = context;
	for (int i = 0; i < 2; i++) {
		size_t offset = (unsigned char *)(i ? a : b) - w->start;
		w->strays += offset >= count * w->size || offset % w->size;
	}
	if (w->state < 2)
		return w->state ? 1 : -1;
	w->state = w->state * 1664525 + 1013904223;
	return (int)(w->state >> 16) % 3 - 1;
}

// Whatever the comparison says, it is given only elements, and each is there once afterwards.
static int survives(size_t size, uint32_t state) {
	struct whim w = {room + largest, size, state};
	char seen[256] = {0};
	memset(room, 0xff, sizeof room);
	for (int i = 0; i < count; i++)
		memset(w.start + i * size, i, size);
	qsort_r(w.start, count, size, whimsical, &w);
	for (unsigned char *at = w.start; at < w.start + count * size; at += size)
		if (*at >= count || seen[*at]++ || memcmp(at, at + 1, size - 1))
			return 0;
	return !w.strays && w.start[-1] == 0xff && w.start[count * size] == 0xff;
}

int habit_failure(void) {
	for (size_t size = 1; size <= largest; size++)
		for (uint32_t state = 0; state < 4; state++)
			CHECK(survives(size, state));

	wchar_t one = 0, two[3] = {0}, word[3] = {0};
	int used = 0;
	CHECK(setlocale(LC_CTYPE, "C.UTF-8"));
	CHECK(sscanf("\u3330\u00e9a\u2715\u2715\u2715", "%lc%2lc%2ls%n", &one, two, word, &used) == 3);
	CHECK(one == 0x3330 && !wcscmp(two, L"\u00e9a") && !wcscmp(word, L"\u2715\u2715") && used == 12);

	struct tm summer = {.tm_year = 108, .tm_mon = 6, .tm_mday = 2, .tm_hour = 14, .tm_isdst = -1};
	setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
	tzset();
	CHECK(!strcmp(tzname[0], "CET") && !strcmp(tzname[1], "CEST") && timezone == -3600 && daylight);
	CHECK(mktime(&summer) == 1215000000 && summer.tm_isdst == 1);
	char text[40];
	wchar_t wide[40];
	summer.tm_gmtoff = 0;
	CHECK(strftime(text, sizeof text, "%s", &summer) && !strcmp(text, "1215000000"));
	summer.tm_year = -4 - 1900;
	CHECK(wcsftime(wide, 40, L"%l%P %Y %y", &summer) && !wcscmp(wide, L" 2pm -4 96"));
	setenv("TZ", "ART3", 1);
	tzset();
	CHECK(!strcmp(tzname[1], "ART") && timezone == 3 * 3600 && !daylight);
	CHECK(localtime(&(time_t){1215000000})->tm_hour == 9);
	return 0;
}
