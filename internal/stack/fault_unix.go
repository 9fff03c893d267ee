//go:build (linux || darwin || freebsd) && (amd64 || arm64)

package stack

import "syscall"

var signalNames = [...]string{
	syscall.SIGSEGV: "SIGSEGV",
	syscall.SIGBUS:  "SIGBUS",
	syscall.SIGILL:  "SIGILL",
	syscall.SIGFPE:  "SIGFPE",
	syscall.SIGTRAP: "SIGTRAP",
}

// ignore is SIG_IGN. SIG_DFL is 0.
const ignore = 1

// previous holds, by signal, the handler that gets what is not ours.
var previous [len(signalNames)]uintptr

// installHandler replaces each handler and keeps its mask and flags. The
// os/signal package never touches these signals' handlers.
func installHandler() {
	for number, name := range signalNames {
		var a action
		signal := syscall.Signal(number)
		// A Go library leaves SIGILL and SIGTRAP to its host program. If that has
		// no handler either, the signal keeps its plain meaning.
		if name == "" || !sigaction(signal, nil, &a) || a.handler <= ignore {
			continue
		}
		previous[signal] = a.handler
		a.handler = handlerAddress
		a.flags |= onStack | withInfo
		sigaction(signal, &a, nil)
	}
}

func causeText(cause, address uintptr) string {
	signal := syscall.Signal(cause)
	text := signalNames[signal] + ": " + signal.String()
	if signal == syscall.SIGSEGV || signal == syscall.SIGBUS {
		text += " at address " + hex(address)
	}
	return text
}
