package recipes

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// redb asks for its locks by the system call's number. Were that refused, it would take another
// kind, which a native program does not see.
func TestAnOpenDatabaseHasItsRecordLock(t *testing.T) {
	path := filepath.Join(t.TempDir(), "db")
	newDatabase(t, path)
	file := must(os.Open(path))
	defer file.Close()
	lock := syscall.Flock_t{Type: syscall.F_WRLCK}
	is(t, syscall.FcntlFlock(file.Fd(), syscall.F_GETLK, &lock), nil)
	equal(t, lock.Type, syscall.F_WRLCK)
}
