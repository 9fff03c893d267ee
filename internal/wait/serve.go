package wait

// ServeWait answers the service "wait".
func ServeWait(args *[6]uint64) {
	expired := Sleep(uintptr(args[0]), uint32(args[1]), int64(args[2]))
	if args[0] = 0; expired {
		args[0] = 1
	}
}

// ServeWake answers the service "wake".
func ServeWake(args *[6]uint64) {
	args[0], args[1] = 0, uint64(Wake(uintptr(args[0]), int(args[1])))
}
