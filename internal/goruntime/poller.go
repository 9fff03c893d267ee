package goruntime

import "time"

// OpenPoller has Go open its poller now. The first timer would, and that stops the program if foreign
// code has used up the descriptors by then. Call it from an init function, where such code can open any.
func OpenPoller() { time.AfterFunc(time.Hour, func() {}).Stop() }
