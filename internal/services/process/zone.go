//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package process

import (
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"time"
)

// A zoneSetting is the variable TZ.
type zoneSetting struct {
	value string
	set   bool
}

func readZoneSetting() (s zoneSetting) {
	s.value, s.set = syscall.Getenv("TZ")
	return s
}

var firstSetting = readZoneSetting()

type loadedZone struct {
	zoneSetting
	*time.Location
}

var lastZone atomic.Pointer[loadedZone]

// localZone is Go's until TZ changes. Go never looks at that again, but C expects it to count.
func localZone() *time.Location {
	setting := readZoneSetting()
	if setting == firstSetting {
		return time.Local
	}
	last := lastZone.Load()
	if last == nil || last.zoneSetting != setting {
		last = &loadedZone{setting, setting.load()}
		lastZone.Store(last)
	}
	return last.Location
}

// load takes a zone's name, the path of its file, or a rule such as "CET-1CEST,M3.5.0,M10.5.0/3".
// Anything else is UTC.
func (s zoneSetting) load() *time.Location {
	name := strings.TrimPrefix(s.value, ":")
	if !s.set {
		return fromFile("/etc/localtime", time.Local)
	} else if strings.HasPrefix(name, "/") {
		return fromFile(name, time.UTC)
	} else if zone, err := time.LoadLocation(name); err == nil {
		return zone
	}
	// Go reads a rule only at the end of a zone's file. This one has a single type, UTC, and one change
	// to that in the far past, after which the rule holds (RFC 8536).
	head := "TZif2" + strings.Repeat("\x00", 15+3*4)
	file := head + strings.Repeat("\x00", 3*4) +
		head + "\x00\x00\x00\x01" + "\x00\x00\x00\x01" + "\x00\x00\x00\x04" +
		"\xf8\x00\x00\x00\x00\x00\x00\x00" + "\x00" + "\x00\x00\x00\x00\x00\x00" + "UTC\x00" +
		"\n" + name + "\n"
	return fromData([]byte(file), time.UTC)
}

func fromFile(path string, otherwise *time.Location) *time.Location {
	// On Windows any user can make such a path.
	if runtime.GOOS == "windows" {
		return otherwise
	}
	// os.ReadFile would add to the size of every program.
	file, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return otherwise
	}
	defer syscall.Close(file)
	data := make([]byte, 128<<10) // far more than any zone has
	n, _ := syscall.Read(file, data)
	return fromData(data[:max(n, 0)], otherwise)
}

func fromData(data []byte, otherwise *time.Location) *time.Location {
	if zone, err := time.LoadLocationFromTZData("", data); err == nil {
		return zone
	}
	return otherwise
}
