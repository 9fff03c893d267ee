//go:build (darwin || freebsd) && (amd64 || arm64)

package native

// Quick is Long for a call that never waits, and takes little time.
//
//go:uintptrescapes
func Quick(function, a, b, c, d, e, f uintptr) (uintptr, error) {
	return Long(function, a, b, c, d, e, f)
}
