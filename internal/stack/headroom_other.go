//go:build !(linux && (amd64 || arm64))

package stack

// checkHeadroom leaves the refusal to the system, which by default has no limit on mappings.
func checkHeadroom(length uintptr) error { return nil }
