// What the macros tolower and toupper read. musl's tables turn EOF and every byte above 127 into 0.

#include <stdint.h>

// An index may be a signed char too, which stands for its byte unless it is EOF.
#define SAME(c) ((c) == -1 ? -1 : (c) & 255)
#define LOWER(c) ((c) >= 'A' && (c) <= 'Z' ? (c) + 32 : SAME(c))
#define UPPER(c) ((c) >= 'a' && (c) <= 'z' ? (c) - 32 : SAME(c))

#define FOUR(f, c) f(c), f(c + 1), f(c + 2), f(c + 3)
#define SIXTEEN(f, c) FOUR(f, c), FOUR(f, c + 4), FOUR(f, c + 8), FOUR(f, c + 12)
#define MANY(f, c) SIXTEEN(f, c), SIXTEEN(f, c + 16), SIXTEEN(f, c + 32), SIXTEEN(f, c + 48)
#define TABLE(f) {MANY(f, -128), MANY(f, -64), MANY(f, 0), MANY(f, 64), MANY(f, 128), MANY(f, 192)}

static const int32_t lower_table[] = TABLE(LOWER), upper_table[] = TABLE(UPPER);
static const int32_t *const lower = lower_table + 128, *const upper = upper_table + 128;

const int32_t *const *__ctype_tolower_loc(void) { return &lower; }
const int32_t *const *__ctype_toupper_loc(void) { return &upper; }
