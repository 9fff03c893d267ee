//go:build amd64 || arm64

package process

import "github.com/rustgo/rustgo/internal/services/native"

var isProcessorFeaturePresent = native.Kernel32.NewProc("IsProcessorFeaturePresent")

// capabilities returns the AT_HWCAP of arm64 Linux for what Windows reports.
func capabilities() [6]uint64 {
	words := [6]uint64{1<<0 | 1<<1} // FP, ASIMD
	for feature, bits := range map[uintptr]uint64{
		30: 1<<3 | 1<<4 | 1<<5 | 1<<6, // AES, PMULL, SHA1, SHA2
		31: 1 << 7,                    // CRC32
		34: 1 << 8,                    // ATOMICS
		43: 1 << 20,                   // ASIMDDP
	} {
		if present, _, _ := isProcessorFeaturePresent.Call(feature); uint32(present) != 0 {
			words[0] |= bits
		}
	}
	return words
}
