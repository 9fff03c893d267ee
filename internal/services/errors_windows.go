//go:build amd64 || arm64

package services

import "syscall"

// windowsErrors gives bad names errLongName, the only way to ErrorKind::InvalidFilename.
var windowsErrors = [...]struct {
	native syscall.Errno
	linux  errno
}{
	{2, errNoEntry},         // ERROR_FILE_NOT_FOUND
	{3, errNoEntry},         // ERROR_PATH_NOT_FOUND
	{15, errNoEntry},        // ERROR_INVALID_DRIVE
	{53, errNoEntry},        // ERROR_BAD_NETPATH
	{67, errNoEntry},        // ERROR_BAD_NET_NAME
	{303, errNoEntry},       // ERROR_DELETE_PENDING
	{5, errAccess},          // ERROR_ACCESS_DENIED
	{1314, errPermission},   // ERROR_PRIVILEGE_NOT_HELD
	{80, errExists},         // ERROR_FILE_EXISTS
	{183, errExists},        // ERROR_ALREADY_EXISTS
	{267, errNotDirectory},  // ERROR_DIRECTORY
	{336, errIsDirectory},   // ERROR_DIRECTORY_NOT_SUPPORTED
	{145, errNotEmpty},      // ERROR_DIR_NOT_EMPTY
	{6, errBadFile},         // ERROR_INVALID_HANDLE
	{87, errInvalid},        // ERROR_INVALID_PARAMETER
	{131, errInvalid},       // ERROR_NEGATIVE_SEEK
	{4390, errInvalid},      // ERROR_NOT_A_REPARSE_POINT
	{123, errLongName},      // ERROR_INVALID_NAME
	{161, errLongName},      // ERROR_BAD_PATHNAME
	{206, errLongName},      // ERROR_FILENAME_EXCED_RANGE
	{109, errBrokenPipe},    // ERROR_BROKEN_PIPE
	{232, errBrokenPipe},    // ERROR_NO_DATA
	{112, errNoSpace},       // ERROR_DISK_FULL
	{39, errNoSpace},        // ERROR_HANDLE_DISK_FULL
	{1295, errQuota},        // ERROR_DISK_QUOTA_EXCEEDED
	{223, errTooLarge},      // ERROR_FILE_TOO_LARGE
	{8, errNoMemory},        // ERROR_NOT_ENOUGH_MEMORY
	{14, errNoMemory},       // ERROR_OUTOFMEMORY
	{19, errReadOnly},       // ERROR_WRITE_PROTECT
	{32, errBusy},           // ERROR_SHARING_VIOLATION
	{170, errBusy},          // ERROR_BUSY
	{33, errAgain},          // ERROR_LOCK_VIOLATION
	{1131, errDeadlock},     // ERROR_POSSIBLE_DEADLOCK
	{17, errCrossDevice},    // ERROR_NOT_SAME_DEVICE
	{1142, errTooManyLinks}, // ERROR_TOO_MANY_LINKS
	{4, errTooManyFiles},    // ERROR_TOO_MANY_OPEN_FILES
	{132, errNotSeekable},   // ERROR_SEEK_ON_DEVICE
	{1921, errLoop},         // ERROR_CANT_RESOLVE_FILENAME
	{121, errTimedOut},      // ERROR_SEM_TIMEOUT
	{1460, errTimedOut},     // ERROR_TIMEOUT
}

func translate(native syscall.Errno) (errno, bool) {
	for _, pair := range windowsErrors {
		if pair.native == native {
			return pair.linux, true
		}
	}
	return translatePOSIX(native)
}
