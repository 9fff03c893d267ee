#include "case.h"
#include <complex.h>
#include <fenv.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>

// Writes a conversion with some of the `flags`, and perhaps a width and a precision.
static char *draw_format(char *out, const char *flags, int most_digits, const char *conversion) {
	char *next = out + sprintf(out, "%%");
	next += strlen(draw_text(next, 2, flags));
	if (below(2))
		next += sprintf(next, "%d", 1 + below(30));
	if (below(2))
		next += sprintf(next, ".%d", below(most_digits));
	strcpy(next, conversion);
	return out;
}

void print_integers(void) {
	char format[32], out[64];
	uint64_t number = draw();
	number >>= below(64);
	say(draw_format(format, "-+ 0", 25, PICK("d", "hhd", "hi")), (int)number);
	say(draw_format(format, "-#0", 25, PICK("lx", "llo", "zX")), number);
	say(draw_format(format, "-0", 25, PICK("jd", "td", "lu")), -number);
	say(draw_format(format, "-", 8, "s"), "example");
	say("%2$*1$d %3$c %%", (int)(number % 20) - 10, 7, 'x');
	int length = snprintf(out, 1 + below(20), "%" PRIu64, number);
	say("%d %s", length, out);
}

void print_floats(void) {
	char format[32];
	double number = draw_double();
	say(draw_format(format, "-+ 0#", 60, PICK("e", "f", "E")), number);
	say(draw_format(format, "-+ 0", 25, PICK("g", "G")), number);
	say(draw_format(format, "-+", 40, PICK("Le", "Lg")), number / 3.0L);
	say(draw_format(format, "-+ 0", 9, PICK("f", "G", "a")), number < 0 ? -INFINITY : NAN);
	say("%a", isnormal(number) ? number : 0);
}

void parse_integers(void) {
	char text[40], *end;
	int base = (int[]){0, 8, 10, 16, 36}[below(5)];
	char *digits = stpcpy(text, PICK("", " ", "-", "\t+", "0x1", "-0X7", "0"));
	draw_text(digits, 22, below(2) ? "0123456789" : "01789afZ ");
	errno = 0;
	long with_sign = strtol(text, &end, base);
	say("%s %d: %ld %ld %d", text, base, with_sign, end - text, errno == ERANGE);
	errno = 0;
	uintmax_t without = strtoumax(text, &end, base);
	say("%ju %ld %d", without, end - text, errno == ERANGE);
}

void parse_floats(void) {
	char text[900], *end;
	double number = draw_double();
	switch (below(4)) {
	case 0: sprintf(text, "%.*e", below(30), number); break;
	// Halfway between two neighbours, where the last of hundreds of digits decides.
	case 1: sprintf(text, "%.*Le", below(800), ((long double)number + nextafter(number, 0)) / 2); break;
	case 2: draw_text(text, 9, "0123456789..e-"); break;
	default: strcpy(text, PICK("inf", "-Infinity", "nan(1)x", "0x1.8p3", "0x", "1e400", "1e-400", "4.9e-324", ".e1", "1e+"));
	}
	errno = 0;
	number = strtod(text, &end);
	say("%.40s: %.17g %ld %d", text, number, end - text, isinf(number) && errno == ERANGE);
	say("%.9g %.36Lg", strtof(text, 0), strtold(text, 0));
}

void scanning(void) {
	char text[80], word[12] = "", set[12] = "";
	int first = 0, used = 0;
	unsigned long second = 0;
	double third = 0;
	char *next = text + sprintf(text, "%d ", (int)draw());
	next += sprintf(next, "%s %.17g", PICK("ff", "0x1B", "z", "-1"), draw() % 100000 / 7.0);
	draw_text(stpcpy(next, " "), 12, "abc, ");
	int count = sscanf(text, "%d %lx%lf %3s%n %9[a-b]", &first, &second, &third, word, &used, set);
	say("%s: %d %d %lu %a %s %d %s", text, count, first, second, third, word, used, set);
}

// Exact functions must agree in full, and the others in ten digits.
void maths(void) {
	double x = (int16_t)draw() / 512.0, y = 0.25 + below(4000) / 128.0;
	int quotient;
	say("%a %a: %ld %ld %a %a %a %a", x, y, lrint(x), lround(x), logb(y), fdim(x, y), fma(x, y, x), scalbln(x, 5));
	double rest = remquo(x, y, &quotient);
	say("%a %d %a %d", rest, quotient % 8, nexttoward(y, x), fpclassify(x));
	say("%.25Lg %.25Lg %.25Lg %.25Lg %lld", floorl(x), fmodl(x, y), sqrtl(y), ldexpl(x, 900), llroundl(x));
	say("%.10Lg %.10Lg %.10Lg %.10Lg %.10Lg", sinl(x), expl(x), logl(y), powl(y, x + 0.1), atan2l(x, y));
	double complex z = cexp(CMPLX(x, y)) * csqrt(CMPLX(y, x));
	say("%.8g %.8g %.8g", creal(z), cimag(z), cabs(z));
	long double complex ratio = z / CMPLXL(y, x) * CMPLXL(x, 1), endless = CMPLXL(INFINITY, NAN) * CMPLXL(y, x);
	say("%.8Lg %d %d", cabsl(ratio), isinf(creall(endless)) || isinf(cimagl(endless)), z / endless == 0);

	volatile double input = x;
	fesetround((int[]){FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}[below(3)]);
	volatile double rounded = rint(input), nearby = nearbyint(input);
	fesetround(FE_TONEAREST);
	feclearexcept(FE_ALL_EXCEPT);
	feraiseexcept(FE_OVERFLOW);
	int raised = fetestexcept(FE_OVERFLOW | FE_INVALID) == FE_OVERFLOW;
	say("%a %a %d", rounded, nearby, raised);
}

// Often with few bits set, or near an end of the range, where rounding is hardest.
static long double draw_long_double(void) {
	long double number = draw() >> (below(2) ? 0 : 61);
	number = ldexpl(number, below(64));
	number += draw() >> (below(2) ? 0 : 62);
	int power = (int[]){0, 0, -16500, 16200, -8250}[below(5)];
	number = below(40) ? ldexpl(number, power + (int)below(130)) : INFINITY;
	return below(2) ? number : -number;
}

// On arm64 these operators are functions.
void long_doubles(void) {
	long double a = draw_long_double(), b = below(20) ? draw_long_double() : a;
	long double results[] = {a + b, a - b, a * b, a / b};
	for (int i = 0; i < 4; i++) {
		uint64_t words[2] = {0};
		if (!isnan(results[i]))
			memcpy(words, results + i, LDBL_MANT_DIG == 64 ? 10 : 16);
		say("%d %016lx %016lx", isnan(results[i]), words[1], words[0]);
	}
}
