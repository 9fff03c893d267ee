package call

import "sync"

// The number of words that Go and C pass in registers.
const registerWords, cRegisterWords = 9, 6

func cpuid(leaf uint32) (a, b, c, d uint32)

// savedState returns which registers the OS saves. It needs OSXSAVE.
func savedState() uint32

// cpuLevel returns the x86-64 level, 1 to 4, that the CPU and the OS support.
// It is looked up once, as a hypervisor makes CPUID slow.
var cpuLevel = sync.OnceValue(func() int {
	has := func(word uint32, bits ...int) bool {
		for _, bit := range bits {
			if word>>bit&1 == 0 {
				return false
			}
		}
		return true
	}
	leaves, _, _, _ := cpuid(0)
	_, _, basic, _ := cpuid(1)
	_, _, extended, _ := cpuid(0x80000001)
	// SSE3, SSSE3, CMPXCHG16B, SSE4.1, SSE4.2, POPCNT; LAHF.
	if !has(basic, 0, 9, 13, 19, 20, 23) || !has(extended, 0) {
		return 1
	}
	// FMA, MOVBE, OSXSAVE, AVX, F16C; LZCNT.
	if leaves < 7 || !has(basic, 12, 22, 27, 28, 29) || !has(extended, 5) {
		return 2
	}
	_, structured, _, _ := cpuid(7)
	// BMI1, AVX2, BMI2; XMM and YMM state.
	if !has(structured, 3, 5, 8) || !has(savedState(), 1, 2) {
		return 2
	}
	// AVX-512 F, DQ, CD, BW and VL; mask and ZMM state.
	if !has(structured, 16, 17, 28, 30, 31) || !has(savedState(), 5, 6, 7) {
		return 3
	}
	return 4
})
