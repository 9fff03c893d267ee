// Answers each line of SQL as Database.Run does, with the system's own build of SQLite.
#include <stdio.h>
#include <string.h>

#include "sqlite3.h"

// Keeps the last row, which is all that the tests ask for.
static int keep(void *answer, int count, char **values, char **names) {
	*(char *)answer = 0;
	for (int i = 0; i < count; i++) {
		sprintf((char *)answer + strlen(answer), i ? " %.100s" : "%.100s", values[i]);
	}
	return 0;
}

int main(int count, char **arguments) {
	sqlite3 *database;
	if (count != 2 || sqlite3_open(arguments[1], &database) != SQLITE_OK) {
		return 1;
	}
	sqlite3_busy_timeout(database, 60000);
	for (char line[1000]; fgets(line, sizeof line, stdin); fflush(stdout)) {
		char answer[1000] = "";
		if (sqlite3_exec(database, line, keep, answer, NULL) == SQLITE_OK) {
			puts(answer);
		} else {
			printf("error %d: %s\n", sqlite3_extended_errcode(database), sqlite3_errmsg(database));
		}
	}
	return sqlite3_close(database);
}
