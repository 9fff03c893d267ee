//go:build (linux || darwin || freebsd) && (amd64 || arm64)

package native

import "syscall"

// Uninterrupted repeats a call that one of the runtime's signals cut short.
func Uninterrupted(call func() error) error {
	for {
		if err := call(); err != syscall.EINTR {
			return err
		}
	}
}

// Long calls a function that returns a size or an address.
//
//go:uintptrescapes
func Long(function, a, b, c, d, e, f uintptr) (uintptr, error) {
	for {
		switch result, _, err := callLong(function, a, b, c, d, e, f); err {
		case 0:
			return result, nil
		case syscall.EINTR:
		default:
			return 0, err
		}
	}
}

// Int calls a function that returns an int. Of a variadic one, only c may be optional.
//
//go:uintptrescapes
func Int(function, a, b, c uintptr) (int, error) {
	for {
		switch result, _, err := callInt(function, a, b, c); err {
		case 0:
			return int(int32(result)), nil
		case syscall.EINTR:
		default:
			return 0, err
		}
	}
}
