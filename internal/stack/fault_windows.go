//go:build amd64 || arm64

package stack

import "syscall"

const (
	guardPageViolation = 0x80000001
	accessViolation    = 0xc0000005
	inPageError        = 0xc0000006
)

// fatalExceptions are the processor's faults. Exceptions that software raises,
// as C++ and OutputDebugString do, are left to their own handlers.
var fatalExceptions = [...]struct {
	code uint32
	text string
}{
	{accessViolation, "access violation"},
	{guardPageViolation, "guard page violation"},
	{inPageError, "in-page error"},
	{0x80000002, "misaligned access"},
	{0x80000003, "breakpoint"},
	{0xc000001d, "illegal instruction"},
	{0xc000008e, "floating-point division by zero"},
	{0xc0000094, "integer division by zero"},
	{0xc0000095, "integer overflow"},
	{0xc0000096, "privileged instruction"},
	{0xc00000fd, "stack overflow"},
}

// fatalCodes holds their codes and a final 0, for the handler.
var fatalCodes [len(fatalExceptions) + 1]uint32

// reportCallback is report as a C function: see InSyscallN.
//
//lint:ignore U1000 used by assembly
var reportCallback uintptr

// continuerAddress is the address of the vectored continue handler.
var continuerAddress uintptr

func installHandler() {
	for i, exception := range fatalExceptions {
		fatalCodes[i] = exception.code
	}
	reportCallback = syscall.NewCallback(func(cause, address, pc, sp uintptr, s *Stack) uintptr {
		report(cause, address, pc, sp, s)
		return 0
	})
	const first = 1
	_, _, _ = kernel32.NewProc("AddVectoredContinueHandler").Call(first, continuerAddress)
	_, _, _ = kernel32.NewProc("AddVectoredExceptionHandler").Call(first, handlerAddress)
}

func causeText(cause, address uintptr) string {
	text := "exception " + hex(cause)
	for _, exception := range fatalExceptions {
		if uintptr(exception.code) == cause {
			text += ": " + exception.text
		}
	}
	if cause == accessViolation || cause == guardPageViolation || cause == inPageError {
		text += " at address " + hex(address)
	}
	return text
}
