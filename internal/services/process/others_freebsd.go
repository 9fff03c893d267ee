//go:build amd64 || arm64

package process

import "syscall"

// realm is 0 for a process from which others may be hidden, since those would seem to have ended.
func realm() uint32 {
	for name, open := range map[string]uint32{
		"security.jail.jailed": 0, "security.bsd.see_jail_proc": 1,
		"security.bsd.see_other_uids": 1, "security.bsd.see_other_gids": 1,
	} {
		if value, err := syscall.SysctlUint32(name); err != nil || value != open {
			return 0
		}
	}
	return 2
}

// wakeOthers has nobody to wake: this system's own programs cannot use Linux's mutexes.
func wakeOthers(uintptr) {}
