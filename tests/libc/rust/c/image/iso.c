// Every function of C17's library, by the name that glibc's headers give it.

#include <complex.h>
#include <ctype.h>
#include <fenv.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>
#include <time.h>
#include <uchar.h>
#include <wchar.h>
#include <wctype.h>

#define THREE(name) name, name##f, name##l

static void *volatile all[] = {
	// <complex.h>
	THREE(cabs), THREE(cacos), THREE(cacosh), THREE(carg), THREE(casin), THREE(casinh), THREE(catan), THREE(catanh),
	THREE(ccos), THREE(ccosh), THREE(cexp), THREE(cimag), THREE(clog), THREE(conj), THREE(cpow), THREE(cproj),
	THREE(creal), THREE(csin), THREE(csinh), THREE(csqrt), THREE(ctan), THREE(ctanh),
	// <math.h>
	THREE(acos), THREE(acosh), THREE(asin), THREE(asinh), THREE(atan), THREE(atan2), THREE(atanh), THREE(cbrt),
	THREE(ceil), THREE(copysign), THREE(cos), THREE(cosh), THREE(erf), THREE(erfc), THREE(exp), THREE(exp2),
	THREE(expm1), THREE(fabs), THREE(fdim), THREE(floor), THREE(fma), THREE(fmax), THREE(fmin), THREE(fmod),
	THREE(frexp), THREE(hypot), THREE(ilogb), THREE(ldexp), THREE(lgamma), THREE(llrint), THREE(llround),
	THREE(log), THREE(log10), THREE(log1p), THREE(log2), THREE(logb), THREE(lrint), THREE(lround), THREE(modf),
	THREE(nan), THREE(nearbyint), THREE(nextafter), THREE(nexttoward), THREE(pow), THREE(remainder), THREE(remquo),
	THREE(rint), THREE(round), THREE(scalbln), THREE(scalbn), THREE(sin), THREE(sinh), THREE(sqrt), THREE(tan),
	THREE(tanh), THREE(tgamma), THREE(trunc),
	// <ctype.h>
	isalnum, isalpha, isblank, iscntrl, isdigit, isgraph, islower, isprint, ispunct, isspace, isupper, isxdigit,
	tolower, toupper,
	// <fenv.h>
	feclearexcept, fegetenv, fegetexceptflag, fegetround, feholdexcept, feraiseexcept, fesetenv, fesetexceptflag,
	fesetround, fetestexcept, feupdateenv,
	// <inttypes.h>
	imaxabs, imaxdiv, strtoimax, strtoumax, wcstoimax, wcstoumax,
	// <locale.h>
	localeconv, setlocale,
	// <setjmp.h>
	longjmp, setjmp,
	// <signal.h>
	raise, signal,
	// <stdio.h>
	clearerr, fclose, feof, ferror, fflush, fgetc, fgetpos, fgets, fopen, fprintf, fputc, fputs, fread, freopen,
	fscanf, fseek, fsetpos, ftell, fwrite, getc, getchar, perror, printf, putc, putchar, puts, remove, rename,
	rewind, scanf, setbuf, setvbuf, snprintf, sprintf, sscanf, tmpfile, tmpnam, ungetc, vfprintf, vfscanf, vprintf,
	vscanf, vsnprintf, vsprintf, vsscanf,
	// <stdlib.h>
	_Exit, abort, abs, aligned_alloc, at_quick_exit, atexit, atof, atoi, atol, atoll, bsearch, calloc, div, exit,
	free, getenv, labs, ldiv, llabs, lldiv, malloc, mblen, mbstowcs, mbtowc, qsort, quick_exit, rand, realloc,
	srand, strtod, strtof, strtol, strtold, strtoll, strtoul, strtoull, system, wcstombs, wctomb,
	// <string.h>
	memchr, memcmp, memcpy, memmove, memset, strcat, strchr, strcmp, strcoll, strcpy, strcspn, strerror, strlen,
	strncat, strncmp, strncpy, strpbrk, strrchr, strspn, strstr, strtok, strxfrm,
	// <threads.h>
	call_once, cnd_broadcast, cnd_destroy, cnd_init, cnd_signal, cnd_timedwait, cnd_wait, mtx_destroy, mtx_init,
	mtx_lock, mtx_timedlock, mtx_trylock, mtx_unlock, thrd_create, thrd_current, thrd_detach, thrd_equal, thrd_exit,
	thrd_join, thrd_sleep, thrd_yield, tss_create, tss_delete, tss_get, tss_set,
	// <time.h>
	asctime, clock, ctime, difftime, gmtime, localtime, mktime, strftime, time, timespec_get,
	// <uchar.h>
	c16rtomb, c32rtomb, mbrtoc16, mbrtoc32,
	// <wchar.h>
	btowc, fgetwc, fgetws, fputwc, fputws, fwide, fwprintf, fwscanf, getwc, getwchar, mbrlen, mbrtowc, mbsinit,
	mbsrtowcs, putwc, putwchar, swprintf, swscanf, ungetwc, vfwprintf, vfwscanf, vswprintf, vswscanf, vwprintf,
	vwscanf, wcrtomb, wcscat, wcschr, wcscmp, wcscoll, wcscpy, wcscspn, wcsftime, wcslen, wcsncat, wcsncmp, wcsncpy,
	wcspbrk, wcsrchr, wcsrtombs, wcsspn, wcsstr, wcstod, wcstof, wcstok, wcstol, wcstold, wcstoll, wcstoul,
	wcstoull, wcsxfrm, wctob, wmemchr, wmemcmp, wmemcpy, wmemmove, wmemset, wprintf, wscanf,
	// <wctype.h>
	iswalnum, iswalpha, iswblank, iswcntrl, iswctype, iswdigit, iswgraph, iswlower, iswprint, iswpunct, iswspace,
	iswupper, iswxdigit, towctrans, towlower, towupper, wctrans, wctype,
};

int count_iso_functions(void) {
	int count = 0;
	for (int i = 0; i < sizeof all / sizeof *all; i++)
		count += all[i] != 0;
	return count;
}
