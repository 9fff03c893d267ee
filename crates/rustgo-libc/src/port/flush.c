// Has `exit` flush the streams.

#include <stdio.h>
#include <stdlib.h>

// musl refers to this from whatever can fill a stream's buffer.
void __stdio_exit_needed(void) {}

static void flush(void) { fflush(0); }

// The first handler to be registered is the last to run.
__attribute__((constructor(101))) static void start(void) { atexit(flush); }
