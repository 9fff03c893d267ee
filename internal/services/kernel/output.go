package kernel

import (
	"os"

	"github.com/rustgo/rustgo/internal/services/errno"
)

// An output is a standard stream in a program without package files. The generator leaves that out
// only if an image can do nothing with a descriptor but write at its position.
type output struct {
	Unsupported
	// file is nil for the standard input.
	file *os.File
}

func standardOutput(number int) Descriptor {
	return &output{file: [...]*os.File{nil, os.Stdout, os.Stderr}[number]}
}

// Flags returns O_RDONLY or O_WRONLY.
func (o *output) Flags() (int, error) {
	if o.file == nil {
		return 0, nil
	}
	return 1, nil
}

// outputPiece is the most that is copied at a time.
const outputPiece = 1 << 20

// Write goes on until the system has taken all, as a write to a blocking pipe does.
func (o *output) Write(from Buffer, offset int64) (int64, error) {
	switch {
	case o.file == nil:
		return 0, errno.EBADF
	case offset >= 0:
		return 0, errno.ENOSYS
	}
	return from.Drain(o.write)
}

func (o *output) write(address, size uint64) (done int64, err error) {
	piece := make([]byte, min(size, outputPiece))
	for {
		piece = piece[:min(size-uint64(done), outputPiece)]
		CopyIn(piece, address+uint64(done))
		n, err := o.file.Write(piece)
		if done += int64(n); err != nil && done == 0 {
			return 0, err
		} else if err != nil || done == int64(size) {
			return done, nil
		}
	}
}
