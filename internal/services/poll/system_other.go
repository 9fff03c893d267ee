//go:build (darwin || freebsd || windows) && (amd64 || arm64)

package poll

// A systemEpoll exists only on Linux. Elsewhere an epoll hears of sockets from their watchers.
type systemEpoll struct{ listener }

// CanDelegate reports whether there is one.
func CanDelegate() bool { return false }

func newSystemEpoll() *systemEpoll { return nil }

func (*systemEpoll) control(int, Source, uint64) error           { panic("unreachable") }
func (*systemEpoll) take(uint64, int64, bool) (int64, error)     { panic("unreachable") }
func (*systemEpoll) hasEvents() bool                             { panic("unreachable") }
func (*systemEpoll) park(*Queue, int64, func(uintptr) bool) bool { panic("unreachable") }
func (*systemEpoll) watch(*Queue)                                { panic("unreachable") }
func (*systemEpoll) close()                                      { panic("unreachable") }
