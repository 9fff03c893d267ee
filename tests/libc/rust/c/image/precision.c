#include <fenv.h>

// Whether the mode is still there after a call.
int keeps_rounding_upwards(void (*call)(void *), void *argument) {
	fesetround(FE_UPWARD);
	call(argument);
	int kept = fegetround() == FE_UPWARD;
	fesetround(FE_TONEAREST);
	return kept;
}

int long_double_step(unsigned long number) {
	volatile long double low = number, high = low + 1;
	return high - low;
}
