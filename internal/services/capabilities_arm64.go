//go:build darwin || freebsd || windows

package services

import "golang.org/x/sys/cpu"

// capabilities returns the AT_HWCAP and AT_HWCAP2 that Linux would give. It
// leaves out reading the identification registers, and SVE, which need the
// kernel's help.
func capabilities() (words args) {
	c := &cpu.ARM64
	for bit, has := range [...]bool{
		0: true, 1: true, 3: c.HasAES, 4: c.HasPMULL, 5: c.HasSHA1, 6: c.HasSHA2, 7: c.HasCRC32,
		8: c.HasATOMICS, 9: c.HasFPHP, 10: c.HasASIMDHP, 12: c.HasASIMDRDM, 13: c.HasJSCVT,
		14: c.HasFCMA, 15: c.HasLRCPC, 16: c.HasDCPOP, 17: c.HasSHA3, 18: c.HasSM3, 19: c.HasSM4,
		20: c.HasASIMDDP, 21: c.HasSHA512, 23: c.HasASIMDFHM, 24: c.HasDIT, 64 + 13: c.HasI8MM,
	} {
		if has {
			words[bit/64] |= 1 << (bit % 64)
		}
	}
	return words
}
