//go:build amd64 || arm64

package files

// See applyDirect.
const systemDirect, systemNoAccessTime = 0, unavailable

// Sync is F_FULLFSYNC in Go, as in Rust for macOS: fsync would leave the data in the drive's cache.
func (f *file) Sync(bool) error { return f.os.Sync() }
