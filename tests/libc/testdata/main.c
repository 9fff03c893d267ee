// Runs a case in an ordinary program: main NAME SEED ROUNDS. Without arguments, it answers each
// line of its input as share does.

#include "../rust/c/compared/case.h"

int main(int count, char **arguments) {
	if (count == 4)
		return fputs(run_case(arguments[1], strtoull(arguments[2], 0, 10), atoi(arguments[3])), stdout) < 0;
	for (char line[4096]; scanf(" %4095[^\n]", line) == 1; fflush(stdout))
		printf("%ld\n", share(line));
}
