package std

import (
	"os"
	"path/filepath"
	"testing"
)

// Under Wine the current drive is Linux's root, so these are there.
func TestLinuxsOwnFoldersAreMissing(t *testing.T) {
	here, _ := os.Getwd()
	drive := filepath.VolumeName(here)
	for _, path := range []string{"/etc", "/etc/ssl/certs", "/usr/lib", "/sys"} {
		if found, err := HasFile(path); found || err != nil {
			t.Errorf("%s: %v, %v", path, found, err)
		}
		_, missing := os.Stat(drive + path)
		if found, err := HasFile(drive + path); found != (missing == nil) || err != nil {
			t.Errorf("%s: %v, %v", drive+path, found, err)
		}
	}
}
