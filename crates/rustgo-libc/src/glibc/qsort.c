// A merge sort, so that equal elements keep their order as they do with glibc. musl's smoothsort
// calls the comparison twice as often, and serves only when there is no memory.
//
// Whatever the comparison answers, no index leaves its run, and at each of its calls the array holds
// every element once.

#include <errno.h>
#include <stddef.h>
#include <stdint.h>

void *malloc(size_t), free(void *), *memcpy(void *, const void *, size_t);

typedef int (*plain)(const void *, const void *);
typedef int (*with_context)(const void *, const void *, void *);
extern void __qsort_r(void *, size_t, size_t, with_context, void *);

// Larger elements stay where they are while pointers to them are sorted.
enum { largest_moved = 32 };

struct sort {
	// One of these is null.
	plain plain;
	with_context with_context;
	void *context;
	size_t size;
	// Room for all the elements.
	char *spare;
};

static inline int compare(const void *a, const void *b, void *sort) {
	const struct sort *s = sort;
	return s->plain ? s->plain(a, b) : s->with_context(a, b, s->context);
}

// Whether `a`, from the first run, goes after `b`. As in glibc, only a positive answer counts.
#define LATER(a, b) ((pointers ? compare(*(void **)(a), *(void **)(b), &s) : compare(a, b, &s)) > 0)

// Merges the runs that meet at `middle`, whatever the comparison answers.
static void merge_warily(struct sort s, char *start, char *middle, char *end, size_t size, int pointers) {
	char *a = start, *b = middle, *to = s.spare;
	for (; a < middle; to += size) {
		char **from = b < end && LATER(a, b) ? &b : &a;
		memcpy(to, *from, size);
		*from += size;
	}
	memcpy(start, s.spare, to - s.spare);
}

// Does the same from both ends at once, with no branch on an answer, so that the processor overlaps
// the comparisons. The second run is as long as the first, or one longer.
static inline __attribute__((always_inline)) void merge(struct sort s, char *start, char *middle, char *end, size_t size, int pointers) {
	// What is not yet taken lies between a and a_end, and between b and b_end.
	char *a = start, *a_end = middle, *b = middle, *b_end = end;
	char *to = s.spare, *to_end = to + (end - start), *half = to + (middle - start);
	if (middle - start >= 8 * size && !LATER(middle - size, middle))
		return;
	for (; to < half; to += size) {
		size_t later = -(size_t)LATER(a, b);
		__builtin_memcpy(to, a + ((b - a) & later), size);
		a += size & ~later, b += size & later;
		// Of two elements, the other needs no comparison.
		if (end - start == 2 * size)
			break;
		later = -(size_t)LATER(a_end - size, b_end - size);
		a_end -= size & later, b_end -= size & ~later;
		__builtin_memcpy(to_end -= size, b_end + ((a_end - b_end) & later), size);
	}
	// Only answers that contradict each other make the two ends take the same element.
	if (a > a_end || b > b_end) {
		merge_warily(s, start, middle, end, size, pointers);
		return;
	}
	if (half < to_end)
		__builtin_memcpy(half, a < a_end ? a : b, size);
	memcpy(start, s.spare, end - start);
}

#define SORT(name, size, pointers) \
	static void name(const struct sort *s, char *start, size_t count) { \
		size_t half = count / 2; \
		if (half > 1) \
			name(s, start, half); \
		if (count - half > 1) \
			name(s, start + half * size, count - half); \
		merge(*s, start, start + half * size, start + count * size, size, pointers); \
	}

SORT(sort_4, 4, 0)
SORT(sort_8, 8, 0)
SORT(sort_16, 16, 0)
SORT(sort_any, s->size, 0)
SORT(sort_pointers, sizeof(void *), 1)

// The spare room holds two lists of pointers, or one and an element.
static void sort_large(struct sort *s, char *start, size_t count) {
	size_t size = s->size;
	char **order = (char **)s->spare;
	s->spare += count * sizeof *order;
	for (size_t i = 0; i < count; i++)
		order[i] = start + i * size;
	sort_pointers(s, (char *)order, count);

	// Each cycle of the permutation moves round once, through the spare room.
	for (size_t i = 0; i < count; i++) {
		char *first = start + i * size, *hole = first;
		if (order[i] == first)
			continue;
		memcpy(s->spare, first, size);
		for (size_t at = i; hole; at = hole ? (hole - start) / size : 0) {
			char *from = order[at];
			order[at] = memcpy(hole, from == first ? s->spare : from, size);
			hole = from == first ? 0 : from;
		}
	}
}

static void sort(struct sort s, char *start, size_t count) {
	if (count < 2 || !s.size)
		return;
	size_t needed = s.size > largest_moved ? 2 * count * sizeof(void *) + s.size : count * s.size;
	void *small[128];
	int error = errno;
	void *spare = s.spare = needed <= sizeof small ? (void *)small : malloc(needed);
	errno = error;
	if (!spare)
		__qsort_r(start, count, s.size, compare, &s);
	else if (s.size > largest_moved)
		sort_large(&s, start, count);
	else
		(s.size == 4 ? sort_4 : s.size == 8 ? sort_8 : s.size == 16 ? sort_16 : sort_any)(&s, start, count);
	if (spare != small)
		free(spare);
}

void qsort(void *start, size_t count, size_t size, plain comparison) {
	sort((struct sort){.plain = comparison, .size = size}, start, count);
}

void qsort_r(void *start, size_t count, size_t size, with_context comparison, void *context) {
	sort((struct sort){.with_context = comparison, .context = context, .size = size}, start, count);
}
