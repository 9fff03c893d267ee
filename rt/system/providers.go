//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package system

// These provide the services.
import (
	_ "github.com/rustgo/rustgo/internal/services/files"
	_ "github.com/rustgo/rustgo/internal/services/mapping"
	_ "github.com/rustgo/rustgo/internal/services/poll"
)
