// Random numbers from the system, as in glibc 2.36 and later.

#include <stdint.h>
#include <stdlib.h>
#include <sys/random.h>

void arc4random_buf(void *to, size_t size) {
	if (getrandom(to, size, 0) < 0)
		abort();
}

uint32_t arc4random(void) {
	uint32_t number;
	arc4random_buf(&number, sizeof number);
	return number;
}

uint32_t arc4random_uniform(uint32_t bound) {
	if (bound < 2)
		return 0;
	// The lowest numbers would make some remainders likelier than others.
	uint32_t number;
	while ((number = arc4random()) < -bound % bound) {}
	return number % bound;
}
