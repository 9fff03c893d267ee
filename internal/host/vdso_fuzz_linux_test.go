//go:build amd64 || arm64

package host

import (
	"debug/elf"
	"encoding/binary"
	"strings"
	"testing"
	"unsafe"
)

// image is a global, so that it is on the heap and stays in place.
var image []byte

// The reader trusts the kernel, so this makes valid images, with any symbols and layout.
func FuzzLookUp(f *testing.F) {
	f.Add("clock_gettime64 clock clock_gettime x", "clock_gettime", uint64(0), uint64(0xffffffffff700000))
	f.Add("a a", "a", uint64(1), uint64(0))
	f.Add("ab", "b", uint64(0), uint64(0))
	f.Fuzz(func(t *testing.T, list, wanted string, notFunctions, base uint64) {
		if strings.Contains(list+wanted, "\x00") {
			return
		}
		const code = 0x800
		text, symbols, want := "\x00", []elf.Sym64{{}}, uintptr(0)
		for i, name := range strings.Fields(list) {
			kind := elf.STT_FUNC
			if notFunctions>>(i%64)&1 != 0 {
				kind = elf.STT_OBJECT
			} else if name == wanted && want == 0 {
				want = code + uintptr(i)
			}
			symbols = append(symbols, elf.Sym64{Name: uint32(len(text)), Info: elf.ST_INFO(elf.STB_GLOBAL, kind),
				Shndx: 1, Value: base + code + uint64(i)})
			text += name + "\x00"
		}
		const symbolsAt = 64 + 4*64
		size := uint64(binary.Size(symbols))
		image = nil
		for _, part := range []any{
			elf.Header64{Ident: [16]byte{0x7f, 'E', 'L', 'F', 2}, Shoff: 64, Shnum: 4},
			[]elf.Section64{
				{},
				{Type: uint32(elf.SHT_PROGBITS), Addr: base + code, Off: code},
				{Type: uint32(elf.SHT_DYNSYM), Off: symbolsAt, Size: size, Link: 3},
				{Type: uint32(elf.SHT_STRTAB), Off: symbolsAt + size, Size: uint64(len(text))},
			},
			symbols,
			[]byte(text),
		} {
			image, _ = binary.Append(image, binary.LittleEndian, part)
		}
		start := unsafe.Pointer(&image[0])
		if want != 0 {
			want += uintptr(start)
		}
		if got := lookUp(start, wanted); got != want {
			t.Errorf("got %#x, want %#x", got, want)
		}
	})
}
