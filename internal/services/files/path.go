//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package files

import (
	"os"
	"runtime"
	"strconv"
	"strings"

	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
)

// pathOf returns argument i as this system needs it.
func pathOf(c kernel.Call, i int) (string, error) { return systemPath(c.Text(i)) }

func systemPath(path string) (string, error) {
	switch {
	case path == "":
		return "", errno.ENOENT
	case runtime.GOOS != "windows":
		return renumbered(path)
	}
	if path = fromLastDrive(path); belongsToLinux(path) {
		return "", errno.ENOENT
	}
	return path, nil
}

// fromLastDrive starts a path anew at its last drive, on Windows. The image's Path takes C:/b for a
// relative path, and so joins it to another as C:/a/C:/b. A file URL, or C that makes a path
// absolute, gives /C:/b.
func fromLastDrive(path string) string {
	for at := len(path) - 3; at > 0 && runtime.GOOS == "windows"; at-- {
		if path[at-1] == '/' && path[at+1] == ':' && os.IsPathSeparator(path[at+2]) && !isDevicePrefix(path[:at]) {
			return path[at:]
		}
	}
	return path
}

// isDevicePrefix reports //?/ and its like, which Windows itself allows before a drive.
func isDevicePrefix(prefix string) bool {
	prefix = strings.ReplaceAll(prefix, `\`, "/")
	return prefix == "//?/" || prefix == "//./" || prefix == "/??/"
}

// belongsToLinux reports a path whose contents crates trust unasked: root certificates, name servers,
// random bytes. On Windows it would be in the current drive's root, where any user can make folders.
func belongsToLinux(path string) bool {
	for _, top := range [...]string{
		"/etc", "/usr", "/proc", "/sys", "/boot", "/opt/etc", "/var/ssl", "/data/data", "/dev/random", "/dev/urandom",
	} {
		if rest, ok := strings.CutPrefix(path, top); ok && (rest == "" || rest[0] == '/') {
			return true
		}
	}
	return false
}

// renumbered puts the system's number into a path that names one of Rust's descriptors. A number that
// Rust is not using stays, since a shell or Go may have passed that path in.
func renumbered(path string) (string, error) {
	for _, folder := range [...]string{"/dev/fd/", "/proc/self/fd/", "/proc/self/fdinfo/", "/proc/thread-self/fd/"} {
		rest, ok := strings.CutPrefix(path, folder)
		if !ok {
			continue
		}
		digits, _, _ := strings.Cut(rest, "/")
		number, err := strconv.Atoi(digits)
		if err != nil {
			break
		}
		f, err := fileOf(number)
		if err == errno.EBADF {
			break
		} else if err != nil {
			return "", errno.ENXIO // a socket or a pipe
		}
		err = f.control(func(native uintptr) error {
			path = folder + strconv.Itoa(int(native)) + rest[len(digits):]
			return nil
		})
		return path, err
	}
	return path, nil
}
