// Runs a case in an ordinary program: main NAME SEED ROUNDS.

#include "../rust/c/compared/case.h"

int main(int count, char **arguments) {
	return count != 4 || fputs(run_case(arguments[1], strtoull(arguments[2], 0, 10), atoi(arguments[3])), stdout) < 0;
}
