// What stat and its kin expand to before glibc 2.33. There is only one version of the structure.

#include <sys/stat.h>

int __xstat(int version, const char *path, struct stat *out) { return stat(path, out); }
int __lxstat(int version, const char *path, struct stat *out) { return lstat(path, out); }
int __fxstat(int version, int fd, struct stat *out) { return fstat(fd, out); }
int __fxstatat(int version, int fd, const char *path, struct stat *out, int flags) { return fstatat(fd, path, out, flags); }

weak_alias(__xstat, __xstat64);
weak_alias(__lxstat, __lxstat64);
weak_alias(__fxstat, __fxstat64);
weak_alias(__fxstatat, __fxstatat64);
