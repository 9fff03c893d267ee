// What compilers call to multiply and divide complex numbers. Rust's library has only some of them.

#include "complex_impl.h"

// As in annex G of the standard: an infinite operand gives an infinite or zero result, not a NaN.
#define UNIT(x) copysignl(isinf(x) ? 1 : 0, x)
#define KNOWN(x) (isnan(x) ? copysignl(0, x) : x)

static long double complex multiply(long double a, long double b, long double c, long double d) {
	long double real = a * c - b * d, imaginary = a * d + b * c;
	int left = isinf(a) || isinf(b), right = isinf(c) || isinf(d);
	int overflow = isinf(a * c) || isinf(b * d) || isinf(a * d) || isinf(b * c);
	if (!isnan(real) || !isnan(imaginary) || !(left || right || overflow))
		return CMPLXL(real, imaginary);
	a = left ? UNIT(a) : KNOWN(a), b = left ? UNIT(b) : KNOWN(b);
	c = right ? UNIT(c) : KNOWN(c), d = right ? UNIT(d) : KNOWN(d);
	return CMPLXL(INFINITY * (a * c - b * d), INFINITY * (a * d + b * c));
}

static long double complex divide(long double a, long double b, long double c, long double d) {
	if (c == 0 && d == 0)
		return CMPLXL(copysignl(INFINITY, c) * a, copysignl(INFINITY, c) * b);
	if ((isinf(c) || isinf(d)) && isfinite(a) && isfinite(b))
		return CMPLXL(0 * (a * UNIT(c) + b * UNIT(d)), 0 * (b * UNIT(c) - a * UNIT(d)));
	if (!isfinite(c) || !isfinite(d))
		return CMPLXL(NAN, NAN);
	// Scaled, so that the squares do not overflow.
	int scale = -ilogbl(fabsl(c) > fabsl(d) ? c : d);
	c = scalbnl(c, scale), d = scalbnl(d, scale);
	long double complex product = multiply(a, b, c, -d);
	long double norm = c * c + d * d;
	return CMPLXL(scalbnl(creall(product) / norm, scale), scalbnl(cimagl(product) / norm, scale));
}

#define BOTH(type, times, over) \
	type complex times(type a, type b, type c, type d) { return multiply(a, b, c, d); } \
	type complex over(type a, type b, type c, type d) { return divide(a, b, c, d); }

BOTH(float, __mulsc3, __divsc3)
BOTH(double, __muldc3, __divdc3)
#ifdef __x86_64__
BOTH(long double, __mulxc3, __divxc3)
#else
BOTH(long double, __multc3, __divtc3)
#endif
