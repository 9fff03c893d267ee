// Keeps a rounding mode with the call that set it. At a call-out Go takes over the thread, and the
// call may go on in another.

#include "fenv/fesetround.c"

typedef void pause_function(unsigned long top, void *request);
pause_function *rustgo_wrap_pause(pause_function *wrapper);

static pause_function *original;

static void pause_rounding_to_nearest(unsigned long top, void *request) {
	int mode = fegetround();
	if (mode != FE_TONEAREST)
		fesetround(FE_TONEAREST);
	original(top, request);
	if (mode != FE_TONEAREST)
		fesetround(mode);
}

__attribute__((constructor(101))) static void start(void) { original = rustgo_wrap_pause(pause_rounding_to_nearest); }
