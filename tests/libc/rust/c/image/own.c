// Only their names draw these out of the archive. The OS layer has the first. musl has the second,
// in one file with l64a.

long getgrnam(const char *name) { return 1; }
long a64l(const char *text) { return 2; }
