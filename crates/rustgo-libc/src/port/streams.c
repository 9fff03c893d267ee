// The standard streams. Unlike musl's, they have locks from the start.

#include "stdio_impl.h"

#undef stdin
#undef stdout
#undef stderr

#define STREAM(number, size, ...) { \
	.fd = number, .buf = (unsigned char[UNGET + size]){0} + UNGET, .buf_size = size, \
	.read = __stdio_read, .write = __stdio_write, .seek = __stdio_seek, .close = __stdio_close, __VA_ARGS__}

FILE __stdin_FILE = STREAM(0, 4096, .flags = F_PERM | F_NOWR, .lbf = EOF);
// Even a file gets each line at once, as it does from Rust: a Go program ends without flushing.
FILE __stdout_FILE = STREAM(1, 4096, .flags = F_PERM | F_NORD, .lbf = '\n');
FILE __stderr_FILE = STREAM(2, 0, .flags = F_PERM | F_NORD, .lbf = EOF);

FILE *const stdin = &__stdin_FILE;
FILE *const stdout = &__stdout_FILE;
FILE *const stderr = &__stderr_FILE;

// fflush(NULL) finds them here.
FILE *volatile __stdout_used = &__stdout_FILE;
FILE *volatile __stderr_used = &__stderr_FILE;
