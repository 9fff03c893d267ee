// The program's name, for messages.

#include <string.h>

char *__progname = "";
char *program_invocation_name = "";
weak_alias(__progname, program_invocation_short_name);

__attribute__((constructor(101))) static void start(int count, char **arguments) {
	if (count > 0) {
		char *slash = strrchr(arguments[0], '/');
		program_invocation_name = arguments[0];
		__progname = slash ? slash + 1 : arguments[0];
	}
}
