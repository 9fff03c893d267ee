//go:build (darwin || freebsd) && (amd64 || arm64)

package process

import "runtime"

// capabilities returns the AT_HWCAP of arm64 Linux for what every such machine has.
func capabilities() [6]uint64 {
	const (
		baseline = 1<<0 | 1<<1 // FP, ASIMD
		// AES, PMULL, SHA1, SHA2, CRC32, ATOMICS, FPHP and ASIMDHP; ASIMDRDM, JSCVT, FCMA,
		// LRCPC, DCPOP and SHA3; ASIMDDP; SHA512; ASIMDFHM.
		appleM1 = 0xff<<3 | 0x3f<<12 | 1<<20 | 1<<21 | 1<<23
	)
	if runtime.GOOS == "darwin" {
		return [6]uint64{baseline | appleM1}
	}
	return [6]uint64{baseline}
}
