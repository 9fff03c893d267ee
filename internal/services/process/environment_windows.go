//go:build amd64 || arm64

package process

import (
	"os"
	"path/filepath"

	"github.com/rustgo/rustgo/internal/services/errno"
)

// unsetVariable answers for a variable that the environment lacks. Code for Unix learns from these
// where things are.
func unsetVariable(name string) (string, error) {
	switch name {
	case "TMPDIR":
		return filepath.ToSlash(os.TempDir()), nil
	case "HOME":
		home, err := os.UserHomeDir()
		return filepath.ToSlash(home), err
	case "SSL_CERT_FILE":
		// A folder that the user names takes the place of the system's roots, as it does on Linux.
		if os.Getenv("SSL_CERT_DIR") == "" {
			return rootsFile(), nil
		}
	}
	return "", errno.ENOENT
}
