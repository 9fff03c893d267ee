//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package services

import (
	"errors"
	"io/fs"
	"os"
	"strconv"
	"syscall"
)

// errno is a Linux error number.
type errno int

func (e errno) Error() string { return "Linux error " + strconv.Itoa(int(e)) }

const (
	errPermission   errno = 1
	errNoEntry      errno = 2
	errIO           errno = 5
	errBadFile      errno = 9
	errAgain        errno = 11
	errNoMemory     errno = 12
	errAccess       errno = 13
	errBusy         errno = 16
	errExists       errno = 17
	errCrossDevice  errno = 18
	errNotDirectory errno = 20
	errIsDirectory  errno = 21
	errInvalid      errno = 22
	errTooManyFiles errno = 24
	errNotTerminal  errno = 25
	errTooLarge     errno = 27
	errNoSpace      errno = 28
	errNotSeekable  errno = 29
	errReadOnly     errno = 30
	errTooManyLinks errno = 31
	errBrokenPipe   errno = 32
	errDeadlock     errno = 35
	errLongName     errno = 36
	errNoSys        errno = 38
	errNotEmpty     errno = 39
	errLoop         errno = 40
	errOverflow     errno = 75
	errUnsupported  errno = 95
	errTimedOut     errno = 110
	errStale        errno = 116
	errQuota        errno = 122
)

// linuxError returns the number from which std derives the right ErrorKind.
func linuxError(err error) errno {
	var number errno
	if errors.As(err, &number) {
		return number
	}
	var native syscall.Errno
	if errors.As(err, &native) {
		if number, ok := translate(native); ok {
			return number
		}
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return errNoEntry
	case errors.Is(err, fs.ErrExist):
		return errExists
	case errors.Is(err, fs.ErrPermission):
		return errAccess
	case errors.Is(err, fs.ErrClosed):
		return errBadFile
	case errors.Is(err, fs.ErrInvalid):
		return errInvalid
	case errors.Is(err, os.ErrDeadlineExceeded):
		return errTimedOut
	case errors.Is(err, errors.ErrUnsupported):
		return errUnsupported
	}
	return errIO
}

// translatePOSIX covers the numbers that Go's syscall package has everywhere,
// and that it makes up on Windows.
func translatePOSIX(native syscall.Errno) (errno, bool) {
	for _, pair := range [...]struct {
		native syscall.Errno
		linux  errno
	}{
		{syscall.EPERM, errPermission}, {syscall.ENOENT, errNoEntry}, {syscall.EINTR, 4},
		{syscall.ENXIO, 6}, {syscall.E2BIG, 7}, {syscall.EBADF, errBadFile}, {syscall.EAGAIN, errAgain},
		{syscall.ENOMEM, errNoMemory}, {syscall.EACCES, errAccess}, {syscall.EFAULT, 14},
		{syscall.EBUSY, errBusy}, {syscall.EEXIST, errExists}, {syscall.EXDEV, errCrossDevice},
		{syscall.ENODEV, 19}, {syscall.ENOTDIR, errNotDirectory}, {syscall.EISDIR, errIsDirectory},
		{syscall.EINVAL, errInvalid}, {syscall.ENFILE, 23}, {syscall.EMFILE, errTooManyFiles},
		{syscall.ENOTTY, errNotTerminal}, {syscall.ETXTBSY, 26}, {syscall.EFBIG, errTooLarge},
		{syscall.ENOSPC, errNoSpace}, {syscall.ESPIPE, errNotSeekable}, {syscall.EROFS, errReadOnly},
		{syscall.EMLINK, errTooManyLinks}, {syscall.EPIPE, errBrokenPipe}, {syscall.ERANGE, 34},
		{syscall.EDEADLK, errDeadlock}, {syscall.ENAMETOOLONG, errLongName}, {syscall.ENOLCK, 37},
		{syscall.ENOSYS, errNoSys}, {syscall.ENOTEMPTY, errNotEmpty}, {syscall.ELOOP, errLoop},
		{syscall.EOVERFLOW, errOverflow}, {syscall.ECONNRESET, 104}, {syscall.ETIMEDOUT, errTimedOut},
		{syscall.ESTALE, errStale}, {syscall.EDQUOT, errQuota},
	} {
		if pair.native == native {
			return pair.linux, true
		}
	}
	return 0, false
}
