// Adds REG_STARTEND, with which the text is a range that need not end in a NUL.

#define regexec musl_regexec
#include "regex/regexec.c"
#undef regexec

enum { start_end = 4 };

int regexec(const regex_t *restrict pattern, const char *restrict text, size_t count, regmatch_t groups[restrict], int flags) {
	if (!(flags & start_end))
		return musl_regexec(pattern, text, count, groups, flags);
	int options = ((tre_tnfa_t *)pattern->TRE_REGEX_T_FIELD)->cflags, start = groups[0].rm_so;
	if (start > 0)
		flags = options & REG_NEWLINE && text[start - 1] == '\n' ? flags & ~REG_NOTBOL : flags | REG_NOTBOL;
	char *range = strndup(text + start, groups[0].rm_eo - start);
	int error = range ? musl_regexec(pattern, range, count, groups, flags & ~start_end) : REG_ESPACE;
	free(range);
	for (size_t i = 0; i < count && !error && !(options & REG_NOSUB); i++)
		if (groups[i].rm_so >= 0)
			groups[i].rm_so += start, groups[i].rm_eo += start;
	return error;
}
