// Gives files buffers as large as glibc's. musl's 1 KiB would take four times the call-outs.

#include "stdio_impl.h"

#undef BUFSIZ
#define BUFSIZ 4096
#include "stdio/__fdopen.c"
