//go:build amd64 || arm64

package services

// Here every image needs this one too: it knows consoles, and how Rust sees the working directory.
import _ "github.com/rustgo/rustgo/internal/services/files"
