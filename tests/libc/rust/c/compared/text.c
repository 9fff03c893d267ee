#include "case.h"
#include <ctype.h>
#include <fnmatch.h>
#include <langinfo.h>
#include <locale.h>
#include <regex.h>
#include <search.h>
#include <uchar.h>
#include <wchar.h>
#include <wctype.h>

#define AT(found, base) ({ const void *found_ = (found); found_ ? (long)((__typeof(&*base))found_ - base) : -1L; })

void strings(void) {
	char a[700], b[8], out[720], *rest;
	draw_text(a, below(4) ? 12 : 600, below(2) ? "abAB/,\xe9" : "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab");
	draw_text(b, 4, "abB,\xe9");
	size_t n = below(7);
	say("%d %d %d %d %d", SIGN(strcmp(a, b)), SIGN(strncmp(a, b, n)), SIGN(strcasecmp(a, b)), SIGN(strncasecmp(a, b, n)), SIGN(strcoll(a, b)));
	say("%zu %zu %ld %ld %ld", strspn(a, b), strcspn(a, b), AT(strpbrk(a, b), a), AT(strstr(a, b), a), AT(strcasestr(a, b), a));
	say("%ld %ld %ld %ld", AT(strchr(a, *b), a), AT(strrchr(a, *b), a), AT(strchrnul(a, *b), a), AT(memmem(a, strlen(a), b, strlen(b)), a));
	for (size_t skip = 0; skip < 18 && a[skip]; skip++)
		say("%zu %zu", strcspn(a + skip, b), strcspn(a + skip, PICK("", "b", "\xe9/", "xyb", "wxyb", "vwxy,b")));
	say("%ld %s", AT(rawmemchr(a, 0), a), basename(a));
	say("%s", strncat(strcat(strcpy(out, b), a), b, n));
	say("%ld", AT(stpncpy(out, a, n), out));
	for (char *word = strtok_r(strcpy(out, a), b, &rest); word; word = strtok_r(0, b, &rest))
		say("%.9s", word);
	char *copy = strndup(a, n);
	say("%s %s", copy, strerror_r(1 + n, out, sizeof out));
	free(copy);
}

// Each as glibc's macro, and as a function.
void classes(void) {
	int c = below(257) - 1;
#define BOTH(f) !!f(c) + 2 * !!(f)(c)
	say("%d: %d%d%d%d%d%d", c, BOTH(isalnum), BOTH(isalpha), BOTH(isblank), BOTH(iscntrl), BOTH(isdigit), BOTH(isgraph));
	say("%d%d%d%d%d%d", BOTH(islower), BOTH(isprint), BOTH(ispunct), BOTH(isspace), BOTH(isupper), BOTH(isxdigit));
	say("%d %d %d %d", tolower(c), (tolower)(c), toupper(c), (toupper)(c));
}

static int by_first_byte(const void *a, const void *b) { return *(unsigned char *)a - *(unsigned char *)b; }
static int counted(const void *a, const void *b, void *calls) { return ++*(int *)calls, by_first_byte(b, a); }

// Many elements compare equal, and keep their order.
void sorting(void) {
	unsigned char all[200 * 40], key = draw();
	int size = below(2) ? 4 << below(3) : 1 + below(40), count = below(200), calls = 0;
	for (int i = 0; i < count * size; i++)
		all[i] = draw();
	qsort_r(all, count, size, counted, &calls);
	say("%d %d", count ? all[0] : -1, calls >= count - 1);
	qsort(all, count, size, by_first_byte);
	uint32_t sum = 0;
	void *tree = 0;
	for (int i = 0; i < count * size; i++)
		sum = sum * 31 + all[i];
	for (int i = 0; i < count; i++)
		tsearch(all + i * size, &tree, by_first_byte);
	say("%u %d %d", sum, !bsearch(&key, all, count, size, by_first_byte), !tfind(&key, &tree, by_first_byte));
	for (int i = 0; i < count; i++)
		tdelete(all + i * size, &tree, by_first_byte);
}

void patterns(void) {
	char text[12];
	draw_text(text, 10, "abC/.1");
	say("%d", fnmatch(PICK("*a*", "[a-c]*", "?b*1", "*/[!a]*", "*[[:digit:]]"), text, FNM_PATHNAME));
	regex_t compiled;
	regmatch_t groups[3] = {0};
	int error = regcomp(&compiled, PICK("(a+)(b?)", "([[:alpha:]]+)/(.)", "^(.)c{1,2}", "(1)$", "(a"), REG_EXTENDED | REG_ICASE);
	say("%d", error);
	if (error)
		return;
	groups[0].rm_eo = below(strlen(text) + 1);
	groups[0].rm_so = below(groups[0].rm_eo + 1);
	error = regexec(&compiled, text, 3, groups, below(2) ? REG_STARTEND : 0);
	say("%zu %d", compiled.re_nsub, error);
	for (int i = 0; i < 3 && !error; i++)
		say("%d %d", groups[i].rm_so, groups[i].rm_eo);
	regfree(&compiled);
}

void wide(void) {
	char text[20], back[60];
	wchar_t a[20], out[60], *end;
	mbstate_t shift = {0};
	char32_t first;
	say("%zu", mbstowcs(a, draw_text(text, 12, "0123 aZ."), COUNT(a)));
	say("%zu %ld %d %zu", wcslen(a), AT(wcschr(a, 'a'), a), SIGN(wcscmp(a, L"2")), wcsspn(a, L"012"));
	long number = wcstol(a, &end, 10);
	say("%ld %ld %a", number, end - a, wcstod(a, 0));
	say("%d %d %d %d", !!iswalpha(*a), !!iswctype(*a, wctype("digit")), towupper(*a), (int)mbrtoc32(&first, text, 1, &shift));
	say("%d", swprintf(out, COUNT(out), L"%ls|%5s|%.2f", a, text, draw() % 1000 / 8.0));
	say("%zu %s", wcstombs(back, out, sizeof back), back);
	int scanned = -1, count = swscanf(a, L"%3d", &scanned);
	say("%d %d", count, scanned);
}

void locales(void) {
	locale_t own = newlocale(LC_ALL_MASK, PICK("C", "POSIX"), 0), copy = duplocale(own);
	int c = below(256);
	say("%d %d %d", !!isalpha_l(c, own), !!isspace_l(c, copy), toupper_l(c, copy));
	locale_t before = uselocale(copy);
	say("%d %d %a %ld", before == LC_GLOBAL_LOCALE, (int)MB_CUR_MAX, strtod_l("1.5", 0, own), strtol_l("-12", 0, 10, own));
	uselocale(before);
	freelocale(own);
	freelocale(copy);
	say("%s %s %s", setlocale(LC_ALL, 0), localeconv()->decimal_point, nl_langinfo(MON_1 + below(12)));
}
