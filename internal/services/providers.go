//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package services

// Every image has the services of these packages.
import (
	_ "github.com/rustgo/rustgo/internal/services/files"
	_ "github.com/rustgo/rustgo/internal/services/mapping"
	_ "github.com/rustgo/rustgo/internal/services/poll"
	_ "github.com/rustgo/rustgo/internal/services/process"
)
