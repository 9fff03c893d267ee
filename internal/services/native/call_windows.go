//go:build amd64 || arm64

package native

import "syscall"

// Kernel32 has the functions that package syscall lacks.
var Kernel32 = syscall.NewLazyDLL("kernel32.dll")

// Bool calls a function that returns a BOOL.
//
//go:uintptrescapes
func Bool(function *syscall.LazyProc, arguments ...uintptr) error {
	if ok, _, err := syscall.SyscallN(function.Addr(), arguments...); uint32(ok) == 0 {
		return err
	}
	return nil
}

// A FileID is the same for every handle of one file.
type FileID struct{ volume, high, low uint32 }

// Describe returns an open file's identity and size.
func Describe(handle uintptr) (FileID, int64, error) {
	var data syscall.ByHandleFileInformation
	err := syscall.GetFileInformationByHandle(syscall.Handle(handle), &data)
	return FileID{data.VolumeSerialNumber, data.FileIndexHigh, data.FileIndexLow}, int64(data.FileSizeHigh)<<32 | int64(data.FileSizeLow), err
}
