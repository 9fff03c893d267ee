//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package services

import (
	"math"
	"os"
	"runtime"
	"time"
)

func getEnv(name string) (string, error) {
	if value, ok := os.LookupEnv(name); ok {
		return value, nil
	}
	// std looks for these two by their Unix names.
	switch {
	case runtime.GOOS == "windows" && name == "TMPDIR":
		return forRust(os.TempDir(), nil)
	case runtime.GOOS == "windows" && name == "HOME":
		return forRust(os.UserHomeDir())
	}
	return "", errNoEntry
}

func setEnv(a *args) error {
	if a[1] == 0 {
		return os.Unsetenv(a.text(0))
	}
	return os.Setenv(a.text(0), a.text(1))
}

func identity() (words args) {
	for i, id := range [...]int{os.Getpid(), os.Getppid(), os.Getuid(), os.Geteuid(), os.Getgid(), os.Getegid()} {
		words[i] = uint64(uint32(id))
	}
	return words
}

// splitTime is localtime_r and gmtime_r.
func splitTime(a *args) error {
	seconds := int64(a[0])
	const secondsInYear = 365 * 24 * 60 * 60
	if years := seconds / secondsInYear; years > math.MaxInt32 || years < math.MinInt32 {
		return errOverflow
	}
	t := time.Unix(seconds, 0)
	if a[1] == 0 {
		t = t.UTC()
	}
	var summer int32
	if t.IsDST() {
		summer = 1
	}
	store(a[2], [...]int32{
		int32(t.Second()), int32(t.Minute()), int32(t.Hour()), int32(t.Day()), int32(t.Month() - 1),
		int32(t.Year() - 1900), int32(t.Weekday()), int32(t.YearDay() - 1), summer,
	})
	_, offset := t.Zone()
	a[1] = uint64(offset)
	return nil
}
