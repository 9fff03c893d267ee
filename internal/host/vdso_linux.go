//go:build amd64 || arm64

package host

import (
	"runtime"
	"strings"
	"unsafe"

	"github.com/rustgo/rustgo/internal/goruntime"
)

const tagVDSO = 33 // AT_SYSINFO_EHDR

// vdsoClock is the vDSO's clock_gettime, or 0 to make the system call.
var vdsoClock uintptr

// signalOffset is goruntime.Layout.Signal, for the clock on arm64.
var signalOffset uintptr

func prepare() {
	name := "__vdso_clock_gettime"
	if runtime.GOARCH == "arm64" {
		name = "__kernel_clock_gettime"
		if signalOffset = goruntime.Layout.Signal; signalOffset == 0 {
			return
		}
	}
	if goruntime.Forced("vdso") {
		return
	}
	for auxv := goruntime.Auxv(); len(auxv) >= 2; auxv = auxv[2:] {
		if auxv[0] == tagVDSO && auxv[1] != 0 {
			vdsoClock = lookUp(*(*unsafe.Pointer)(unsafe.Pointer(&auxv[1])), name)
		}
	}
}

// read returns the value at an offset into the vDSO, which the kernel maps
// whole and never changes.
func read[T any](image unsafe.Pointer, offset uintptr) T {
	return *(*T)(unsafe.Add(image, offset))
}

// lookUp returns the address of a function in the vDSO, or 0. It reads the
// section table itself because debug/elf would add a decompressor and a DWARF
// reader to every importer.
func lookUp(image unsafe.Pointer, name string) uintptr {
	const dynamicSymbols, globalFunction = 11, 0x12
	type section struct {
		_, kind              uint32
		_, address, at, size uintptr
		link, _              uint32
		_, _                 uintptr
	}
	type symbol struct {
		name     uint32
		info, _  uint8
		section  uint16
		value, _ uintptr
	}
	if read[[5]byte](image, 0) != [5]byte{0x7f, 'E', 'L', 'F', 2} {
		return 0
	}
	sections := unsafe.Slice((*section)(unsafe.Add(image, read[uintptr](image, 40))), read[uint16](image, 60))
	for _, table := range sections {
		if table.kind != dynamicSymbols {
			continue
		}
		names := sections[table.link]
		text := unsafe.String((*byte)(unsafe.Add(image, names.at)), names.size)
		for _, s := range unsafe.Slice((*symbol)(unsafe.Add(image, table.at)), table.size/unsafe.Sizeof(symbol{})) {
			if s.info == globalFunction && int(s.section) < len(sections) && strings.HasPrefix(text[s.name:], name+"\x00") {
				home := sections[s.section]
				return uintptr(image) + home.at + s.value - home.address
			}
		}
	}
	return 0
}
