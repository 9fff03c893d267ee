//go:build !amd64

package call

// The number of words that Go and C pass in registers on arm64.
const registerWords, cRegisterWords = 16, 8

// cpuLevel returns 1: only amd64 has levels.
func cpuLevel() int { return 1 }
