// <libgen.h> gives POSIX's basename this name, and leaves the plain one to <string.h>.

#include <features.h>
#include <libgen.h>

#undef weak_alias
#define weak_alias(target, name)
#define basename(path) __xpg_basename(path)
#include "misc/basename.c"
