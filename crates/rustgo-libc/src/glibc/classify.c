// What isnan and isinf expand to for a compiler that glibc's headers do not know.

#include <math.h>

int __isnan(double x) { return isnan(x); }
int __isnanf(float x) { return isnan(x); }
int __isnanl(long double x) { return isnan(x); }
int __isinf(double x) { return isinf(x) ? x > 0 ? 1 : -1 : 0; }
int __isinff(float x) { return isinf(x) ? x > 0 ? 1 : -1 : 0; }
int __isinfl(long double x) { return isinf(x) ? x > 0 ? 1 : -1 : 0; }
int __finitel(long double x) { return isfinite(x); }
