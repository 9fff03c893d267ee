//go:build (linux || darwin || freebsd) && (amd64 || arm64)

package process

import "github.com/rustgo/rustgo/internal/services/errno"

// unsetVariable answers for a variable that the environment lacks.
func unsetVariable(string) (string, error) { return "", errno.ENOENT }
