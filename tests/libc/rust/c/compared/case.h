// A case draws seeded inputs and writes what the library makes of them. glibc must write the same,
// so a case keeps to what the standards fix.

#define _GNU_SOURCE
#include <errno.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Each of these is one round of a case.
#define CASES(each) \
	each(strings) each(classes) each(sorting) each(patterns) each(wide) each(locales) \
	each(print_integers) each(print_floats) each(parse_integers) each(parse_floats) each(scanning) \
	each(maths) each(long_doubles) each(calendar) each(files) each(memory_streams) each(jumps) each(threads) each(fortified) \
	each(selecting)

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define PICK(...) ((const char *[]){__VA_ARGS__})[below(COUNT(((const char *[]){__VA_ARGS__})))]
#define SIGN(x) ({ int value_ = (x); (value_ > 0) - (value_ < 0); })

// Writes a line, after the place that it comes from.
#define say(...) write_line(__func__, __LINE__, __VA_ARGS__)
void write_line(const char *function, int line, const char *format, ...);

// C does not fix the order of arguments, so a statement draws at most once.
uint64_t draw(void);
unsigned below(unsigned bound);
double draw_double(void);
char *draw_text(char *out, int longest, const char *alphabet);

char *run_case(const char *name, uint64_t seed, int rounds);

long share(const char *command);
