#define _FILE_OFFSET_BITS 64
#include "case.h"
#include <unistd.h>

// Mixes reads, writes and seeks. The unlocked forms are macros that reach into a FILE.
static void exercise(FILE *file) {
	char text[6000];
	for (int step = 0; step < 12; step++) {
		int result = 0;
		size_t size = below(4) ? 20 : sizeof text - 1;
		*text = 0;
		switch (below(8)) {
		case 0: result = fputs(draw_text(text, size, "abc \n"), file) >= 0; break;
		case 1: result = fprintf(file, "%d\n", below(1000)); break;
		case 2: for (int i = 0; i < size; i++) result += putc_unlocked('0' + i % 10, file); break;
		case 3: text[result = fread(text, 1, size, file)] = 0; break;
		case 4: result = !fgets(text, size, file); break;
		case 5: for (int c; size-- && (c = getc_unlocked(file)) != EOF;) result += c; break;
		case 6: if ((result = fgetc(file)) != EOF) ungetc(result, file); break;
		default: fseeko(file, 0, SEEK_END), result = fseeko(file, below(ftello(file) + 1), SEEK_SET);
		}
		say("%d %ld %d %d %.12s", result, ftell(file), !!feof_unlocked(file), !!ferror_unlocked(file), strtok(text, "\n") ?: "");
		fseek(file, 0, SEEK_CUR);
	}
}

void files(void) {
	FILE *file = tmpfile();
	setvbuf(file, 0, (int[]){_IOFBF, _IOLBF}[below(2)], 0);
	exercise(file);
	say("%d", fclose(file));

	char path[PATH_MAX], *line = 0;
	size_t size;
	fpos_t start;
	snprintf(path, sizeof path, "%s/libc_XXXXXX", getenv("TMPDIR") ?: "/tmp");
	file = fdopen(mkstemp(path), "w");
	fputs("one\n", file);
	int result = fgetc(file);
	say("%d %d", result, !!ferror(file));
	file = freopen(path, "a+", file);
	fgetpos(file, &start);
	fprintf(file, "two %u", below(100));
	say("%d", fflush(0));
	for (rewind(file); getline(&line, &size, file) > 0;)
		say("%s", strtok(line, "\n"));
	free(line);
	fclose(file);
	file = fopen(path, "wx");
	say("%d %d", !file, errno);
	say("%d", remove(path));
	file = fopen(path, "r");
	say("%d %m", !file);
}

void memory_streams(void) {
	char text[40], word[8], *all;
	size_t size;
	draw_text(stpcpy(text, "x"), 30, "ab \n");
	FILE *in = fmemopen(text, strlen(text), "r"), *out = open_memstream(&all, &size);
	while (fscanf(in, "%7s", word) == 1)
		fprintf(out, "<%s>", word);
	fclose(in);
	fclose(out);
	say("%zu %s", size, all);
	free(all);
}
