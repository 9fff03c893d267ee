#include "case.h"
#include <math.h>
#include <stdarg.h>

static __thread uint64_t state;
static __thread FILE *transcript;

uint64_t draw(void) {
	uint64_t z = state += 0x9e3779b97f4a7c15;
	z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
	z = (z ^ z >> 27) * 0x94d049bb133111eb;
	return z ^ z >> 31;
}

unsigned below(unsigned bound) { return draw() % bound; }

// Any finite number, a short decimal fraction, or a tie.
double draw_double(void) {
	union { uint64_t bits; double number; } any = {draw()};
	switch (below(4)) {
	case 0: return isfinite(any.number) ? any.number : -0.0;
	case 1: return (int32_t)any.bits / 1000.0;
	case 2: return (int16_t)any.bits / 16.0;
	default: return (int64_t)any.bits / 1e22;
	}
}

char *draw_text(char *out, int longest, const char *alphabet) {
	int length = below(longest + 1), letters = strlen(alphabet);
	for (int i = 0; i < length; i++)
		out[i] = alphabet[below(letters)];
	out[length] = 0;
	return out;
}

void write_line(const char *function, int line, const char *format, ...) {
	va_list list;
	va_start(list, format);
	fprintf(transcript, "%s:%d ", function, line);
	vfprintf(transcript, format, list);
	fputc('\n', transcript);
	va_end(list);
}

char *run_case(const char *name, uint64_t seed, int rounds) {
	char *text;
	size_t size;
	state = seed;
	transcript = open_memstream(&text, &size);
#define RUN(each) void each(void); if (!strcmp(name, #each)) while (rounds--) each();
	CASES(RUN)
	fclose(transcript);
	return text;
}
