//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package errno

import (
	"errors"
	"runtime"
	"syscall"
)

type pair struct {
	native syscall.Errno
	linux  Errno
}

// posix has the numbers that Go's syscall package names everywhere, and makes up on Windows.
var posix = [...]pair{
	{syscall.EPERM, EPERM},
	{syscall.ENOENT, ENOENT},
	{syscall.ESRCH, ESRCH},
	{syscall.EINTR, EINTR},
	{syscall.EIO, EIO},
	{syscall.ENXIO, ENXIO},
	{syscall.E2BIG, E2BIG},
	{syscall.EBADF, EBADF},
	{syscall.EAGAIN, EAGAIN},
	{syscall.ENOMEM, ENOMEM},
	{syscall.EACCES, EACCES},
	{syscall.EFAULT, EFAULT},
	{syscall.EBUSY, EBUSY},
	{syscall.EEXIST, EEXIST},
	{syscall.EXDEV, EXDEV},
	{syscall.ENODEV, ENODEV},
	{syscall.ENOTDIR, ENOTDIR},
	{syscall.EISDIR, EISDIR},
	{syscall.EINVAL, EINVAL},
	{syscall.ENFILE, ENFILE},
	{syscall.EMFILE, EMFILE},
	{syscall.ENOTTY, ENOTTY},
	{syscall.ETXTBSY, ETXTBSY},
	{syscall.EFBIG, EFBIG},
	{syscall.ENOSPC, ENOSPC},
	{syscall.ESPIPE, ESPIPE},
	{syscall.EROFS, EROFS},
	{syscall.EMLINK, EMLINK},
	{syscall.EPIPE, EPIPE},
	{syscall.EDOM, EDOM},
	{syscall.ERANGE, ERANGE},
	{syscall.EDEADLK, EDEADLK},
	{syscall.ENAMETOOLONG, ENAMETOOLONG},
	{syscall.ENOLCK, ENOLCK},
	{syscall.ENOSYS, ENOSYS},
	{syscall.ENOTEMPTY, ENOTEMPTY},
	{syscall.ELOOP, ELOOP},
	{syscall.EOVERFLOW, EOVERFLOW},
	{syscall.EILSEQ, EILSEQ},
	{syscall.ENOTSOCK, ENOTSOCK},
	{syscall.EDESTADDRREQ, EDESTADDRREQ},
	{syscall.EMSGSIZE, EMSGSIZE},
	{syscall.EPROTOTYPE, EPROTOTYPE},
	{syscall.ENOPROTOOPT, ENOPROTOOPT},
	{syscall.EPROTONOSUPPORT, EPROTONOSUPPORT},
	{syscall.ESOCKTNOSUPPORT, ESOCKTNOSUPPORT},
	{syscall.EOPNOTSUPP, EOPNOTSUPP},
	{syscall.EAFNOSUPPORT, EAFNOSUPPORT},
	{syscall.EADDRINUSE, EADDRINUSE},
	{syscall.EADDRNOTAVAIL, EADDRNOTAVAIL},
	{syscall.ENETDOWN, ENETDOWN},
	{syscall.ENETUNREACH, ENETUNREACH},
	{syscall.ENETRESET, ENETRESET},
	{syscall.ECONNABORTED, ECONNABORTED},
	{syscall.ECONNRESET, ECONNRESET},
	{syscall.ENOBUFS, ENOBUFS},
	{syscall.EISCONN, EISCONN},
	{syscall.ENOTCONN, ENOTCONN},
	{syscall.ETIMEDOUT, ETIMEDOUT},
	{syscall.ECONNREFUSED, ECONNREFUSED},
	{syscall.EHOSTDOWN, EHOSTDOWN},
	{syscall.EHOSTUNREACH, EHOSTUNREACH},
	{syscall.EALREADY, EALREADY},
	{syscall.EINPROGRESS, EINPROGRESS},
	{syscall.ESTALE, ESTALE},
	{syscall.EDQUOT, EDQUOT},
	{syscall.ENOTSUP, EOPNOTSUPP},
}

// ofSystem translates the running system's own number, if err holds one.
func ofSystem(err error) (Errno, bool) {
	var native syscall.Errno
	if !errors.As(err, &native) {
		return 0, false
	}
	if runtime.GOOS == "linux" {
		return Errno(native), true
	}
	for _, pairs := range [...][]pair{windows, posix[:]} {
		for _, p := range pairs {
			if p.native == native {
				return p.linux, true
			}
		}
	}
	return 0, false
}
