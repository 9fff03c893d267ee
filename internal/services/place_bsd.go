//go:build darwin || freebsd

package services

import "golang.org/x/sys/unix"

// statAt describes fd itself when path is empty.
func statAt(fd int, path string, flags int) (attributes, error) {
	var s unix.Stat_t
	found, err := plainStat(fd, path, flags, &s)
	if s.Btim.Sec > 0 {
		found.created = timespec{int64(s.Btim.Sec), int64(s.Btim.Nsec)}
	}
	return found, err
}

// futimens keeps only microseconds: x/sys has nothing finer for a descriptor.
func futimens(fd int, times *[2]unix.Timespec) error {
	return unix.Futimes(fd, []unix.Timeval{unix.NsecToTimeval(times[0].Nano()), unix.NsecToTimeval(times[1].Nano())})
}
