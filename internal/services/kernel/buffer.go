package kernel

import (
	"runtime"
	"unsafe"
)

// maxTransfer is the most that Linux reads or writes at a time. Every system takes that much.
const maxTransfer = 0x7fff_f000

// A Buffer is the caller's memory for one read or write. See Call for what may be done with it.
type Buffer struct {
	Address, Size uint64
	// Many makes Address that of an array of iovecs, and Size their number.
	Many bool
}

// A Transfer reads or writes one piece of memory, and returns the number of bytes.
type Transfer func(address, size uint64) (int64, error)

// Fill runs read once, on the buffer itself or, if that has many parts, on memory that is then
// copied to them.
func (b Buffer) Fill(read Transfer) (int64, error) {
	if !b.Many {
		return read(b.Address, b.Size)
	}
	return b.joined(func(all []byte, address uint64) (int64, error) {
		n, err := read(address, uint64(len(all)))
		if err == nil {
			b.share(all[:n], func(part []byte, address uint64) { CopyOut(address, part) })
		}
		return n, err
	})
}

// Drain runs write once, on the buffer itself or, if that has many parts, on a copy of them.
func (b Buffer) Drain(write Transfer) (int64, error) {
	if !b.Many {
		return write(b.Address, b.Size)
	}
	return b.joined(func(all []byte, address uint64) (int64, error) {
		b.share(all, CopyIn)
		return write(address, uint64(len(all)))
	})
}

func (b Buffer) part(i uint64) (address, size uint64) {
	iovec := Load[[2]uint64](b.Address + 16*i)
	return iovec[0], iovec[1]
}

// Total returns the number of bytes that one transfer can take.
func (b Buffer) Total() (total uint64) {
	if !b.Many {
		return b.Size
	}
	for i := range b.Size {
		_, size := b.part(i)
		total += min(size, maxTransfer-total)
	}
	return total
}

// Limited returns the buffer, or only its start if its parts are too large for one transfer. Linux
// makes a short transfer then, and other systems refuse.
func (b Buffer) Limited() Buffer {
	if !b.Many || b.Total() < maxTransfer {
		return b
	}
	for i := uint64(0); ; i++ {
		if address, size := b.part(i); size > 0 {
			return Buffer{Address: address, Size: min(size, maxTransfer)}
		}
	}
}

// share gives each part's address the bytes of all that belong to it.
func (b Buffer) share(all []byte, move func(part []byte, address uint64)) {
	for i := range b.Size {
		address, size := b.part(i)
		size = min(size, uint64(len(all)))
		move(all[:size], address)
		all = all[size:]
	}
}

// joined lends memory as large as all the parts, which stays put and is aligned as O_DIRECT needs.
func (b Buffer) joined(use func(all []byte, address uint64) (int64, error)) (int64, error) {
	const alignment = 4096
	total := b.Total()
	memory := make([]byte, total+alignment)
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pinner.Pin(&memory[0])
	address := uint64(uintptr(unsafe.Pointer(&memory[0])))
	skip := -address % alignment
	return use(memory[skip:][:total], address+skip)
}
