#include <stdbool.h>

long getgrnam(const char *), a64l(const char *);
char *l64a(long);

bool own_definitions_win(void) { return getgrnam("root") == 1 && a64l("z") == 2 && *l64a(2) == '0'; }
