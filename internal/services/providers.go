//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package services

// Every image has the services of this package. Those of the others come with rt/system and rt/network.
import _ "github.com/rustgo/rustgo/internal/services/process"
