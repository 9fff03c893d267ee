//go:build (linux || darwin || freebsd || windows) && (amd64 || arm64)

package process

import (
	"math"
	"time"
	"unsafe"

	"github.com/rustgo/rustgo/internal/numbers"
	"github.com/rustgo/rustgo/internal/services/errno"
	"github.com/rustgo/rustgo/internal/services/kernel"
)

func init() {
	kernel.Provide(numbers.ServiceSleep, sleep)
	kernel.Provide(numbers.ServiceTimeZone, splitTime)
	kernel.Provide(numbers.ServiceProcessorTime, func(kernel.Call) (int64, error) { return processorTime() })
}

func sleep(c kernel.Call) (int64, error) {
	time.Sleep(time.Duration(c.Long(0)))
	return 0, nil
}

// splitTime is localtime_r and gmtime_r.
func splitTime(c kernel.Call) (int64, error) {
	seconds := c.Long(0)
	const secondsInYear = 365 * 24 * 60 * 60
	if years := seconds / secondsInYear; years > math.MaxInt32 || years < math.MinInt32 {
		return 0, errno.EOVERFLOW
	}
	t := time.Unix(seconds, 0).UTC()
	if c.Words[1] != 0 {
		t = t.In(localZone())
	}
	var summer int32
	if t.IsDST() {
		summer = 1
	}
	kernel.Store(c.Words[2], [...]int32{
		int32(t.Second()), int32(t.Minute()), int32(t.Hour()), int32(t.Day()), int32(t.Month() - 1),
		int32(t.Year() - 1900), int32(t.Weekday()), int32(t.YearDay() - 1), summer,
	})
	zone, offset := t.Zone()
	// The name ends in NUL.
	var name [2]uint64
	copy((*[15]byte)(unsafe.Pointer(&name))[:], zone)
	return c.AnswerWords([6]uint64{0, uint64(offset), name[0], name[1]})
}
