//go:build amd64 || arm64

package files

import (
	"io"

	"github.com/rustgo/rustgo/internal/services/kernel"
)

// A stream's bytes are copied, since only Go knows whether its handle is a console's, which takes
// UTF-16, or is overlapped.

func (s *stream) read(to kernel.Buffer, offset int64) (int64, error) {
	const most = 1 << 20
	return to.Fill(func(address, size uint64) (_ int64, err error) {
		bytes, n := make([]byte, min(size, most)), 0
		if offset < 0 {
			n, err = s.os.Read(bytes)
		} else {
			n, err = s.os.ReadAt(bytes, offset)
		}
		kernel.CopyOut(address, bytes[:n])
		if n > 0 || err == io.EOF {
			err = nil
		}
		return int64(n), err
	})
}

func (s *stream) write(address, size uint64, offset int64) (_ int64, err error) {
	bytes, n := make([]byte, size), 0
	kernel.CopyIn(bytes, address)
	if offset < 0 {
		n, err = s.os.Write(bytes)
	} else {
		n, err = s.os.WriteAt(bytes, offset)
	}
	if n > 0 {
		err = nil
	}
	return int64(n), err
}
