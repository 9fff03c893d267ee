#include <stdbool.h>
#include <stdlib.h>

static void mark(bool **flag) { **flag = true; }

void sort_with_cleanup(int (*compare)(const void *, const void *), bool *cleaned) {
	__attribute__((cleanup(mark))) bool *flag = cleaned;
	qsort((int[]){2, 1}, 2, sizeof(int), compare);
}
