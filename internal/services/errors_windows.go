package services

import (
	"syscall"

	"golang.org/x/sys/windows"
)

func translate(native syscall.Errno) (errno, bool) {
	switch native {
	case windows.ERROR_FILE_NOT_FOUND, windows.ERROR_PATH_NOT_FOUND, windows.ERROR_INVALID_DRIVE,
		windows.ERROR_BAD_NETPATH, windows.ERROR_BAD_NET_NAME, windows.ERROR_DELETE_PENDING:
		return errNoEntry, true
	case windows.ERROR_ACCESS_DENIED:
		return errAccess, true
	case windows.ERROR_PRIVILEGE_NOT_HELD:
		return errPermission, true
	case windows.ERROR_FILE_EXISTS, windows.ERROR_ALREADY_EXISTS:
		return errExists, true
	case windows.ERROR_DIRECTORY:
		return errNotDirectory, true
	case windows.ERROR_DIRECTORY_NOT_SUPPORTED:
		return errIsDirectory, true
	case windows.ERROR_DIR_NOT_EMPTY:
		return errNotEmpty, true
	case windows.ERROR_INVALID_HANDLE:
		return errBadFile, true
	case windows.ERROR_INVALID_PARAMETER, windows.ERROR_NEGATIVE_SEEK, windows.ERROR_NOT_A_REPARSE_POINT:
		return errInvalid, true
	case windows.ERROR_INVALID_NAME, windows.ERROR_BAD_PATHNAME, windows.ERROR_FILENAME_EXCED_RANGE:
		return errLongName, true // the only way to ErrorKind::InvalidFilename
	case windows.ERROR_BROKEN_PIPE, windows.ERROR_NO_DATA:
		return errBrokenPipe, true
	case windows.ERROR_DISK_FULL, windows.ERROR_HANDLE_DISK_FULL:
		return errNoSpace, true
	case windows.ERROR_DISK_QUOTA_EXCEEDED:
		return errQuota, true
	case windows.ERROR_FILE_TOO_LARGE:
		return errTooLarge, true
	case windows.ERROR_NOT_ENOUGH_MEMORY, windows.ERROR_OUTOFMEMORY:
		return errNoMemory, true
	case windows.ERROR_WRITE_PROTECT:
		return errReadOnly, true
	case windows.ERROR_SHARING_VIOLATION, windows.ERROR_BUSY:
		return errBusy, true
	case windows.ERROR_LOCK_VIOLATION:
		return errAgain, true
	case windows.ERROR_POSSIBLE_DEADLOCK:
		return errDeadlock, true
	case windows.ERROR_NOT_SAME_DEVICE:
		return errCrossDevice, true
	case windows.ERROR_TOO_MANY_LINKS:
		return errTooManyLinks, true
	case windows.ERROR_TOO_MANY_OPEN_FILES:
		return errTooManyFiles, true
	case windows.ERROR_SEEK_ON_DEVICE:
		return errNotSeekable, true
	case windows.ERROR_CANT_RESOLVE_FILENAME:
		return errLoop, true
	case windows.ERROR_SEM_TIMEOUT, windows.ERROR_TIMEOUT:
		return errTimedOut, true
	}
	return translatePOSIX(native)
}
