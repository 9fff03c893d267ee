// musl's always uses /tmp, which Windows lacks.

#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

FILE *tmpfile(void) {
	const char *folder = getenv("TMPDIR");
	char *path;
	if (asprintf(&path, "%s/tmpfile_XXXXXX", folder && *folder ? folder : "/tmp") < 0)
		return 0;
	int fd = mkstemp(path);
	FILE *file = 0;
	if (fd >= 0) {
		unlink(path);
		if (!(file = fdopen(fd, "w+")))
			close(fd);
	}
	free(path);
	return file;
}
